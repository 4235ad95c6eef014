#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using test::campaign_of;
using test::Game;
using testing::ElementsAre;

verify::PatchReport patch_check(const Campaign& shipped, const Campaign& patched) {
    Progress progress;
    const std::array releases{verify::Release{shipped.net, shipped.migrations}};
    return verify::check_patch(releases, {patched.net, patched.migrations}, patched.goal, {}, progress);
}

TEST(QuestSave, FollowsIdsWhenStepsAreAddedAndRemoved) {
    Game before(
        campaign_of("'items': [{'id': 'fur', 'initial': 1}], 'steps': [{'id': 'hunt'}, {'id': 'rest', "
                    "'instant': true}]"));
    before.play({"hunt.begin", "rest"});
    Game after(campaign_of(R"('items': [{'id': 'arrows', 'initial': 3}],
        'steps': [{'id': 'refuse', 'when': [{'not_after': 'hunt'}]}, {'id': 'rest', 'instant': true, 'repeat': 2}, {'id': 'hunt'}])"));
    const LoadReport report = after.state.load(before.save());
    EXPECT_TRUE(report);
    EXPECT_EQ(report.dropped, 1);
    EXPECT_THAT(after.enabled(), ElementsAre("hunt.end", "rest"));
    EXPECT_EQ(after.count("arrows"), 3);
}

TEST(QuestSave, AMigrationCuresAPatchAndRunsOnce) {
    const std::string goal = "'goals': [{'id': 'end', 'when': [{'after': 'finale'}]}], ";
    const Campaign shipped = campaign_of(goal + R"('steps': [{'id': 'intro', 'instant': true},
        {'id': 'finale', 'instant': true, 'when': [{'after': 'intro'}]}])");
    const std::string patch =
        goal + R"('items': [{'id': 'pass'}], 'steps': [{'id': 'intro', 'instant': true, 'gives': {'pass': 1}},
        {'id': 'finale', 'instant': true, 'takes': {'pass': 1}}])";
    Game old_game(shipped);
    old_game.play({"intro"});

    const verify::PatchReport broken = patch_check(shipped, campaign_of(patch));
    ASSERT_EQ(broken.stuck, verify::Verdict::yes);
    Game stuck(campaign_of(patch));
    ASSERT_TRUE(stuck.state.load(old_game.save()));
    EXPECT_EQ(stuck.marking(), broken.save.value().loaded);

    const Campaign cured = campaign_of(patch + R"(, 'migrations': [{'id': 'give_pass',
        'when': [{'after': 'intro'}, {'not_after': 'finale'}], 'gives': {'pass': 1}}])");
    EXPECT_EQ(patch_check(shipped, cured).stuck, verify::Verdict::no);
    Game game(cured);
    EXPECT_EQ(game.state.load(old_game.save()).migrations, 1);
    EXPECT_EQ(game.state.load(game.save()).migrations, 0);
    EXPECT_EQ(game.count("pass"), 1);
    game.play({"finale"});
}

TEST(QuestSave, MigrationsRenameAndReadWhatIsGone) {
    Game before(campaign_of(
        R"('items': [{'id': 'a', 'initial': 1}, {'id': 'b', 'initial': 7}, {'id': 'map', 'initial': 1}],
        'steps': [{'id': 'dig', 'repeat': 3}, {'id': 'cut', 'instant': true}, {'id': 'sing'}])"));
    before.play({"dig.begin", "dig.end", "dig.begin", "cut", "sing.begin"});
    Game after(campaign_of(
        R"('items': [{'id': 'a'}, {'id': 'b'}, {'id': 'gold'}], 'steps': [{'id': 'mine', 'repeat': 3}, {'id': 'sing'}],
        'migrations': [{'id': 'names', 'renames': {'dig': 'mine', 'a': 'b', 'b': 'a'}},
        {'id': 'refund', 'retired': ['cut', 'map'], 'when': [{'any': [{'after': 'cut'}, {'has': 'map'}]}],
         'sets': {'sing': 1}, 'takes': {'b': 5}, 'gives': {'gold': 10}},
        {'id': 'never', 'retired': ['cut'], 'when': [{'not_after': 'cut'}], 'gives': {'gold': 100}}])"));
    ASSERT_TRUE(after.state.load(before.save()));
    EXPECT_THAT(after.enabled(), ElementsAre("mine.end"));
    EXPECT_THAT((std::array{after.count("mine"), after.count("a"), after.count("b"), after.count("gold")}),
                ElementsAre(1, 7, 0, 10));
}

TEST(QuestSave, DamageIsAnErrorThatChangesNothing) {
    Game game(campaign_of(
        "'items': [{'id': 'gold'}, {'id': 'key'}], 'steps': [{'id': 's'}], 'migrations': [{'id': 'm'}]"));
    const Bytes good = game.save();
    game.play({"s.begin"});
    const petri::Marking before = game.marking();
    for (std::size_t at = 0; at < good.size(); ++at) {
        EXPECT_EQ(game.state.load(std::span(good).first(at)).error, SaveError::truncated);
        for (int bit = 0; bit < 8; ++bit) {
            Bytes bad = good;
            bad[at] ^= std::byte(1 << bit);
            EXPECT_FALSE(game.state.load(bad)) << at;
        }
    }
    Bytes bad = good;
    bad[as_text(bad).find("key") + 3] ^= std::byte{1};
    const LoadReport report = game.state.load(bad);
    EXPECT_EQ(report.error, SaveError::damaged);
    EXPECT_EQ(report.id, "key");
    EXPECT_EQ(game.state.load(game.bytes).error, SaveError::not_a_save);
    EXPECT_EQ(game.state.load(Game(campaign_of("'steps': [{'id': 'other'}]")).save()).error,
              SaveError::other_campaign);
    EXPECT_EQ(game.marking(), before);
    EXPECT_FALSE(game.state.save(std::span(bad).subspan(1)));
}

}  // namespace
}  // namespace ovenbird::quest
