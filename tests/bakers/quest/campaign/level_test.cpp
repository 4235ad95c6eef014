#include "tests/bakers/quest/campaign/campaigns.h"

namespace ovenbird::quest {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Routes, AgreeWithWalkingUnderEverySetOfGates) {
    constexpr std::uint32_t kGates = 5;
    constexpr std::uint32_t kRegions = 12;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        Random random(seed);
        LevelMap map;
        for (std::uint32_t gate = 0; gate < kGates; ++gate) map.gates.push_back({"", random.below(6) == 0});
        for (std::uint32_t region = 0; region < kRegions; ++region) {
            map.gate_of_region.push_back(region % 2 == 0 ? LevelMap::kNoGate : random.below(kGates));
        }
        for (int passage = 0; passage < 30; ++passage)
            map.passages.push_back({random.below(kRegions), random.below(kRegions)});
        const auto routes = routes_from_start(map).value();
        for (std::uint32_t opened = 0; opened < 1U << kGates; ++opened) {
            const auto is_open = [&](std::uint32_t gate) {
                return gate == LevelMap::kNoGate || map.gates[gate].open || (opened >> gate & 1) != 0;
            };
            std::set<std::uint32_t> reached{0};
            for (std::uint32_t round = 0; round < kRegions; ++round) {
                for (const auto& [from, to, link] : map.passages) {
                    if (reached.contains(from) && is_open(map.gate_of_region[to])) reached.insert(to);
                }
            }
            const auto is_clear = [&](const GateSet& route) { return std::ranges::all_of(route, is_open); };
            for (std::uint32_t region = 0; region < kRegions; ++region) {
                ASSERT_EQ(std::ranges::any_of(routes[region], is_clear), reached.contains(region)) << seed;
            }
        }
    }
}

/// A corridor along x with a door at x = 10, the start before it, and a vault behind it.
test::Reviewed in_corridor(const std::string& links, const std::string& story) {
    const test::TempFolder folder;
    folder.write("floor.obj", "v 0 0 0\nv 0 0 4\nv 20 0 4\nv 20 0 0\nf 1 2 3 4\n");
    folder.write("hall.level.json", test::quest_text(R"('meshes': [{'id': 'floor', 'file': 'floor.obj'}],
        'gates': [{'id': 'door', 'open': false, 'outline': [[9, -1], [11, -1], [11, 5], [9, 5]], 'bottom': -1, 'top': 3}],
        'nodes': [{'id': 'entrance', 'type': 'spawn', 'position': [2, 0, 2]}, {'id': 'vault', 'position': [18, 0, 2]}],
        'links': [)" + links + "]"));
    const auto file = folder.write(
        "t.quest.json", test::quest_text(R"('levels': [{'id': 'hall', 'navigation': 'hall.level.json'}],
        'quests': [{'id': 'q', 'level': 'hall'}], 'items': [{'id': 'key'}], )" +
                                         story));
    FileProvider files;
    Progress progress;
    Diagnostics diagnostics;
    std::optional<Campaign> campaign = load_campaign(file, files, progress, diagnostics);
    if (!campaign) throw std::runtime_error(test::printed(diagnostics));
    EXPECT_THAT(files.requested(), testing::Contains(folder / "floor.obj"));
    return test::Reviewed(*std::move(campaign));
}

std::string key_at(const std::string& node, const std::string& lever = "entrance") {
    return fmt::format(
        R"('steps': [{{'id': 'take', 'quest': 'q', 'instant': true, 'at': '{}', 'gives': {{'key': 1}}}},
        {{'id': 'unlock', 'quest': 'q', 'instant': true, 'at': '{}', 'takes': {{'key': 1}}, 'opens': ['door']}},
        {{'id': 'loot', 'quest': 'q', 'instant': true, 'at': 'vault'}}])",
        node, lever);
}

TEST(LevelInTheProof, AStepWaitsForTheGateBeforeItsNode) {
    const test::Reviewed story = in_corridor("", key_at("entrance"));
    EXPECT_THAT(story.review.findings, IsEmpty());
    EXPECT_EQ(story.figure("walkthrough"), "['take', 'unlock', 'loot']");
    test::Game game(story.campaign);
    EXPECT_THAT(game.enabled(), ElementsAre("take"));
    game.play({"take", "unlock"});
    const ElementIndex door = game.asset.find_element("hall.door");
    EXPECT_TRUE(game.state.is_open(door));
    EXPECT_EQ(game.asset.element(door).navigation, "door");
}

TEST(LevelInTheProof, FindsAKeyBehindItsOwnDoor) {
    const test::Reviewed story = in_corridor("", key_at("vault"));
    EXPECT_EQ(story.figure("soft_lock"), "true");
    EXPECT_EQ(story.figure("dead_steps"), "['take', 'unlock', 'loot']");
    EXPECT_THAT(
        test::printed(story.diagnostics),
        HasSubstr(
            R"(step "take" can never be done: its node "vault" lies behind gate "door", and step "unlock")"));
}

TEST(LevelInTheProof, AKeyBehindItsOwnDoorIsOnlyAWarningIfNoEndingNeedsIt) {
    const test::Reviewed story = in_corridor("", key_at("vault") + ", 'goals': [{'id': 'end'}]");
    EXPECT_THAT(test::codes(story.diagnostics),
                ElementsAre("quest.dead-step", "quest.dead-step", "quest.dead-step"));
    EXPECT_FALSE(story.diagnostics.has_errors());
}

TEST(LevelInTheProof, LinksCountInTheirOwnDirection) {
    const std::string inwards = "{'id': 'drop', 'from': [6, 0, 2], 'to': [14, 0, 2]";
    EXPECT_THAT(in_corridor(inwards + ", 'two_way': true}", key_at("vault")).review.findings, IsEmpty());
    EXPECT_EQ(in_corridor("{'id': 'drop', 'to': [6, 0, 2], 'from': [14, 0, 2]}", key_at("vault"))
                  .figure("soft_lock"),
              "true");
    // Dropping in is safe when the door opens from inside, and a trap when it does not.
    EXPECT_THAT(in_corridor(inwards + "}", key_at("vault", "vault")).review.findings, IsEmpty());
    const test::Reviewed trap = in_corridor(inwards + "}", key_at("entrance"));
    EXPECT_THAT(test::codes(trap.diagnostics), ElementsAre("quest.one-way-trap"));
    EXPECT_THAT(test::printed(trap.diagnostics), HasSubstr("link \"drop\""));
}

TEST(LevelInTheProof, NamesAMisspeltNodeOrGate) {
    const auto throws = [](const char* text) {
        return testing::ThrowsMessage<std::runtime_error>(HasSubstr(text));
    };
    EXPECT_THAT([] { in_corridor("", key_at("valt")); }, throws(R"(no node "valt"; did you mean "vault"?)"));
    EXPECT_THAT([] { in_corridor("", "'steps': [{'id': 's', 'quest': 'q', 'opens': ['dor']}]"); },
                throws(R"(no gate "dor")"));
}

}  // namespace
}  // namespace ovenbird::quest
