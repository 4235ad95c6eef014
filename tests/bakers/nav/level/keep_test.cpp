// What a level bakes for play: visibility and flow fields, on boxes and on the sample.
#include <ovenbird/nav_claims.h>

#include "tests/bakers/nav/level/yard.h"

namespace ovenbird::nav {
namespace {

using testing::ElementsAre;

/// By the slab method, which shares nothing with the baker's triangles.
bool meets(const Box& box, Vec3 from, Vec3 to) {
    double first = 0;
    double last = 1;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        const double step = double{to.*axis} - from.*axis + 1e-30;
        const auto [enters, leaves] =
            std::minmax({(box.min.*axis - from.*axis) / step, (box.max.*axis - from.*axis) / step});
        first = std::max(first, enters);
        last = std::min(last, leaves);
    }
    return first <= last;
}

TEST_F(Yard, VisibilityMatchesRaysAgainstTheBoxesAfterEveryEdit) {
    Random random(3);
    std::vector<Box> boxes;
    for (int count = 0; count < 12; ++count) {
        const Vec3 low{random.uniform(1, 17), 0, random.uniform(1, 17)};
        boxes.push_back(
            {low, low + Vec3{random.uniform(0.2F, 3), random.uniform(0.9F, 2), random.uniform(0.2F, 3)}});
        add_box("Crate", boxes.back().min, boxes.back().max);
    }
    const auto is_clear = [&](Vec3 from, Vec3 to) {
        return std::ranges::none_of(boxes, [&](const Box& box) { return meets(box, from, to); });
    };
    level.visibility.range = 18;
    std::map<Visibility, int> seen;
    for (int edit = 0; edit < 3; ++edit) {
        if (edit > 0) level.nodes.erase(level.nodes.begin() + 3, level.nodes.begin() + 9);
        if (edit == 2) level.visibility.crouching = 0.5F;
        while (level.nodes.size() < 30) {
            const Vec3 at{random.uniform(0, 20), 0, random.uniform(0, 20)};
            if (is_clear(at, at + Vec3{0, 3, 0}))
                level.nodes.push_back({std::to_string(random.next()), "cover", at});
        }
        const Asset& asset = *bake().opened;
        for (std::uint32_t pair = 0; pair < 900; ++pair) {
            const Vec3 from = level.nodes[pair / 30].position;
            const Vec3 to = level.nodes[pair % 30].position;
            const auto sees = [&](float height) {
                return length(to - from) <= 18 && is_clear(from + Vec3{0, 1.6F, 0}, to + Vec3{0, height, 0});
            };
            const Visibility expected = sees(level.visibility.crouching) ? Visibility::exposed
                                        : sees(1.6F)                     ? Visibility::standing
                                                                         : Visibility::hidden;
            ASSERT_EQ(asset.visibility(pair / 30, pair % 30), expected) << pair;
            ++seen[expected];
        }
    }
    EXPECT_THAT(
        seen, testing::AllOf(testing::SizeIs(3), testing::Each(testing::Pair(testing::_, testing::Gt(100)))));
}

TEST_F(Yard, CoverIsTheNearestFreeNodeThatHides) {
    add_box("Low", {4, 0, 9}, {8, 1.2F, 10});
    add_box("High", {12, 0, 9}, {16, 3, 10});
    level.nodes = {{"north", "waypoint", {10, 0, 1}},
                   {"south", "waypoint", {10, 0, 19}},
                   {"low", "cover", {5.5F, 0, 10.8F}},
                   {"high", "cover", {14.5F, 0, 10.8F}},
                   {"front", "cover", {14, 0, 8.2F}}};
    const Asset& asset = *bake().opened;
    Query query = *Query::create(asset.mesh());
    Claims claims = *Claims::create(asset);
    const auto cover = [&](Vec3 threat, const CoverFilter& filter = {}) {
        return asset
            .node(
                query.find_cover(asset.mesh().nearest({13, 0, 7}), threat, filter, {.claims = &claims}).node)
            .id;
    };
    EXPECT_EQ(cover({11, 0, 2}), "high");
    EXPECT_EQ(cover({11, 0, 2}, {.can_fire = true}), "low");
    EXPECT_EQ(cover({11, 0, 18}), "front");
    EXPECT_EQ(cover({11, 0, 2}, {.min_threat_distance = 15}), "");
    claims.claim(asset.find_node("high"), 1);
    EXPECT_EQ(cover({11, 0, 2}), "low");
}

TEST_F(Yard, BakesNoVisibilityWithoutCoverAndReportsFieldsThatCannotWork) {
    level.nodes = {{"a", "waypoint", {5, 0, 5}}};
    level.flow_fields = {{"fine", {"a"}}, {"aimless"}, {"lost", {"a", "b"}}};
    EXPECT_THAT(findings(), ElementsAre("level.unknown-node lost", "flow.no-goal aimless"));
    EXPECT_EQ(last->opened->visibility(0, 0), Visibility::unknown);
    add_box("Plain", {20, -1, 0}, {160, 0, 140});
    level.flow_fields = {{"huge", {"a"}, 0.05F}};
    EXPECT_THAT(findings(), ElementsAre("flow.too-large huge"));
}

TEST(KeepSample, HasCoverAndAFieldThatLeadsEveryoneOut) {
    Diagnostics diagnostics;
    const auto file = test::source_folder() / "samples/keep/keep.level.json";
    const std::string text = test::read_text(file);
    const source::Level level = source::read_level(text, file, diagnostics).value();
    EXPECT_EQ(source::write_level(level), text);
    FileProvider files;
    Progress progress;
    const auto bake = LevelBaker().bake(level, file, files, progress);
    ASSERT_EQ(test::printed(bake->diagnostics), "");
    const Asset& asset = *bake->opened;
    const Mesh mesh = asset.mesh();
    Query query = *Query::create(mesh);
    Overlay open = *Overlay::create(asset);
    for (std::uint32_t gate = 0; gate < asset.gate_count(); ++gate) open.set_gate_open(gate, true);
    const Location start = mesh.node_location(asset.find_node("start"));
    for (const char* threat : {"watch-gate", "bridge", "market", "courtyard"})
        EXPECT_TRUE(
            query.find_cover(start, asset.node(asset.find_node(threat)).position, {}, {.overlay = &open}))
            << threat;

    const std::uint32_t field = asset.find_flow_field("to-the-boats");
    Random random(1);
    for (int agent = 0; agent < 200; ++agent) {
        Location at = query.random_point(start, random, &open);
        FlowSample sample = mesh.flow(field, at);
        ASSERT_TRUE(sample);
        for (int steps = static_cast<int>(sample.time * 12) + 20; steps > 0 && sample && sample.goal == kNone;
             --steps) {
            at = sample.link != kNone ? mesh.link_ends(sample.link)[sample.link_reversed ? 0 : 1]
                                      : mesh.slide(at, at.position + sample.direction * 0.1F, &open);
            sample = mesh.flow(field, at);
        }
        EXPECT_NE(sample.goal, kNone) << at.position.x << ", " << at.position.y << ", " << at.position.z;
    }
}

}  // namespace
}  // namespace ovenbird::nav
