#include <pugixml.hpp>

#include "bakers/quest/drawing.h"
#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using test::run_ovenbird;
using testing::HasSubstr;

TEST(QuestKind, ASoftLockOrAnUnknownVerdictFailsTheBakeUnlessAllowed) {
    const test::TempFolder folder;
    const auto bake = [&](const char* sample, std::vector<std::string> settings) {
        std::vector<std::string> arguments{"bake", test::quest_sample(sample), "-o", folder / "a.obquest",
                                           "--json"};
        for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
        return run_ovenbird(arguments);
    };
    const test::Outcome stuck = bake("stuck", {"allow.soft_lock=false"});
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.err, HasSubstr("[quest.soft-lock]"));
    const test::Outcome unknown = bake("five-quests", {"proof.work=1"});
    EXPECT_EQ(unknown.status, 1);
    EXPECT_THAT(unknown.err, HasSubstr("[quest.unknown-verdict]"));
    EXPECT_THAT(bake("door", {"alow.unknown=true"}).err, HasSubstr("[setting.unknown]"));
    EXPECT_FALSE(std::filesystem::exists(folder / "a.obquest"));

    EXPECT_EQ(*bake("five-quests", {"proof.work=1", "allow.unknown=true"}).json().find("soft_lock"),
              "unknown");
    EXPECT_EQ(bake("stuck", {}).status, 0);
    EXPECT_EQ(*run_ovenbird({"info", folder / "a.obquest", "--json"}).json().find("soft_lock"), true);
}

TEST(QuestKind, TheExportedNetBakesToTheSameProof) {
    const test::TempFolder folder;
    const json::Value first =
        run_ovenbird({"bake", test::quest_sample("five-quests"), "-o", folder / "a.obquest", "--json"})
            .json();
    ASSERT_EQ(run_ovenbird({"export", folder / "a.obquest", "-o", folder / "a.pnml"}).status, 0);
    const json::Value second =
        run_ovenbird({"bake", folder / "a.pnml", "-o", folder / "b.obquest", "--json"}).json();
    for (const char* key : {"states", "soft_lock", "places", "transitions"})
        EXPECT_EQ(*first.find(key), *second.find(key)) << key;
    const test::Outcome other_goal =
        run_ovenbird({"check", folder / "a.pnml", "--set", "goal=q1_first.active"});
    EXPECT_THAT(other_goal.err, HasSubstr("[quest.soft-lock]"));
}

TEST(QuestKind, AnAssetGivesBackItsNet) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        Sources sources{{"t", test::random_story(random)}};
        sources[0].content.migrations = {
            {.id = "m", .when = sources[0].content.steps[0].when, .renames = {{"old", "s1"}}}};
        const Campaign campaign = test::campaign_of(sources);
        Diagnostics diagnostics;
        const Campaign read = read_asset({"", write_asset(campaign), "", diagnostics}).value();
        EXPECT_EQ(read.net, campaign.net);
        EXPECT_EQ(read.goal, campaign.goal);
        EXPECT_EQ(read.migrations, campaign.migrations);
        EXPECT_EQ(to_svg(read, View::story), to_svg(campaign, View::story));
    }
}

TEST(QuestKind, PnmlKeepsItsNamesAndPositions) {
    const petri::Net net{"n",
                         {{"p", "Start", 2, {{10, 20}}}},
                         {{"t", "Go", {{30.5, 40}}}},
                         {{petri::ArcKind::inhibitor, 0, 0, 3}}};
    Diagnostics diagnostics;
    const Bytes asset = write_asset(test::campaign_of(Sources{{"t", source_of_net(net, {})}}));
    EXPECT_EQ(positioned_net(read_asset({"", asset, "", diagnostics}).value()), net);
}

TEST(QuestKind, NamesStayTextInSvg) {
    const Campaign campaign =
        test::campaign_of(R"('title': '</title>', 'quests': [{'id': 'q', 'title': '<script>&'}],
        'steps': [{'id': 's', 'quest': 'q', 'title': 'a\u0001<b>'}])");
    for (const View view : {View::story, View::net}) {
        const std::string svg = to_svg(campaign, view);
        pugi::xml_document document;
        ASSERT_TRUE(document.load_string(svg.c_str()));
        EXPECT_TRUE(document.select_node("/svg/text[. = '<script>&']"));
        EXPECT_THAT(svg, testing::Not(testing::ContainsRegex("<script|<b>|&#|nan|inf")));
    }
}

}  // namespace
}  // namespace ovenbird::quest
