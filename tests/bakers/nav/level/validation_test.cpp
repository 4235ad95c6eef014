#include <ovenbird/random.h>

#include "bakers/nav/level/explain.h"
#include "bakers/nav/level/triangle_index.h"
#include "tests/bakers/nav/level/yard.h"

namespace ovenbird::nav {
namespace {

using source::Assertion;
using source::Patrol;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;
using Validation = Yard;

TEST_F(Validation, NodesOffTheMeshOrInAWall) {
    add_box("Pillar", {8, 0, 8}, {12, 6, 12});
    level.nodes = {{.id = "fine", .position = {3, 0, 3}},
                   {.id = "at-eye-height", .position = {3, 1.6F, 5}},
                   {.id = "by-the-wall", .position = {7.7F, 0, 10}},
                   {.id = "just-inside", .position = {8.2F, 0, 10}, .radius = 2},
                   {.id = "away", .position = {30, 0, 3}},
                   {.id = "sunk", .position = {3, -1.5F, 3}}};
    EXPECT_THAT(findings(),
                ElementsAre("node.in-wall just-inside", "node.off-mesh away", testing::EndsWith(" sunk")))
        << messages();
    EXPECT_EQ(last->diagnostics.all().at(1).position, (Vec3{30, 0, 3}));
    EXPECT_EQ(last->opened->node_count(), 6) << "what does not fit is kept";
}

TEST_F(Validation, ANodeMustBeOnTheMeshesThatItNames) {
    level.profiles = {{.id = "cart", .radius = 3}, {.id = "walker"}};
    level.nodes = {{.id = "any", .position = {1, 0, 1}},
                   {.id = "both", .position = {1, 0, 1}, .profiles = {"cart", "walker"}}};
    EXPECT_THAT(findings(), ElementsAre("node.off-mesh both"));
    EXPECT_THAT(messages(), HasSubstr("for \"cart\": too near a drop"));
}

TEST_F(Validation, PatrolLegsAndIslandsFollowOneWayLinks) {
    add_box("Deck", {0, 0, 0}, {6, 3, 6});
    level.nodes = {{.id = "low", .type = "spawn", .position = {10, 0, 10}},
                   {.id = "high", .position = {3, 3, 3}}};
    level.patrols = {{"round", Patrol::Mode::loop, {{"high"}, {"low"}}}};
    level.joins = {{"join", "high", "low"}};
    level.links = {{.id = "drop", .from = {5, 3, 3}, .to = {7, 0, 3}}};
    EXPECT_THAT(findings(), ElementsAre("join.no-path join", "island.unreached", "patrol.no-path round"));
    EXPECT_THAT(messages(),
                AllOf(HasSubstr("island of 23.0 m²"), HasSubstr("no path from \"low\" to \"high\"")));
    EXPECT_EQ(last->diagnostics.all().at(1).position.value().y, 3);

    level.links[0].two_way = true;
    EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Validation, WhatNoLongerFitsTheArt) {
    level.seeds = {{"seed", {5, 9, 5}}};
    level.rules = {{"rule", "Tree*"}};
    level.areas = {{.id = "area", .shape = rectangle(2, 2, 4, 4, 5, 6)},
                   {.id = "pit", .blocked = true, .shape = rectangle(32, 2, 34, 4)}};
    level.gates = {{"gate", true, rectangle(30, 30, 31, 31)}};
    level.links = {{.id = "link", .from = {5, 0, 5}, .to = {25, 0, 5}}};
    EXPECT_THAT(findings(), ElementsAre("rule.unused rule", "seed.off-mesh seed", "area.no-ground area",
                                        "area.no-ground pit", "gate.no-ground gate", "link.loose-end link"));
    EXPECT_THAT(messages(), HasSubstr("the end of the link \"link\" is off the navmesh: there is no ground"));
    EXPECT_FALSE(last->diagnostics.has_errors());
}

TEST_F(Validation, BrokenReferencesAreErrors) {
    level.nodes = {{.id = "tower", .position = {5, 0, 5}}, {.id = "maybe", .guess = {true}}};
    level.joins = {{"join", "tower", "towre"}};
    level.patrols = {{"round", Patrol::Mode::loop, {{"tower"}, {"maybe"}}, {"default", "tank"}}};
    level.areas = {{.id = "line", .shape = {{{0, 0}, {1, 1}}}}};
    level.assertions = {{.id = "probe", .from = {2, 0, 2}, .to = {4, 0, 4}, .closed = {"door"}}};
    EXPECT_THAT(findings(),
                ElementsAre("level.unknown-profile round", "volume.flat line", "level.unknown-node join",
                            "level.pending-node round", "level.unknown-gate probe"));
    EXPECT_THAT(messages(), HasSubstr("did you mean \"tower\"?"));
}

TEST_F(Validation, ADoorwayTooNarrowIsFoundAndMeasuredAtAnyAngle) {
    const std::string floor = obj;
    for (const float turn : {0.0F, 0.3F, 0.785F, 1.4F}) {
        for (const float door : {0.3F, 0.6F, 0.9F, 1.15F, 1.6F}) {
            SCOPED_TRACE(fmt::format("a door of {} m, turned {}", door, turn));
            obj = floor;
            add_wall(door, turn);
            if (door < 0.5F || door > 1.5F) {
                EXPECT_THAT(findings(), IsEmpty());
                continue;
            }
            ASSERT_THAT(findings(), ElementsAre("doorway.too-narrow"));
            EXPECT_THAT(messages(), HasSubstr(fmt::format("{:.2f} m wide", door)));
            EXPECT_LT(length(last->diagnostics.all()[0].position.value() - Vec3{10, 0, 10}), 0.15F);
        }
    }
}

TEST_F(Validation, ADoorwayIsJudgedForEachProfileEvenWhenTheRoomIsPruned) {
    add_wall(1);
    level.profiles = {{.id = "walker", .radius = 0.3F}, {.id = "cart"}};
    level.seeds = {{"seed", {3, 0, 3}}};
    EXPECT_THAT(findings(), ElementsAre("doorway.too-narrow"));
    EXPECT_THAT(messages(), HasSubstr("too narrow for \"cart\", which needs over 1.20 m"));

    level.areas = {
        {.id = "no-carts", .blocked = true, .shape = rectangle(9.8F, 9, 10.2F, 11), .profiles = {"cart"}}};
    EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Validation, AGapWithARailAcrossIsNoDoorway) {
    add_wall(1);
    add_box("Rail", {9.98F, 1.3F, 9}, {10.02F, 1.34F, 11});
    EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Validation, AGapWithAWayRoundMattersOnlyAsAGate) {
    add_box("Post", {9.5F, 0, 6}, {10.5F, 3, 9.5F});
    add_box("Post2", {9.5F, 0, 10.5F}, {10.5F, 3, 14});
    EXPECT_THAT(findings(), IsEmpty());
    level.gates = {{"wicket", true, rectangle(9, 9.4F, 11, 10.6F)}};
    EXPECT_THAT(findings(), testing::Contains("doorway.too-narrow wicket"));
}

TEST_F(Validation, AssertionsFailTheBake) {
    add_wall(2);
    level.gates = {{"door", false, rectangle(9.5F, 8.5F, 10.5F, 11.5F)}};
    const Vec3 west{5, 0, 10};
    const Vec3 east{15, 0, 10};
    level.assertions = {{"short", west, east, Assertion::Expect::reachable, 10.01F},
                        {"sealed", west, east, Assertion::Expect::unreachable, {}, {"door"}},
                        {"too-long", west, east, Assertion::Expect::reachable, 9.9F},
                        {"cut", west, east, Assertion::Expect::reachable, {}, {"door"}},
                        {"leaks", west, east, Assertion::Expect::unreachable},
                        {"adrift", west, {15, 30, 10}, Assertion::Expect::unreachable}};
    EXPECT_THAT(findings(), ElementsAre("assertion.failed too-long", "assertion.failed cut",
                                        "assertion.failed leaks", "assertion.failed adrift"));
    EXPECT_EQ(last->diagnostics.error_count(), 4);
    EXPECT_THAT(messages(), HasSubstr("the shortest path is 10.00 m, over the 9.9 m allowed"));
}

TEST_F(Validation, ASpotIsExplained) {
    add_box("Shelf", {0, 1.5F, 0}, {5, 1.7F, 5});
    add_box("Plinth", {15, 0, 2}, {17, 3, 4});
    add_box("Hall", {2, 0, 12}, {8, 4, 18});
    obj += "o Bank\nv 12 0 12\nv 12 0 18\nv 14 4 18\nv 14 4 12\nf -4 -3 -2 -1\n";
    level.seeds = {{"seed", {10, 0, 10}}};
    level.areas = {{.id = "pit", .blocked = true, .shape = rectangle(8, 2, 11, 5)}};
    bake();
    const auto sentence = [&](Vec3 point) { return explain(*last, 0, point).sentence; };
    EXPECT_TRUE(explain(*last, 0, {10, 0, 10}).on_mesh);
    EXPECT_EQ(sentence({13.5F, 3, 15}), "too steep: the slope is 63°, and \"default\" manages 45°");
    EXPECT_EQ(sentence({2, 0, 2}), "too low: the headroom is 1.50 m, and \"default\" needs 2 m");
    EXPECT_EQ(sentence({8.25F, 0, 15}),
              "too near a wall: the distance is 0.25 m, and \"default\" keeps 0.6 m");
    EXPECT_THAT(sentence({19.8F, 0, 8}), StartsWith("too near a drop"));
    EXPECT_THAT(sentence({16, 3, 3}), StartsWith("too small"));
    EXPECT_THAT(sentence({5, 4, 15}), StartsWith("pruned"));
    EXPECT_THAT(sentence({5, 0, 15}), StartsWith("inside a wall"));
    EXPECT_EQ(sentence({9, 0, 3}), "blocked by the area \"pit\"");
}

TEST_F(Validation, TheTriangleIndexAgreesWithTheBoxesThemselves) {
    Random random(3);
    std::vector<Box> boxes;
    for (int index = 0; index < 60; ++index) {
        const Vec3 low{random.uniform(0, 18), random.uniform(0, 5), random.uniform(0, 18)};
        boxes.push_back(
            {low, low + Vec3{random.uniform(0.1F, 3), random.uniform(0.1F, 3), random.uniform(0.1F, 3)}});
        add_box(fmt::format("Box{}", index), boxes.back().min, boxes.back().max);
    }
    const TriangleIndex index(bake().meshes);
    for (int ray = 0; ray < 300; ++ray) {
        const float x = random.uniform(0, 20);
        const float z = random.uniform(0, 20);
        float top = 0;
        for (const auto& [low, high] : boxes) {
            if (x > low.x && x < high.x && z > low.z && z < high.z) top = std::max(top, high.y);
        }
        EXPECT_NEAR(index.hit({x, 10, z}, {x, -0.5F, z}).value().y, top, 1e-3);
    }
}

}  // namespace
}  // namespace ovenbird::nav
