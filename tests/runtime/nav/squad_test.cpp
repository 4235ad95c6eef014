// Nodes, claims and reservations, and the saving of all that changes in play.
#include <ovenbird/nav_claims.h>
#include <ovenbird/nav_live.h>

#include "tests/runtime/nav/oracle.h"
#include "tests/runtime/nav/plans.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using nav::PathStatus;
using testing::ElementsAre;

TEST(NavNodes, TheNearestFreeOneMatchesAVisibilityGraph) {
    int not_the_closest = 0;
    for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        nav::AssemblyInput input = to_input(draw_plan(random_rows(random, "###1")));
        for (const nav::Location& at : scatter(World(input).mesh, 16, random))
            input.nodes.push_back(
                {.type = random.below(3) == 0 ? "sniper" : "cover", .position = at.position});
        input.links.push_back({.from = {1.5F, 0, 1.5F}, .to = {5.5F, 0, 4.5F}});
        World world(input);
        world.overlay.set_area_cost(1, 6);
        nav::Claims claims = *nav::Claims::create(world.asset);
        for (std::uint32_t node = 0; node < 6; ++node) ASSERT_TRUE(claims.claim(node, node % 2));
        const nav::PathOptions options{.overlay = &world.overlay, .claims = &claims, .owner = 1};
        VisibilityOracle oracle(world.asset, world.mesh, world.overlay);
        for (const nav::Location& from : scatter(world.mesh, 8, random)) {
            double shortest = nav::kForbidden;
            double cheapest = nav::kForbidden;
            double closest = nav::kForbidden;
            for (std::uint32_t node = 0; node < 16; ++node) {
                if (input.nodes[node].type != "cover" || (node < 6 && node % 2 == 0)) continue;
                const World::Path path = world.path(from, world.mesh.node_location(node));
                if (path.status == PathStatus::complete) cheapest = std::min<double>(cheapest, path.cost);
                shortest = std::min(shortest, oracle.shortest(from, world.mesh.node_location(node)));
                closest = std::min<double>(closest, length(input.nodes[node].position - from.position));
            }
            const nav::NodeResult found = world.query.nearest_node(from, {.type = "cover"}, options);
            ASSERT_EQ(static_cast<bool>(found), !std::isinf(shortest));
            if (!found) continue;
            EXPECT_NEAR(found.distance, shortest, 1e-3);
            EXPECT_NEAR(oracle.shortest(from, world.mesh.node_location(found.node)), shortest, 1e-3);
            EXPECT_NEAR(world.query.nearest_node(from, {.type = "cover", .by_cost = true}, options).distance,
                        cheapest, 1e-3);
            EXPECT_FALSE(world.query.nearest_node(
                from, {.type = "cover", .max_distance = found.distance * 0.99F}, options));
            not_the_closest += shortest > closest + 0.3 ? 1 : 0;
        }
    }
    EXPECT_GT(not_the_closest, 40);
}

/// Three ways from left to right, each longer than the last.
nav::AssemblyInput three_ways() {
    nav::AssemblyInput input =
        to_input(draw_plan({"........A.........", "..##############..", "..##############..",
                            "..##############..", "........1.........", "..##############..",
                            "..##############..", "..##############..", "........B........."}));
    input.nodes = {{.id = "west", .position = {1, 0, 3.5F}},
                   {.id = "east", .position = {17, 0, 3.5F}},
                   {.id = "north", .position = {6, 0, 0.5F}, .tags = {"high"}},
                   {.id = "middle", .position = {6, 0, 4.5F}},
                   {.id = "stall", .position = {6, 0, 8.5F}, .properties = {{"places", 2.0}}}};
    for (std::uint32_t node = 2; node < 5; ++node)
        input.joins.insert(input.joins.end(), {{0, node}, {node, 1}});
    input.links = {{.id = "rope", .from = {0.5F, 0, 0.5F}, .to = {0.5F, 0, 8.5F}, .cost = 9}};
    return input;
}

TEST(NavClaims, SmartObjectsHoldAsManyAsTheyHavePlaces) {
    World world(three_ways());
    nav::Claims claims = *nav::Claims::create(world.asset, {.claims = 3});
    EXPECT_TRUE(claims.claim(4, 10, 5));
    EXPECT_TRUE(claims.claim(4, 11));
    EXPECT_FALSE(claims.claim(4, 12));
    EXPECT_TRUE(claims.claim(4, 10, 8));
    EXPECT_TRUE(claims.claim(2, 12));
    EXPECT_FALSE(claims.claim(3, 12));
    EXPECT_FALSE(claims.claim(5, 12));
    const nav::Location start = world.mesh.node_location(0);
    EXPECT_EQ(world.query.nearest_node(start, {.tag = "high"}, {.claims = &claims, .owner = 12}).node, 2);
    EXPECT_FALSE(world.query.nearest_node(start, {.tag = "high"}, {.claims = &claims}));
    claims.advance(7);
    EXPECT_FALSE(claims.is_free(4));
    claims.advance(1);
    EXPECT_THAT((std::array{claims.holder(4), claims.holder(4, 1)}), ElementsAre(11, nav::kNone));
    EXPECT_FALSE(claims.release(2, 11));
    EXPECT_TRUE(claims.release(2, 12));
    EXPECT_TRUE(claims.is_free(2));
}

TEST(NavClaims, EachOfASquadTakesAnotherRouteOverTheNodes) {
    World world(three_ways());
    nav::Claims claims = *nav::Claims::create(world.asset);
    const auto take = [&](std::uint32_t owner) {
        std::vector<std::uint32_t> route(8);
        route.resize(world.query.find_node_route(
            0, 1, route, {.overlay = &world.overlay, .claims = &claims, .owner = owner}));
        EXPECT_TRUE(claims.reserve_nodes(route, owner, 10));
        return route;
    };
    EXPECT_THAT(take(1), ElementsAre(0, 3, 1));
    EXPECT_THAT(take(2), ElementsAre(0, 2, 1));
    EXPECT_THAT(take(3), ElementsAre(0, 4, 1));
    EXPECT_THAT(take(4), ElementsAre(0, 4, 1));
    EXPECT_THAT(take(5), testing::IsEmpty());
    EXPECT_THAT(take(2), ElementsAre(0, 2, 1));
    claims.advance(10);
    EXPECT_THAT(take(5), ElementsAre(0, 3, 1));
}

TEST(NavClaims, EachOfASquadTakesAnotherPath) {
    World world(three_ways());
    nav::Claims claims = *nav::Claims::create(world.asset);
    const auto take = [&](std::uint32_t owner) {
        const World::Path path = world.path({1, 0, 3.5F}, {17, 0, 3.5F}, {.claims = &claims, .owner = owner});
        EXPECT_EQ(path.status, PathStatus::complete);
        EXPECT_EQ(claims.reserve_path(path.points, owner), Status::ok);
        return std::round(path.points[path.points.size() / 2].position.z / 4);
    };
    EXPECT_EQ(take(1), 1);
    EXPECT_EQ(take(2), 0);
    EXPECT_EQ(take(3), 2);
    EXPECT_EQ(take(1), 1);
    take(4);
    claims.advance(10);
    EXPECT_EQ(take(5), 1);
    claims.release_all(5);
    EXPECT_EQ(take(6), 1);
}

/// Everything of a game that is saved.
struct Game {
    explicit Game(const nav::AssemblyInput& input)
        : world(input),
          live(*nav::LiveMesh::create(world.asset)),
          knowledge(*nav::Knowledge::create(world.asset)),
          claims(*nav::Claims::create(world.asset)) {}

    void play() {
        world.overlay.set_gate_open(1, false);
        world.overlay.set_link_enabled(0, false);
        world.overlay.set_area_cost(1, 7);
        live.set_obstacle(1ULL << 40, {{5, 0, 0.5F}, 1, 0.5F, 0.1F, 2, 30});
        knowledge.set_all_areas_known(false);
        knowledge.set_area_known(1, true);
        knowledge.set_one_way(1, {1, 0, 0});
        knowledge.discover({{9, 0, 4}, 9}, 60);
        knowledge.avoid(3, {{17, 0, 8}, 1}, 4);
        claims.claim(4, 77, 30);
        claims.reserve_path(std::array<nav::PathPoint, 2>{{{{0, 0, 8.5F}}, {{18, 0, 8.5F}}}}, 77);
    }
    std::array<Bytes, 4> save() const {
        return {saved_state(world.overlay), saved_state(live), saved_state(knowledge), saved_state(claims)};
    }
    nav::RestoreReport restore(std::size_t part, std::span<const std::byte> saved) {
        if (part < 2) return part == 0 ? world.overlay.restore(saved) : live.restore(saved);
        return part == 2 ? knowledge.restore(saved) : claims.restore(saved);
    }

    World world;
    nav::LiveMesh live;
    nav::Knowledge knowledge;
    nav::Claims claims;
};

constexpr std::array kSaveNames{"overlay", "obstacles", "knowledge", "claims"};

// fixtures/v1.*.save were written by the first release that saves. Never write them again.
TEST(NavSave, Version1RestoresAllThatWasChanged) {
    Game played(three_ways());
    played.play();
    Game fresh(three_ways());
    fresh.world.overlay.set_gate_open(0, false);
    fresh.live.set_obstacle(5, {.radius = 1});
    fresh.knowledge.avoid(1, {});
    fresh.claims.claim(0, 0);
    for (std::size_t part = 0; part < 4; ++part) {
        Diagnostics diagnostics;
        const auto file = source_folder() / "tests/runtime/nav/fixtures" /
                          (std::string("v1.") + kSaveNames[part] + ".save");
        EXPECT_THAT(fresh.restore(part, read_file(file, diagnostics).value()),
                    testing::FieldsAre(Status::ok, 0));
    }
    EXPECT_EQ(fresh.save(), played.save());
}

TEST(NavSave, GoesByIdOntoARebakedLevel) {
    Game played(three_ways());
    played.play();
    // The gates and areas are numbered anew, the link is gone, a node has come and the ground is cut
    // otherwise.
    nav::AssemblyInput input =
        to_input(draw_plan({"........B.........", "..##############..", "..##############..",
                            "..##############..", "........2........1"},
                           4));
    input.gates = {{"B"}, {"A", false}};
    input.areas = {{"ground", 2}, {"new"}, {"area1"}};
    input.nodes = {{.id = "new"}, {.id = "stall"}};
    Game later(input);
    for (std::size_t part = 0; part < 4; ++part)
        EXPECT_THAT(later.restore(part, played.save()[part]),
                    testing::FieldsAre(Status::ok, part == 0 ? 1 : 0));
    const nav::Overlay& overlay = later.world.overlay;
    EXPECT_THAT((std::array{overlay.gate_open(0), overlay.gate_open(1)}), ElementsAre(false, true));
    EXPECT_THAT((std::array{overlay.area_cost(0), overlay.area_cost(1), overlay.area_cost(2)}),
                ElementsAre(2, 1, 7));
    EXPECT_THAT((std::array{later.knowledge.area_known(1), later.knowledge.area_known(2)}),
                ElementsAre(false, true));
    EXPECT_TRUE(later.knowledge.knows(later.world.mesh, later.world.mesh.nearest({3, 0, 4.5F})));
    EXPECT_EQ(later.claims.holder(1), 77);
    ASSERT_EQ(later.live.commit(), Status::ok);
    EXPECT_EQ(later.live.obstacle_id(0), 1ULL << 40);
    EXPECT_FALSE(later.live.mesh().nearest({5, 0, 0.5F}, {.sideways = 0.5F}));
}

TEST(NavSave, RefusesDamageAndChangesNothing) {
    Game game(three_ways());
    game.play();
    const auto saved = game.save();
    for (std::size_t part = 0; part < 4; ++part) {
        EXPECT_EQ(game.restore(part, saved[(part + 1) % 4]).status, Status::wrong_kind);
        for (std::size_t at = 0; at < saved[part].size(); ++at) {
            Bytes damaged = saved[part];
            damaged[at] ^= std::byte{0x40};
            EXPECT_FALSE(game.restore(part, damaged));
            EXPECT_FALSE(game.restore(part, std::span(saved[part]).first(at)));
        }
    }
    EXPECT_EQ(game.save(), saved);
    Bytes small(saved[0].size() - 1);
    EXPECT_EQ(game.world.overlay.save(small), saved[0].size());
    EXPECT_EQ(small, Bytes(small.size()));
}

}  // namespace
}  // namespace ovenbird::test
