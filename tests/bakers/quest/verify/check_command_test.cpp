#include <fmt/format.h>

#include "formats/exchange/pnml.h"
#include "tests/bakers/quest/verify/nets.h"
#include "tests/support/support.h"

namespace ovenbird {
namespace {

using testing::HasSubstr;

constexpr std::string_view kOneKey = "key=1; open_a: key -> a; open_b: key -> won; loot: ?a ?won -> gem";

class QuestCheck : public testing::Test {
protected:
    std::string file_of(const petri::Net& net, const std::string& name = "net.pnml") const {
        Diagnostics warnings;
        return folder_.write(name, pnml::write(net, {}, warnings)).string();
    }

    static test::Outcome check(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"quest", "check", "--json"});
        return test::run_ovenbird(arguments);
    }

    /// The report without its diagnostics.
    static std::string answers(const test::Outcome& outcome) {
        json::Value report = outcome.json();
        std::erase_if(*report.get<json::Object>(),
                      [](const json::Member& member) { return member.key == "diagnostics"; });
        return json::write_line(report);
    }

    test::TempFolder folder_;
};

TEST_F(QuestCheck, ReportsEveryKeyAndFailsOnASoftLock) {
    const test::Outcome outcome = check({file_of(test::net_of(kOneKey)), "--goal", "won"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(answers(outcome),
              R"({"states": "3", "max_tokens": 1, "deadlock": true, "soft_lock": true, "trace": ["open_a"], )"
              R"("dead_transitions": ["loot"], "unbounded_places": [], "walkthrough": ["open_b"]})");
    EXPECT_THAT(outcome.err, HasSubstr("after \"open_a\""));
}

TEST_F(QuestCheck, WithNoGoalTheSoftLockIsNull) {
    const test::Outcome outcome =
        check({"--only", "soft_lock", "--only", "states", file_of(test::net_of("mint: -> coin"))});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(answers(outcome), R"({"states": "unbounded", "soft_lock": null, "trace": null})");
}

TEST_F(QuestCheck, OnlyWorksOutJustThoseKeys) {
    const test::Outcome outcome =
        check({file_of(test::net_of(kOneKey)), "--goal", "won", "--only", "mandatory_transitions"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(answers(outcome), R"({"mandatory_transitions": ["open_b"]})");
}

TEST_F(QuestCheck, AnUnknownVerdictFailsAndBlames) {
    Random random(1);
    const std::string file = file_of(test::campaign_net({.regions = 60, .gold = true}, random));
    const test::Outcome outcome =
        check({file, "--goal", "finale.done", "--only", "soft_lock", "--work", "1"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(answers(outcome), R"({"soft_lock": "unknown", "trace": "unknown", "blame": ["gold"]})");
}

TEST_F(QuestCheck, MistakesAreNamed) {
    const std::string file = file_of(test::net_of(kOneKey));
    const test::Outcome key = check({file, "--only", "softlock"});
    EXPECT_EQ(key.status, 2);
    EXPECT_THAT(key.err, HasSubstr("did you mean \"soft_lock\""));
    const test::Outcome goal = check({file, "--goal", "wan"});
    EXPECT_EQ(goal.status, 1);
    EXPECT_THAT(goal.err, HasSubstr("\"wan\" is not the id of a place"));
    const test::Outcome overflow =
        check({file_of(test::net_of("gold=2147483647 once=1; pay: once -> gold"))});
    EXPECT_EQ(overflow.status, 1);
    EXPECT_THAT(overflow.err, HasSubstr("place \"gold\" can overflow"));
}

TEST_F(QuestCheck, ShowsAStuckSaveOfAShippedAssetUntilARuleMendsIt) {
    const auto source = [&](std::string_view intro, std::string_view finale, std::string_view rules) {
        const std::string text = fmt::format(
            R"({{"version": 1, "items": [{{"id": "pass"}}], "steps": [{{"id": "intro", "instant": true{}}},
                {{"id": "finale", "instant": true, "when": [{{"after": "intro"}}]{}}}],
                "goals": [{{"id": "won", "when": [{{"after": "finale"}}]}}], "migrations": [{}]}})",
            intro, finale, rules);
        return folder_.write("game.quest.json", text).string();
    };
    const std::string asset = (folder_ / "shipped.obquest").string();
    ASSERT_EQ(test::run_ovenbird({"bake", source("", "", ""), "-o", asset}).status, 0);
    constexpr std::string_view kGives = R"(, "gives": {"pass": 1})";
    constexpr std::string_view kTakes = R"(, "takes": {"pass": 1})";

    const test::Outcome stuck = check({source(kGives, kTakes, ""), "--against", asset});
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(answers(stuck),
                testing::AllOf(HasSubstr(R"("soft_lock": false)"), HasSubstr(R"("stuck_saves": true)"),
                               HasSubstr(R"("save_after": ["intro"])")));

    const std::string_view rule = R"({"id": "give_pass", "when": [{"after": "intro"}], "sets": {"pass": 1}})";
    const test::Outcome mended =
        check({source(kGives, kTakes, rule), "--against", asset, "--only", "stuck_saves"});
    EXPECT_EQ(mended.status, 0) << mended.err;
    EXPECT_EQ(answers(mended), R"({"stuck_saves": false})");
}

}  // namespace
}  // namespace ovenbird
