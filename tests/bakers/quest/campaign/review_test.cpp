#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using test::campaign_of;
using test::Reviewed;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Campaign sample(const std::string& name) {
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    return load_campaign(test::quest_sample(name), files, progress, diagnostics).value();
}

TEST(Samples, TheDoorOpensByKeyOrSword) {
    const Reviewed door(sample("door"));
    EXPECT_THAT(door.review.findings, IsEmpty());
    // Each way stands before, in or after its first step, or in or after its second: 5 times 5.
    EXPECT_EQ(door.figure("states"), "'25'");
    test::Game game(door.campaign);
    game.play({"find_key.begin", "find_key.end", "find_sword.begin", "find_sword.end", "break_door.begin",
               "break_door.end"});
    EXPECT_THAT(game.enabled(), IsEmpty());
    EXPECT_EQ(game.standing("door"), Standing::completed);
}

TEST(Samples, OnlyTheFifthQuestIsMandatory) {
    const Reviewed level(sample("five-quests"));
    EXPECT_THAT(level.review.findings, IsEmpty());
    EXPECT_EQ(level.figure("mandatory"), "['q5']");
    EXPECT_EQ(level.figure("optional"), "['q1', 'q2', 'q3', 'q4']");
    EXPECT_EQ(level.figure("before"), "[{'quest': 'q1', 'then': ['q3']}]");
}

TEST(Samples, TheIslandIsSoundAndItsWalkthroughWins) {
    const Reviewed island(sample("island"));
    EXPECT_EQ(test::printed(island.diagnostics), "");
    // Nothing in the quests says that the gate must be opened: only the navmesh does.
    EXPECT_EQ(island.figure("mandatory"),
              "['landfall', 'way_in', 'keeper', 'oil', 'vault', 'lamp', 'wreck']");
    EXPECT_EQ(island.figure("optional"), "['nets', 'ring', 'cargo', 'cat', 'bell']");
    test::Game game(island.campaign);
    for (const petri::TransitionIndex transition : island.review.report.walkthrough.value().steps) {
        ASSERT_EQ(game.state.fire(EventIndex{island.campaign.event_of_transition[transition]}),
                  Firing::fired);
    }
    EXPECT_EQ(game.state.standing(ElementIndex::campaign), Standing::completed);
    EXPECT_TRUE(game.state.is_open(game.asset.find_element("isle.vault-door")));
}

// The next tests follow faults that players reported in released games.

TEST(Reports, OneKeyAndTwoDoors) {
    const Reviewed crypt(sample("stuck"));
    EXPECT_EQ(crypt.figure("trace"), "['find_key', 'open_cellar']");
    ASSERT_THAT(test::codes(crypt.diagnostics), ElementsAre("quest.soft-lock"));
    EXPECT_EQ(crypt.review.findings[0].diagnostic.element, "open_cellar");
    EXPECT_THAT(test::printed(crypt.diagnostics),
                HasSubstr(R"(after "Find the small key", "Unlock the wine cellar")"));
}

TEST(Reports, GivingUpOneBranchAlsoFailsTheOther) {
    const std::string story = R"('steps': [
        {'id': 'stand_down', 'instant': true, 'when': [{'not_after': 'fight'}]},
        {'id': 'fight', 'instant': true, 'when': [{'not_after': 'stand_down'}]},
        {'id': 'fail_talks', 'instant': true, 'when': [{'after': 'stand_down'}, {'not_after': 'talk'}]},
        {'id': 'talk', 'instant': true, 'when': [{'not_after': 'fail_talks'}]}],
        'goals': [{'id': 'peace', 'when': [{'any': [{'after': 'fight'}, {'after': 'talk'}]}]})";
    const Reviewed broken(campaign_of(story + "]"));
    EXPECT_EQ(broken.figure("trace"), "['stand_down', 'fail_talks']");
    EXPECT_TRUE(broken.diagnostics.has_errors());
    const Reviewed intended(
        campaign_of(story + ", {'id': 'war', 'bad': true, 'when': [{'after': 'fail_talks'}]}]"));
    EXPECT_THAT(intended.review.findings, IsEmpty());
}

TEST(Reports, DecliningTwoOfThreeIntroductions) {
    std::string quests;
    std::string steps;
    for (const char* name : {"a", "b", "c"}) {
        quests += fmt::format("{{'id': '{}'}},", name);
        steps += fmt::format(
            R"({{'id': 'do_{0}', 'quest': '{0}', 'instant': true, 'gives': {{'jobs': 1}}, 'when': [{{'not_after': 'no_{0}'}}]}},
            {{'id': 'no_{0}', 'instant': true, 'when': [{{'not_after': 'do_{0}'}}]}},)",
            name);
    }
    const Reviewed story(campaign_of(
        "'items': [{'id': 'jobs'}], 'quests': [" + quests + "{'id': 'army'}], 'steps': [" + steps +
        R"({'id': 'enlist', 'quest': 'army', 'when': [{'has': 'jobs', 'min': 2}]}], 'goals': [{'id': 'in', 'when': [{'after': 'army'}]}])"));
    EXPECT_THAT(story.figure("trace"), testing::MatchesRegex(R"(\['no_.', 'no_.'\])"));
    EXPECT_EQ(story.figure("mandatory"), "['army']");
    EXPECT_EQ(story.figure("optional"), "['a', 'b', 'c']");
}

TEST(Reports, ADungeonWithNoExitStillHasMoves) {
    const Reviewed story(campaign_of(R"('steps': [
        {'id': 'get_sigil', 'instant': true, 'when': [{'not_after': 'enter'}]}, {'id': 'enter', 'instant': true},
        {'id': 'wander', 'repeat': 'unlimited', 'when': [{'after': 'enter'}]}],
        'goals': [{'id': 'out', 'when': [{'after': 'enter'}, {'after': 'get_sigil'}]}])"));
    EXPECT_EQ(story.figure("trace"), "['enter']");
    EXPECT_EQ(story.figure("unbounded_places"), "[]");
}

TEST(Reports, ARewardThatCanBeClaimedForEver) {
    const Reviewed story(campaign_of(R"('items': [{'id': 'coin'}], 'steps': [{'id': 'help', 'instant': true},
        {'id': 'claim', 'instant': true, 'repeat': 'unlimited', 'when': [{'after': 'help'}], 'gives': {'coin': 1}}],
        'goals': [{'id': 'end', 'when': [{'after': 'help'}]}])"));
    EXPECT_EQ(story.figure("soft_lock"), "false");
    EXPECT_EQ(story.figure("states"), "'unbounded'");
    EXPECT_THAT(test::printed(story.diagnostics),
                testing::ContainsRegex(R"(item "coin" can grow without end: after "help".* repeat "claim")"));
}

TEST(Reports, AShortageThatPassesIsNoSoftLock) {
    const Reviewed story(campaign_of(R"('items': [{'id': 'passengers', 'max': 1}], 'steps': [
        {'id': 'board', 'instant': true, 'gives': {'passengers': 1}},
        {'id': 'drop_off', 'instant': true, 'when': [{'after': 'board'}], 'takes': {'passengers': 1}},
        {'id': 'sequel', 'gives': {'passengers': 1}}], 'goals': [{'id': 'end', 'when': [{'after': 'sequel'}]}])"));
    EXPECT_THAT(story.review.findings, IsEmpty());
}

TEST(Review, WarnsOfWhatCannotHappenOrCannotEnd) {
    const Reviewed story(campaign_of(R"('items': [{'id': 'gem'}], 'quests': [{'id': 'side'}], 'steps': [
        {'id': 'win', 'instant': true}, {'id': 'sell', 'takes': {'gem': 1}},
        {'id': 'accept', 'quest': 'side', 'instant': true, 'when': [{'not_after': 'win'}]},
        {'id': 'deliver', 'quest': 'side', 'instant': true, 'when': [{'after': 'accept'}, {'not_after': 'win'}]}],
        'goals': [{'id': 'end', 'when': [{'after': 'win'}]}, {'id': 'rich', 'when': [{'after': 'sell'}]}])"));
    EXPECT_THAT(test::codes(story.diagnostics),
                ElementsAre("quest.dead-step", "quest.dead-goal", "quest.loose-end"));
    EXPECT_THAT(test::printed(story.diagnostics),
                HasSubstr(R"(step "sell" can never be done: it needs item "gem", which nothing gives)"));
    EXPECT_THAT(test::printed(story.diagnostics), HasSubstr(R"(after "accept", "win")"));
}

TEST(Review, TokenOverflowIsAnErrorThatNamesThePlace) {
    const Reviewed story(campaign_of(R"('items': [{'id': 'gold'}], 'goals': [{'id': 'end'}],
        'steps': [{'id': 'loot', 'instant': true, 'repeat': 2, 'gives': {'gold': 2000000000}}])"));
    EXPECT_THAT(test::printed(story.diagnostics), HasSubstr(R"(error: item "gold" can be given more than)"));
}

/// Every marking, and the quests' standings in it as the runtime sees them.
TEST(Review, OrderAgreesWithPlayingEveryGame) {
    int ordered = 0;
    for (std::uint64_t seed = 0; seed < 120; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Reviewed story(campaign_of(Sources{{"t", test::random_story(random)}}));
        if (std::stoul(story.review.report.states.decimal) > 400) continue;
        test::Game game(story.campaign);
        std::set<Bytes> seen{game.save()};
        bool won = false;
        bool won_without_q1 = false;
        bool q1_starts = false;
        bool q1_starts_early = false;
        bool together = false;
        for (std::vector<Bytes> open{game.save()}; !open.empty();) {
            const Bytes saved = std::move(open.back());
            open.pop_back();
            ASSERT_TRUE(game.state.load(saved));
            const bool wins = game.state.standing(ElementIndex::campaign) == Standing::completed;
            const bool started = game.standing("q1") >= Standing::active;
            won |= wins;
            won_without_q1 |= wins && game.standing("q1") != Standing::completed;
            q1_starts |= started;
            q1_starts_early |= started && game.standing("q0") < Standing::failed;
            together |= game.standing("q0") == Standing::active && game.standing("q1") == Standing::active;
            for (const std::string& event : game.enabled()) {
                ASSERT_TRUE(game.state.load(saved));
                game.play({event});
                if (seen.insert(game.save()).second) open.push_back(game.save());
            }
        }
        const QuestOrder& order = story.review.order;
        EXPECT_EQ(story.review.report.states.decimal, std::to_string(seen.size()));
        EXPECT_EQ(std::ranges::count(order.mandatory, 2), won && !won_without_q1);
        EXPECT_EQ(std::ranges::count(order.optional, 2), won_without_q1);
        EXPECT_EQ(std::ranges::count(order.before, QuestOrder::Pair{1, 2}), q1_starts && !q1_starts_early);
        EXPECT_EQ(order.beside.size(), together);
        ordered += order.before.empty() ? 0 : 1;
    }
    EXPECT_GT(ordered, 5);
}

}  // namespace
}  // namespace ovenbird::quest
