// On the stored level: a corridor along x with a door, and a ladder at its end. In centimetres, with Z up.
#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

TEST(CNavWorld, StreamsCarvesAndSearchesInTheEnginesUnits) {
    const std::string file = stored("nav/fixtures/v1-play.obtiles");
    size_t resident = 0;
    ASSERT_EQ(ob_nav_resident_size(file.data(), 32, &resident), OB_OK);
    const auto level = opened(ob_nav_open, ob_nav_close, file.substr(0, resident), OB_ENGINE_UNREAL);
    ob_nav* nav = level.get();
    ASSERT_EQ(ob_nav_live_create(nav, 0), OB_OK);
    const auto planner = created(ob_nav_planner_create, ob_nav_planner_destroy, nav, 0, 0, 0);
    const auto query = created(ob_nav_query_create, ob_nav_query_destroy, nav, 0, 0);
    const auto claims = created(ob_nav_claims_create, ob_nav_claims_destroy, nav, 0, 0);
    const auto knowledge = created(ob_nav_knowledge_create, ob_nav_knowledge_destroy, nav, 0, 0);
    const auto at = [&](float metres) {
        ob_nav_location location{};
        ob_nav_nearest(nav, 0, nullptr, {-300, metres * 100, 0}, nullptr, &location);
        return location;
    };
    const ob_nav_location from = at(30);
    const ob_nav_location to = at(45);
    const ob_nav_search search{
        .knowledge = knowledge.get(), .claims = claims.get(), .owner = 1, .through_gates = true};
    ASSERT_EQ(ob_nav_planner_request(planner.get(), 3, &from, &to, &search), OB_OK);
    ob_nav_answer answer{};
    std::array<ob_nav_point, 16> points{};
    const auto plan = [&] {
        EXPECT_EQ(ob_nav_live_commit(nav, 0), OB_OK);
        while (ob_nav_planner_update(planner.get(), 2) > 0) continue;
        EXPECT_EQ(ob_nav_planner_path(planner.get(), 3, points.data(), 16, &answer), OB_OK);
        return answer.path.status;
    };
    int loads = 0;
    for (uint64_t offset = 0; loads < 9 && plan() == OB_NAV_MISSING_TILES; ++loads) {
        uint32_t size = 0;
        ASSERT_EQ(ob_nav_live_tile_range(nav, 0, answer.missing_tile, &offset, &size), OB_OK);
        ASSERT_EQ(ob_nav_live_load_tile(nav, 0, answer.missing_tile, &file[offset], size), OB_OK);
    }
    EXPECT_THAT(loads, testing::AllOf(testing::Ge(2), testing::Le(4)));
    EXPECT_NEAR(answer.path.length, 1500, 1);

    // Long and thin: it bars the corridor only when it lies across it.
    ob_nav_obstacle beam{{-300, 3400, 0}, {0, 1, 0}, 400, 10};
    ASSERT_EQ(ob_nav_live_set_obstacle(nav, 0, 7, &beam), OB_OK);
    EXPECT_EQ(plan(), OB_NAV_PARTIAL);
    std::array<char, 256> saved{};
    size_t size = 0;
    ASSERT_EQ(ob_nav_live_save(nav, 0, saved.data(), saved.size(), &size), OB_OK);
    beam = {{-300, 3500, 0}, {1, 0, 0}, 300, 10};
    ASSERT_EQ(ob_nav_live_set_obstacle(nav, 0, 7, &beam), OB_OK);
    EXPECT_EQ(plan(), OB_NAV_COMPLETE);
    const ob_nav_place fire{{-300, 4200, 0}, 400};
    ASSERT_EQ(ob_nav_knowledge_avoid(knowledge.get(), 0, &fire, 0, 0), OB_OK);
    EXPECT_EQ(plan(), OB_NAV_NO_KNOWN_PATH);
    ASSERT_EQ(ob_nav_knowledge_avoid(knowledge.get(), 0, nullptr, 0, 0), OB_OK);

    const uint32_t cover = ob_nav_find(nav, OB_NAV_NODES, "under-ledge");
    const ob_vec3 threat{-300, 5800, 200};
    EXPECT_EQ(ob_nav_query_nearest_node(query.get(), &from, &threat, nullptr, &search), cover);
    EXPECT_EQ(ob_nav_claims_claim(claims.get(), cover, 2, 0), OB_OK);
    EXPECT_EQ(ob_nav_claims_claim(claims.get(), cover, 1, 0), OB_NOT_POSSIBLE);
    EXPECT_EQ(ob_nav_query_nearest_node(query.get(), &from, &threat, nullptr, &search), OB_NONE);
    ASSERT_EQ(ob_nav_live_load(nav, 0, saved.data(), size), OB_OK);
    EXPECT_EQ(plan(), OB_NAV_PARTIAL);

    ob_nav_flow_sample sample{};
    ASSERT_EQ(ob_nav_flow(nav, 0, ob_nav_find_flow_field(nav, "home"), &to, &sample), OB_OK);
    EXPECT_THAT(sample.direction, IsAt(0, -1, 0));
    EXPECT_NEAR(sample.distance, 1500 + 2 * 300, 100);
}

}  // namespace
}  // namespace ovenbird::test
