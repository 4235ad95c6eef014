#include "bakers/nav/level/reach.h"
#include "bakers/nav/level/settings.h"
#include "formats/common/wildcard.h"
#include "tests/bakers/nav/level/yard.h"

namespace ovenbird::nav {
namespace {

using source::Marking;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Baking : public Yard {
protected:
    /// The name of the area at a point, or "nothing".
    std::string area_at(Vec3 point, std::uint32_t profile = 0) const {
        const Mesh mesh = last->opened->mesh(profile);
        const Location at = mesh.nearest(point, {0.05F, 0.3F});
        return at ? std::string(last->opened->area(mesh.polygon(at.polygon).area).name) : "nothing";
    }

    void export_markers(std::string_view nodes) {
        baker.file_changed(folder.write(
            "markers.gltf",
            fmt::format(
                R"({{"asset": {{"version": "2.0"}}, "scene": 0, "scenes": [{{"nodes": [0, 1]}}], "nodes": [{}]}})",
                nodes)));
    }

    Bytes fresh_bake() {
        Progress progress;
        return LevelBaker().bake(level, folder / "yard.level.json", files, progress)->asset;
    }
};

TEST(Patterns, MatchWholeNamesInAnyCase) {
    EXPECT_TRUE(matches("*_lod?", "Tree_LOD1"));
    EXPECT_TRUE(matches("a*b*c*", "aXbXbc"));
    EXPECT_TRUE(matches("*", ""));
    EXPECT_FALSE(matches("*_lod?", "Tree_LOD12"));
    EXPECT_FALSE(matches("door", "Doorstep"));
    EXPECT_FALSE(matches("?", ""));
}

TEST_F(Baking, EachProfileGetsItsOwnMesh) {
    level.profiles = {{.id = "slim", .radius = 0.3F}, {.id = "wide", .radius = 1, .drop_margin = 2}};
    ASSERT_THAT(findings(), IsEmpty());
    EXPECT_NEAR(island_sizes(last->opened->mesh(0)).at(0), 19.4 * 19.4, 3);
    EXPECT_NEAR(island_sizes(last->opened->mesh(1)).at(0), 16 * 16, 3);
    EXPECT_EQ(last->opened->find_profile("wide"), 1);
}

TEST_F(Baking, RulesAndOverridesMarkGeometry) {
    add_box("Bush_1", {2, 0, 2}, {6, 3, 6});
    add_box("Bush_2", {12, 0, 2}, {16, 3, 6});
    add_box("Kerb", {2, 0, 12}, {6, 0.2F, 16});
    add_box("Patch", {12, 0, 12}, {16, 0.1F, 16}, "WetMud");
    level.rules = {{"all", "*", "", {.area = "paving"}},
                   {"bushes", "bush_*", "", {Marking::Use::ignored}},
                   {"kerb", "Kerb", "Stone", {Marking::Use::obstacle}},
                   {"mud", "", "*mud", {.area = "mud", .cost = 3}}};
    level.meshes[0].objects = {{"Bush_2", {.area = "hedge"}}};
    ASSERT_THAT(findings(), IsEmpty());
    EXPECT_EQ(area_at({4, 0, 4}), "paving");
    EXPECT_EQ(area_at({14, 0, 4}), "nothing");
    EXPECT_EQ(area_at({14, 3, 4}), "hedge");
    EXPECT_EQ(area_at({4, 0.2F, 14}), "nothing");
    EXPECT_EQ(area_at({14, 0.1F, 14}), "mud");
    EXPECT_EQ(last->opened->area(last->opened->find_area("mud")).cost, 3);
}

TEST_F(Baking, AreasNamePriceAndBlockGround) {
    level.profiles = {{.id = "walker"}, {.id = "cart"}};
    level.areas = {{.id = "a", .name = "water", .shape = rectangle(2, 2, 5, 5)},
                   {.id = "b", .name = "water", .cost = 4, .shape = rectangle(8, 2, 11, 5)},
                   {.id = "lawn", .shape = rectangle(14, 2, 17, 5)},
                   {.id = "steps", .blocked = true, .shape = rectangle(2, 12, 5, 15), .profiles = {"cart"}}};
    ASSERT_THAT(findings(), IsEmpty());
    EXPECT_THAT(last->areas, ElementsAre("ground", "water", "lawn"));
    EXPECT_EQ(area_at({3, 0, 3}), "water");
    EXPECT_EQ(last->opened->area(1).cost, 4);
    EXPECT_EQ(area_at({3, 0, 13}, 0), "ground");
    EXPECT_EQ(area_at({3, 0, 13}, 1), "nothing");

    level.areas[0].cost = 2;
    EXPECT_THAT(findings(), ElementsAre("area.two-costs b"));
}

TEST_F(Baking, AreaNamesHaveALimit) {
    for (int index = 1; index <= 256; ++index)
        level.areas.push_back({.id = fmt::format("a{}", index), .shape = rectangle(2, 2, 5, 5)});
    EXPECT_THAT(findings(), ElementsAre("area.too-many a256"));
    level.areas.pop_back();
    EXPECT_THAT(findings(), IsEmpty());
    EXPECT_EQ(area_at({3, 0, 3}), "a255");
}

TEST_F(Baking, BoundsCropAndSeedsPrune) {
    add_box("Block", {2, 0, 2}, {8, 3, 8});
    level.bounds = Box{{-1, -1, -1}, {12, 9, 21}};
    bake();
    EXPECT_EQ(area_at({15, 0, 15}), "nothing");
    EXPECT_EQ(area_at({5, 3, 5}), "ground");
    level.seeds = {{"seed", {10, 0, 15}}};
    bake();
    EXPECT_EQ(area_at({5, 3, 5}), "nothing");
    EXPECT_EQ(area_at({10, 0, 15}), "ground");
}

TEST_F(Baking, WhatWasPlacedReachesTheRuntime) {
    level.nodes = {{"a", "sniper", {2, 0, 2}, 90, 1, {"high"}, {{"rank", 2.0}}},
                   {.id = "b", .position = {18, 0, 18}},
                   {.id = "maybe", .position = {99, 0, 0}, .guess = {true}}};
    level.joins = {{"j", "a", "b", false}};
    level.patrols = {{"p", source::Patrol::Mode::loop, {{"b", 3}, {"a"}}}};
    level.gates = {{"g", false, rectangle(8, 8, 10, 10)}};
    level.links = {{.id = "l", .type = "ladder", .from = {3, 0, 3}, .to = {9, 0, 17}, .gate = "g"}};
    ASSERT_THAT(findings(), IsEmpty());
    const Asset& asset = *last->opened;
    EXPECT_EQ(asset.node_count(), 2);
    EXPECT_EQ(asset.node(0).facing, 90);
    EXPECT_EQ(asset.node_tag(0, 0), "high");
    EXPECT_EQ(asset.node_property(0, 0).number, 2);
    EXPECT_THAT(asset.mesh().node_joins(0), ElementsAre(1));
    EXPECT_TRUE(asset.mesh().node_joins(1).empty());
    EXPECT_EQ(asset.route(0).stops[0].wait, 3);
    EXPECT_FALSE(asset.gate(0).open);
    EXPECT_EQ(asset.link(0).gate, 0);
}

TEST_F(Baking, JoinsNodesWithAClearWalk) {
    add_wall(2);
    level.auto_join = 9;
    level.nodes = {{.id = "a", .position = {7, 0, 10}},
                   {.id = "b", .position = {13, 0, 10}},
                   {.id = "c", .position = {7, 0, 3}},
                   {.id = "d", .position = {13, 0, 3}},
                   {.id = "far", .position = {1, 0, 19}}};
    using Pair = std::array<std::uint32_t, 2>;
    EXPECT_THAT(bake().profiles[0].report.automatic_joins, ElementsAre(Pair{0, 1}, Pair{0, 2}, Pair{1, 3}));
}

TEST_F(Baking, EmptiesBecomeNodesAndFollowAReexport) {
    level.meshes.push_back({.id = "marks", .file = "markers.gltf", .position = {1, 0, 0}});
    export_markers(
        R"({"name": "Spawn.001", "translation": [2, 0, 2]}, {"name": "Coverlet", "translation": [5, 0, 5]})");
    ASSERT_THAT(findings(), IsEmpty()) << messages();
    ASSERT_EQ(last->nodes.size(), 2);
    EXPECT_EQ(last->nodes[0].type, "waypoint");
    EXPECT_EQ(
        last->nodes[1],
        (source::Node{
            .id = "marks/Spawn.001", .type = "spawn", .position = {3, 0, 2}, .empty = "marks/Spawn.001"}));

    level.nodes = {{.id = "bed", .type = "smart_object", .position = {6, 0, 5}, .empty = "marks/Coverlet"}};
    level.meshes[1].objects = {{"Spawn.001", {Marking::Use::ignored}}};
    export_markers(
        R"({"name": "Spawn.001"}, {"name": "Coverlet", "translation": [8, 0, 9], "rotation": [0, 0.70710678, 0, 0.70710678]})");
    EXPECT_THAT(bake().nodes, ElementsAre(source::Node{.id = "bed",
                                                       .type = "smart_object",
                                                       .position = {9, 0, 9},
                                                       .facing = 90,
                                                       .empty = "marks/Coverlet"}));

    level.meshes[1].empties = false;
    export_markers(R"({"name": "Spawn.002"}, {"name": "Blanket"})");
    EXPECT_THAT(findings(), ElementsAre("mesh.no-object marks", "node.no-empty bed"));
    EXPECT_THAT(last->nodes, ElementsAre(level.nodes[0]));
}

TEST_F(Baking, ARebakeGivesTheBytesOfAFreshBake) {
    add_box("Field", {-60, -2, -60}, {60, -0.5F, 60});
    add_box("Shed", {2, 0, 2}, {6, 3, 6});
    level.areas = {{.id = "mud", .cost = 2, .shape = rectangle(-50, -50, -47, -47)}};
    const std::vector<std::function<void()>> edits{
        [&] { level.areas[0].shape = rectangle(-49, -50, -46, -47); },
        [&] { level.areas[0].blocked = true; },
        [&] { level.gates = {{"g", true, rectangle(-3, -3, 3, 1)}}; },
        [&] { level.meshes[0].objects = {{"Shed", {Marking::Use::ignored}}}; },
        [&] { add_box("Crate", {36, -1, -2}, {41, 2, 2}); },
        [&] { level.meshes[0].rotation.y = 30; },
        [&] { level.profiles = {{.radius = 0.4F}}; },
    };
    bake();
    for (const auto& edit : edits) {
        const auto before = last;
        edit();
        EXPECT_NE(bake().asset, before->asset);
        EXPECT_TRUE(last->asset == fresh_bake()) << "edit " << &edit - edits.data();
        if (&edit != edits.data()) continue;
        EXPECT_EQ(last->geometry, before->geometry);
        EXPECT_EQ(last->meshes[0].model, before->meshes[0].model);
        EXPECT_LT(last->profiles[0].tiles_redone * 3, before->profiles[0].tiles_redone);
    }
}

TEST_F(Baking, ACancelledBakeLeavesTheBakerSound) {
    bake();
    for (int reports = 0;; ++reports) {
        level.areas = {{.id = "pit",
                        .blocked = true,
                        .shape = rectangle(2, 2, 4 + 0.1F * static_cast<float>(reports), 4)}};
        int left = reports;
        Progress progress([&](std::string_view, double) { return left-- > 0; });
        const bool finished = baker.bake(level, folder / "yard.level.json", files, progress) != nullptr;
        EXPECT_EQ(finished, !progress.cancelled());
        EXPECT_TRUE(bake().asset == fresh_bake());
        if (finished) return;
    }
}

TEST_F(Baking, APreviewShowsWhatIsLeftWhenAMeshIsMissing) {
    bake();
    level.meshes.push_back({.id = "annex", .file = "annex.obj", .position = {30, 0, 0}});
    LevelBaker preview(LevelBaker::Purpose::preview);
    Progress progress;
    last = preview.bake(level, folder / "yard.level.json", files, progress);
    EXPECT_THAT(messages(), HasSubstr("annex.obj: error: in \"annex\": cannot read"));
    EXPECT_EQ(area_at({5, 0, 5}), "ground");
    EXPECT_THAT(preview.files_read(), ElementsAre(folder / "annex.obj", folder / "yard.obj"));

    preview.file_changed(folder.write("annex.obj", obj));
    last = preview.bake(level, folder / "yard.level.json", files, progress);
    EXPECT_EQ(area_at({35, 0, 5}), "ground");
}

TEST_F(Baking, NothingWalkableSuggestsTheCause) {
    const auto cause = [&](std::string text) {
        obj = std::move(text);
        EXPECT_THAT(findings(), ElementsAre("nav.nothing-walkable"));
        return messages();
    };
    const std::string floor = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\n";
    EXPECT_THAT(cause("v 0 0 0\nv 0 0 0.2\nv 0.2 0 0\nf 1 2 3\n"), HasSubstr("so check the units"));
    EXPECT_THAT(cause("v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n"), HasSubstr("up=z"));
    EXPECT_THAT(cause(floor + "f 4 3 2 1\n"), HasSubstr("check their winding"));
    level.bounds = Box{{50, 0, 50}, {60, 1, 60}};
    EXPECT_THAT(cause(floor + "f 1 2 3 4\n"), HasSubstr("the bounds miss"));
    level.rules = {{"all", "", "", {Marking::Use::ignored}}};
    EXPECT_THAT(cause(obj), HasSubstr("every object is marked"));
}

TEST_F(Baking, ALevelOnItsSideIsPointedOut) {
    obj.clear();
    add_box("Ground", {0, 0, -2}, {30, 30, 0});
    EXPECT_THAT(findings(), ElementsAre("nav.little-walkable"));
    EXPECT_THAT(messages(), HasSubstr("up=z"));
    level.meshes[0].up = source::UpAxis::z;
    EXPECT_THAT(findings(), IsEmpty());
}

TEST(Settings, OverrideEveryProfileAndMesh) {
    source::Level level{.meshes = {{}, {}}, .profiles = {{.id = "a"}, {.id = "b", .drop_margin = 0.1F}}};
    const std::vector<Setting> settings{
        {"agent.radius", "1"}, {"agent.height", "3"}, {"agent.climb", "0.5"},
        {"agent.slope", "30"}, {"cell.size", "0.25"}, {"cell.height", "0.125"},
        {"up", "Z"},           {"scale", "2"},        {"bounds", "-1,-2,-3, 1 2 3"}};
    Diagnostics diagnostics;
    ASSERT_TRUE(apply_settings(level, settings, diagnostics));
    EXPECT_THAT(level.profiles, ElementsAre(source::Profile{"a", 1, 3, 0.5F, 30, {}, 0.25F, 0.125F},
                                            source::Profile{"b", 1, 3, 0.5F, 30, 0.1F, 0.25F, 0.125F}));
    EXPECT_THAT(level.meshes, testing::Each(source::Mesh{.units = 2, .up = source::UpAxis::z}));
    EXPECT_EQ(level.bounds, (Box{{-1, -2, -3}, {1, 2, 3}}));
}

TEST(Settings, MistakesAreExplained) {
    const auto refusal = [](const Setting& setting) {
        source::Level level;
        Diagnostics diagnostics;
        EXPECT_FALSE(apply_settings(level, {&setting, 1}, diagnostics));
        return test::printed(diagnostics);
    };
    EXPECT_THAT(refusal({"agent.raduis", "1"}), HasSubstr("did you mean \"agent.radius\"?"));
    EXPECT_THAT(refusal({"climb", "1"}), HasSubstr("did you mean \"agent.climb\"?"));
    EXPECT_THAT(refusal({"colour", "1"}), HasSubstr("cell.size"));
    EXPECT_THAT(refusal({"agent.slope", "90"}), HasSubstr("from 0 to 85"));
    EXPECT_THAT(refusal({"cell.size", "nan"}), HasSubstr("a number"));
    EXPECT_THAT(refusal({"up", "x"}), HasSubstr("y or z"));
    EXPECT_THAT(refusal({"bounds", "1,1,1,0,0,0"}), HasSubstr("six numbers"));
}

}  // namespace
}  // namespace ovenbird::nav
