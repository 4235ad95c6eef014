#include <fmt/format.h>

#include "tests/bakers/quest/verify/nets.h"
#include "tests/support/support.h"

namespace ovenbird::verify {
namespace {

using test::as_published;
using test::ids_of;
using test::net_of;
using test::token_in;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Questions kEverything{true, true, true, true, true, true, true, true, true, true};

Report check_quietly(const petri::Net& net, const petri::Goal& goal, const Questions& questions,
                     const Limits& limits = {}) {
    Progress progress;
    return check(net, goal, questions, limits, progress);
}

petri::Net switches(int count) {
    std::string text;
    for (int i = 0; i < count; ++i)
        text += fmt::format("off{0}=1; up{0}: off{0} -> on{0}; down{0}: on{0} -> off{0}; ", i);
    return net_of(text);
}

petri::Net campaign(const test::CampaignShape& shape) {
    Random random(1);
    return test::shuffled(test::campaign_net(shape, random), random);
}

class EachEngine : public testing::TestWithParam<Engine> {
protected:
    static Report check_all(const petri::Net& net, const petri::Goal& goal) {
        return check_quietly(net, goal, kEverything, {.work = 2'000'000, .engine = GetParam()});
    }
};

INSTANTIATE_TEST_SUITE_P(Verify, EachEngine,
                         testing::Values(Engine::automatic, Engine::breadth_first, Engine::symbolic));

TEST_P(EachEngine, ASoftLockNeedNotBeADeadlock) {
    const petri::Net net = net_of(
        "outside=1; fetch: ?outside !sigil -> sigil; enter: outside -> hall; pace: hall -> cell; back: cell "
        "-> hall;"
        "leave: hall ?sigil -> won; cheer: ?won ->; bribe: ?sigil*2 -> won");
    const Report report = check_all(net, token_in(net, "won"));
    EXPECT_EQ(report.states.decimal, "7");
    EXPECT_EQ(report.deadlock, Verdict::no);
    ASSERT_EQ(report.soft_lock, Verdict::yes);
    EXPECT_THAT(ids_of(net, report.trace->steps), ElementsAre("enter"));
    EXPECT_THAT(ids_of(net, report.walkthrough->steps), ElementsAre("fetch", "enter", "leave"));
    EXPECT_THAT(ids_of(net, report.dead_transitions), ElementsAre("bribe"));
}

TEST_P(EachEngine, AnIntendedBadEndingIsNoSoftLock) {
    const petri::Net net = net_of("start=1; fight: start -> won; flee: start -> exiled");
    petri::Goal goal = token_in(net, "won");
    EXPECT_EQ(check_all(net, goal).soft_lock, Verdict::yes);
    goal.push_back(token_in(net, "exiled").front());
    EXPECT_EQ(check_all(net, goal).soft_lock, Verdict::no);
}

TEST_P(EachEngine, AnEmptyNetHasOneState) {
    const Report report = check_all({}, {{}});
    EXPECT_EQ(report.states.decimal, "1");
    EXPECT_EQ(report.max_tokens.decimal, "0");
    EXPECT_EQ(report.deadlock, Verdict::yes);
    EXPECT_EQ(report.soft_lock, Verdict::no);
}

TEST_P(EachEngine, LargeAmountsCostNothingExtra) {
    const petri::Net net = net_of("gold=2000000000; buy: gold*500000000 -> castle");
    const Report report = check_all(net, token_in(net, "castle"));
    EXPECT_EQ(report.states.decimal, "5");
    EXPECT_EQ(report.max_tokens.decimal, "2000000000");
    EXPECT_EQ(report.soft_lock, Verdict::no);
}

TEST_P(EachEngine, OverflowNamesThePlace) {
    const petri::Net net = net_of("gold=2147483647 once=1; pay: once -> gold");
    const Report report = check_all(net, {});
    EXPECT_EQ(report.states, Count{});
    EXPECT_EQ(report.max_tokens, Count{});
    EXPECT_EQ(report.overflow, petri::find_place(net, "gold"));
}

TEST(Verify, CountsPastSixtyFourBits) {
    const Report report = check_quietly(switches(200), {}, kEverything);
    EXPECT_EQ(report.states.decimal,
              "1606938044258990275541962092341162602522202993782792835301376");  // 2^200
    EXPECT_EQ(report.edges.decimal, "321387608851798055108392418468232520504440598756558567060275200");
    EXPECT_EQ(report.live, Verdict::yes);
}

TEST(Verify, TheDeepestDiagramFitsTheStackAndADeeperOneIsUnknown) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer makes each stack frame several times larger";
#endif
    // Every step of the chain looks at one shared counter, so firing recurses through all levels.
    std::string text = "done0=1; ";
    for (int i = 1; i < 5900; ++i) {
        const char* pay = i % 800 == 0 ? "coin" : "";
        text += fmt::format("step{0}: ?done{1} !done{0} !coin*9 -> done{0} {2}; ", i, i - 1, pay);
    }
    const petri::Net deep = net_of(text);
    const Report chain = check_quietly(deep, token_in(deep, "done5899"), {.states = true, .soft_lock = true},
                                       {.engine = Engine::symbolic});
    EXPECT_EQ(chain.states.decimal, "5900");
    EXPECT_EQ(chain.soft_lock, Verdict::no);
    const petri::Net deeper = switches(7000);
    const Report report = check_quietly(deeper, token_in(deeper, "on5"), {.states = true, .soft_lock = true});
    EXPECT_EQ(report.states, Count{});
    EXPECT_EQ(report.soft_lock, Verdict::no);
}

TEST(Verify, ShowsTheLoopThatFeedsAPlace) {
    const petri::Net net = net_of(
        "start=1; help: start -> thanked; ask: thanked -> asking; claim: asking -> thanked coin;"
        "buy: thanked coin*30 -> won");
    const Report report = check_quietly(net, token_in(net, "won"), kEverything);
    EXPECT_EQ(report.states.kind, Count::Kind::unbounded);
    ASSERT_EQ(report.unbounded_places.size(), 1U);
    const Growth& growth = report.unbounded_places.front();
    EXPECT_EQ(net.places[growth.place].id, "coin");
    EXPECT_THAT(ids_of(net, growth.lead_in), ElementsAre("help"));
    EXPECT_THAT(ids_of(net, growth.loop), ElementsAre("ask", "claim"));
    EXPECT_THAT(report.undecided_places, IsEmpty());
    EXPECT_EQ(report.soft_lock, Verdict::no);
    EXPECT_EQ(report.walkthrough->steps.size(), 62U);
}

TEST(Verify, ALoopThatItsOwnPlaceInhibitsIsBounded) {
    const Report report = check_quietly(net_of("earn: !coin*50000 -> coin"), {}, kEverything);
    EXPECT_EQ(report.states.decimal, "50001");
    EXPECT_THAT(report.unbounded_places, IsEmpty());
}

TEST(Verify, FindsASoftLockBesideAnUnboundedCounter) {
    const petri::Net net = net_of("mine=1; dig: ?mine -> coin; leave: mine -> town; buy: town coin*3 -> won");
    const Report report = check_quietly(net, token_in(net, "won"), {.soft_lock = true});
    ASSERT_EQ(report.soft_lock, Verdict::yes);
    EXPECT_THAT(ids_of(net, report.trace->steps), ElementsAre("leave"));
}

TEST(Verify, DecidesCampaignsThatShareGold) {
    for (const bool capped : {true, false}) {
        const petri::Net earning =
            campaign({.regions = 30, .gold = true, .gold_cap = capped, .income = true});
        EXPECT_EQ(check_quietly(earning, test::token_in_named(earning, "finale.done"), {.soft_lock = true})
                      .soft_lock,
                  Verdict::no);
    }
    const petri::Net failing = campaign({.regions = 5, .gold = true});
    const Report report =
        check_quietly(failing, test::token_in_named(failing, "finale.done"), {.soft_lock = true});
    ASSERT_EQ(report.soft_lock, Verdict::yes);
    EXPECT_TRUE(report.trace->shortest);
    EXPECT_TRUE(test::replay(failing, report.trace->steps, petri::initial_marking(failing)));
}

TEST(Verify, BlamesTheSharedCounter) {
    const petri::Net net = campaign({.regions = 6, .gold = true});
    EXPECT_EQ(check_quietly(net, {}, {.states = true}).states.kind, Count::Kind::exact);
    for (const Limits limits : {Limits{.work = 100'000}, Limits{.memory_bytes = 100'000}}) {
        const Report report = check_quietly(net, {}, {.states = true}, limits);
        EXPECT_EQ(report.states, Count{});
        ASSERT_THAT(report.blame, testing::SizeIs(1));
        EXPECT_EQ(net.places[report.blame.front()].name, "gold");
    }
}

TEST(Verify, StopsWhenCancelled) {
    int calls = 0;
    Progress progress([&](std::string_view, double) { return ++calls < 20; });
    const Report report = check(campaign({.regions = 30, .gold = true}), {}, kEverything,
                                {.work = ~std::uint64_t{0}}, progress);
    EXPECT_EQ(report.states, Count{});
    EXPECT_EQ(calls, 20);
}

TEST(Verify, AnswersDoNotDependOnTheOrderOfTheFile) {
    Random random(2);
    const petri::Net net = test::campaign_net({.regions = 2, .gold = true}, random);
    petri::Net mixed = test::shuffled(net, random);
    for (petri::Place& place : mixed.places) place.id = place.name;
    for (petri::Transition& transition : mixed.transitions) transition.id = transition.name;
    const auto trace_of = [](const petri::Net& subject) {
        return ids_of(subject, check_quietly(subject, token_in(subject, "finale.done"), {.soft_lock = true})
                                   .trace.value()
                                   .steps);
    };
    EXPECT_EQ(trace_of(net), trace_of(mixed));
}

PatchReport patch_of(const std::vector<Release>& shipped, const Release& patched) {
    Progress progress;
    return check_patch(shipped, patched, token_in(patched.net, "won"), {}, progress);
}

TEST(Patch, ShowsASaveThatMissedNewLogicAndProvesItsCure) {
    const Release old{net_of("start=1; intro: start -> middle; finale: middle -> won")};
    Release patched{net_of("start=1; intro: start -> middle pass; finale: middle pass -> won")};
    const PatchReport report = patch_of({old}, patched);
    ASSERT_EQ(report.stuck, Verdict::yes);
    EXPECT_THAT(report.save->saved, ElementsAre(0, 1, 0));
    EXPECT_THAT(ids_of(old.net, report.save->trace->steps), ElementsAre("intro"));
    EXPECT_THAT(report.then, IsEmpty());

    patched.migrations = {{"give pass", {{"middle"}}, {{"pass", "", 1}}}};
    EXPECT_EQ(patch_of({old}, patched).stuck, Verdict::no);
}

TEST(Patch, CoversASaveCarriedThroughAnEarlierPatch) {
    const Release first{net_of("start=1; intro: start -> middle; finale: middle -> won")};
    const Release second{net_of("start=1; intro: start -> middle pass; finale: middle -> won"), {{"tidy"}}};
    const Release third{net_of("start=1; intro: start -> middle pass; finale: middle pass -> won"),
                        {{"tidy", {{"middle"}}, {{"pass", "", 1}}}}};
    EXPECT_EQ(patch_of({first}, third).stuck, Verdict::no);
    EXPECT_EQ(patch_of({second}, third).stuck, Verdict::no);
    const PatchReport report = patch_of({first, second}, third);
    ASSERT_EQ(report.stuck, Verdict::yes);
    EXPECT_EQ(report.save->release, 1U);
    EXPECT_FALSE(report.save->trace);
}

TEST(Patch, ProvesTheRenamingOfAnUnboundedCounter) {
    const Release old{
        net_of("mine=1; dig: ?mine -> gold; leave: mine ?gold*3 -> town; buy: town gold*3 -> won")};
    Release patched{
        net_of("mine=1; dig: ?mine -> coin; leave: mine ?coin*3 -> town; buy: town coin*3 -> won")};
    EXPECT_EQ(patch_of({old}, patched).stuck, Verdict::yes);
    patched.migrations = {{"rename", {}, {{"held", "gold"}, {"gold"}, {"coin", "held"}}}};
    EXPECT_EQ(patch_of({old}, patched).stuck, Verdict::no);
}

TEST(Corpus, ContestNetsGiveThePublishedAnswers) {
    OVENBIRD_NEEDS_CORPUS();
    const std::filesystem::path folder = test::corpus_folder() / "nets/contest";
    for (const test::Answers& row : test::read_answers(folder / "answers.csv")) {
        SCOPED_TRACE(row.at("file"));
        const Report report =
            check_quietly(test::read_net(folder / row.at("file")), {},
                          {.states = true, .max_tokens = true, .deadlock = true, .edges = true});
        EXPECT_EQ(as_published(report.states), row.at("states"));
        EXPECT_EQ(as_published(report.edges), row.at("edges"));
        EXPECT_EQ(as_published(report.max_tokens), row.at("max_tokens_in_place"));
        EXPECT_EQ(as_published(report.deadlock), row.at("deadlock"));
    }
}

TEST(Corpus, EveryDialectReadsRight) {
    OVENBIRD_NEEDS_CORPUS();
    const std::filesystem::path folder = test::corpus_folder() / "nets/dialects";
    for (const test::Answers& row : test::read_answers(folder / "answers.csv")) {
        SCOPED_TRACE(row.at("file"));
        const petri::Net net = test::read_net(folder / row.at("file"));
        const Report report =
            check_quietly(net, {}, {.states = true, .max_tokens = true, .deadlock = true, .edges = true});
        EXPECT_EQ(std::to_string(net.places.size()), row.at("places"));
        EXPECT_EQ(std::to_string(net.transitions.size()), row.at("transitions"));
        EXPECT_EQ(as_published(report.states), row.at("states"));
        EXPECT_EQ(as_published(report.edges), row.at("edges"));
        EXPECT_EQ(as_published(report.max_tokens), row.at("max_tokens_in_place"));
        EXPECT_EQ(report.deadlock, verdict_of(row.at("deadlock_states") != "0"));
        EXPECT_TRUE(std::ranges::all_of(
            net.places, [](const petri::Place& place) { return place.position.has_value(); }));
    }
}

TEST(Corpus, ReportedFaultsGetTheirAnswers) {
    OVENBIRD_NEEDS_CORPUS();
    const std::filesystem::path folder = test::corpus_folder() / "nets/cases";
    for (const test::Answers& row : test::read_answers(folder / "answers.csv")) {
        SCOPED_TRACE(row.at("file"));
        const petri::Net net = test::read_net(folder / row.at("file"));
        const Report report =
            check_quietly(net, token_in(net, "goal"), kEverything, {.engine = Engine::symbolic});
        EXPECT_EQ(as_published(report.states), row.at("states"));
        EXPECT_EQ(as_published(report.edges), row.at("edges"));
        EXPECT_EQ(as_published(report.soft_lock), row.at("soft_lock"));
        EXPECT_EQ(fmt::to_string(fmt::join(ids_of(net, report.dead_transitions), " ")),
                  row.at("dead_transitions"));
        if (!report.trace) continue;
        const std::string& trace = row.at("shortest_trace_to_lock");
        EXPECT_EQ(std::ssize(report.trace->steps),
                  trace == "(initial)" ? 0 : std::ranges::count(trace, ' ') + 1);
    }
}

TEST(Corpus, CampaignsGetTheirVerdictsAndShortestTraces) {
    OVENBIRD_NEEDS_CORPUS();
    const std::filesystem::path folder = test::corpus_folder() / "nets/campaigns";
    for (const test::Answers& row : test::read_answers(folder / "answers.csv")) {
        SCOPED_TRACE(row.at("file"));
        const petri::Net net = test::read_net(folder / row.at("file"));
        const Report report = check_quietly(net, token_in(net, row.at("goal_place")), {.soft_lock = true});
        EXPECT_EQ(as_published(report.soft_lock), row.at("soft_lock"));
        EXPECT_EQ(report.trace && report.trace->shortest, report.soft_lock == Verdict::yes);
    }
}

}  // namespace
}  // namespace ovenbird::verify
