#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

/// The stored yard in Unreal's axes and centimetres. Its door starts closed, across x = 42 to 43.
class CCrowd : public testing::Test {
protected:
    static ob_vec3 at(float x, float y, float z) { return {-100 * z, 100 * x, 100 * y}; }

    ob_nav_location on_mesh(ob_vec3 point) const {
        ob_nav_location location{};
        EXPECT_EQ(ob_nav_nearest(level.get(), 0, nullptr, point, nullptr, &location), OB_OK);
        return location;
    }

    Owned<ob_nav> level =
        opened(ob_nav_open, ob_nav_close, stored("nav/fixtures/v1.obnav"), OB_ENGINE_UNREAL);
    Owned<ob_nav_overlay> overlay = created(ob_nav_overlay_create, ob_nav_overlay_destroy, level.get());
};

TEST_F(CCrowd, WaitsAtADoorAndHandsALadderToTheGame) {
    const ob_crowd_options options{.overlay = overlay.get(), .capacity = 2};
    const auto crowd = created(ob_crowd_create, ob_crowd_destroy, level.get(), 0, &options);
    ob_crowd_id agent = 0;
    ob_crowd_id cart = 0;
    ob_crowd_id third = 0;
    const ob_crowd_agent_options walker{.max_speed = 500, .gate_stand_off = 100};
    ASSERT_EQ(ob_crowd_add_obstacle(crowd.get(), at(30, 0, 30), 100, 200, &cart), OB_OK);
    ASSERT_EQ(ob_crowd_add(crowd.get(), at(35, 0, 3), &walker, &agent), OB_OK);
    EXPECT_EQ(ob_crowd_add(crowd.get(), at(30, 0, 9), nullptr, &third), OB_NOT_POSSIBLE);
    EXPECT_EQ(ob_crowd_remove(crowd.get(), cart), OB_OK);
    EXPECT_EQ(ob_crowd_remove(crowd.get(), cart), OB_INVALID_ARGUMENT);
    EXPECT_EQ(ob_crowd_move_to(crowd.get(), agent, at(56, 2, 3), nullptr), OB_OK);

    ob_crowd_agent_info info{};
    const auto run = [&] {
        uint32_t count = 0;
        for (int second = 0; second < 5; ++second) ob_crowd_update(crowd.get(), 1);
        EXPECT_EQ(ob_crowd_agents(crowd.get(), &info, 1, &count), OB_OK);
        EXPECT_EQ(info.id, agent);
        return std::string(ob_crowd_state_name(info.state)) + " " + ob_crowd_reason_name(info.reason);
    };
    EXPECT_EQ(run(), "waiting closed_gate");
    EXPECT_THAT(info.location.position, IsAt(-300, 4040, 0));
    EXPECT_THAT(info.forward, IsAt(0, 1, 0));
    EXPECT_TRUE(ob_crowd_safe_to_close(crowd.get(), info.gate));
    Canvas canvas;
    EXPECT_EQ(ob_crowd_draw(crowd.get(), &canvas.draw), OB_OK);
    EXPECT_THAT(canvas.labels, testing::ElementsAre("closed_gate"));

    ob_nav_overlay_set_gate_open(overlay.get(), info.gate, true);
    overlay.reset();
    level.reset();
    EXPECT_EQ(run(), "waiting link");
    EXPECT_THAT(info.link_exit, IsAt(-300, 5400, 200));
    EXPECT_EQ(ob_crowd_finish_link(crowd.get(), agent, true), OB_OK);
    EXPECT_EQ(run(), "arrived at_target");
}

TEST_F(CCrowd, PlansTurnsInTheEnginesAxes) {
    const auto crowd = created(ob_crowd_create, ob_crowd_destroy, level.get(), 0, nullptr);
    const ob_crowd_pose from{at(-10, 0, -5), {0, 1, 0}};
    const ob_crowd_pose to{{}, {0, 1, 0}};
    ob_crowd_turns turns{};
    EXPECT_EQ(ob_crowd_plan_turns(crowd.get(), &from, &to, 100, true, &turns), OB_NOT_POSSIBLE);
    ASSERT_EQ(ob_crowd_plan_turns(crowd.get(), &from, &to, 100, false, &turns), OB_OK);
    EXPECT_NEAR(turns.length, 1121.54, 0.01);
    ob_crowd_pose middle{};
    ob_crowd_turns_at(crowd.get(), &turns, turns.length / 2, &middle);
    EXPECT_THAT(middle.position, IsAt(250, -500, 0));
}

TEST_F(CCrowd, SeesHearsRemembersAndSearches) {
    const ob_senses_options options{.overlay = overlay.get()};
    const auto senses = created(ob_senses_create, ob_senses_destroy, level.get(), 0, &options);
    const ob_senses_observer guard{on_mesh(at(35, 0, 20)), {0, 1, 0}};
    EXPECT_NEAR(ob_senses_see(senses.get(), &guard, at(39, 0, 20)), 0.9, 1e-4);
    EXPECT_EQ(ob_senses_see(senses.get(), &guard, at(45, 0, 20)), 0);
    ob_senses_heard heard{};
    ob_senses_hear(senses.get(), &guard.location, at(45, 0, 20), 2000, &heard);
    EXPECT_NEAR(heard.distance, 1800, 0.5);

    const ob_senses_options own{
        .line_of_sight = [](void*, const ob_vec3* eye, const ob_vec3*) { return eye->z > 150; }};
    EXPECT_GT(ob_senses_see(created(ob_senses_create, ob_senses_destroy, level.get(), 0, &own).get(), &guard,
                            at(45, 0, 20)),
              0);

    const auto memory = created(ob_senses_memory_create, ob_senses_memory_destroy, senses.get(), 0, 0);
    EXPECT_TRUE(ob_senses_memory_notice(memory.get(), 7, at(39, 0, 20), at(0, 0, 2), 1, OB_SENSES_SIGHT));
    ob_senses_memory_update(memory.get(), 2);
    ob_senses_recollection item{};
    uint32_t count = 0;
    EXPECT_EQ(ob_senses_memory_recall(memory.get(), &item, 1, &count), OB_OK);
    EXPECT_THAT(item.reckoned.position, IsAt(-2400, 3900, 0));

    const auto grid = created(ob_senses_grid_create, ob_senses_grid_destroy, level.get(), 0, 0);
    const auto map = created(ob_senses_map_create, ob_senses_map_destroy, grid.get());
    EXPECT_EQ(ob_senses_map_place(map.get(), item.position, item.velocity), OB_OK);
    ob_senses_map_spread(map.get(), overlay.get(), 4, 300);
    ob_senses_map_look(map.get(), senses.get(), &guard);
    ob_nav_location place{};
    ob_senses_map_where_to_search(map.get(), &place);
    EXPECT_EQ(ob_senses_see(senses.get(), &guard, place.position), 0);
    EXPECT_LT(place.position.x, -2000);
    Canvas canvas;
    ob_senses_map_draw(map.get(), &canvas.draw);
    EXPECT_FALSE(canvas.shapes.empty());
}

}  // namespace
}  // namespace ovenbird::test
