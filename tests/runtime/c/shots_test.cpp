#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

Owned<ob_shots> open_player() {
    return opened(ob_shots_open, ob_shots_close, stored("shots/fixtures/version1.obshots"));
}

TEST(CShots, AimsAndSimulates) {
    const auto shots = open_player();
    ob_shots_layout layout{2, {{{0.6, 0.9}}, {{0.3, 0.4}}}};
    const ob_shots_request request{.ball = 1, .pocket = 0, .finish = {0.5, 1.2}};
    ob_shots_answer answer;
    ASSERT_EQ(ob_shots_aim(shots.get(), &layout, &request, &answer), OB_OK);
    EXPECT_EQ(answer.status, OB_SHOTS_REACHED);
    ob_shots_outcome outcome;
    ASSERT_EQ(ob_shots_simulate(shots.get(), &layout, &answer.cue, &outcome), OB_OK);
    EXPECT_TRUE(outcome.layout.balls[1].potted);
    EXPECT_EQ(outcome.layout.balls[1].pocket, 0);
    EXPECT_EQ(outcome.layout.balls[0].position.y, answer.finish.y);

    Canvas canvas;
    ob_shots_draw(shots.get(), nullptr, {}, &canvas.draw);
    ASSERT_EQ(canvas.shapes.size(), 12);
    EXPECT_THAT(canvas.shapes[1].points[0], IsAt(0.0834, 0, 0));
    EXPECT_THAT(canvas.shapes[1].points[1], IsAt(0.9072, 0, 0));

    layout.balls[1].position = {0.61, 0.9};
    EXPECT_EQ(ob_shots_simulate(shots.get(), &layout, &answer.cue, &outcome), OB_INVALID_ARGUMENT);
    EXPECT_STREQ(ob_shots_fault(shots.get(), &layout, nullptr), "two balls overlap");
}

TEST(CShots, ChoosesPlaysAndReviewsAShot) {
    const auto shots = open_player();
    const auto planner = created(ob_shots_planner_create, ob_shots_planner_destroy, shots.get());
    const auto simulation = created(ob_shots_simulation_create, ob_shots_simulation_destroy, shots.get());
    ob_shots_traits traits;
    ASSERT_EQ(ob_shots_profile(shots.get(), ob_shots_find_profile(shots.get(), "strong"), &traits), OB_OK);
    ob_random random{3};
    ob_shots_layout layout;
    ASSERT_EQ(ob_shots_set_up(shots.get(), 6, true, &random, &layout), OB_OK);
    ASSERT_EQ(ob_shots_planner_start(planner.get(), &layout, nullptr, &traits, 1), OB_OK);
    while (!ob_shots_planner_think(planner.get(), 100)) continue;
    std::array<ob_shots_choice, 7> choices;
    uint32_t count = 0;
    ASSERT_EQ(ob_shots_planner_choices(planner.get(), choices.data(), choices.size(), &count), OB_OK);
    ASSERT_GT(count, 0);
    ob_shots_cue cue = choices[0].cue;
    ASSERT_EQ(ob_shots_perform(shots.get(), &traits, &random, &cue), OB_OK);
    ASSERT_EQ(ob_shots_simulation_strike(simulation.get(), &layout, &cue), OB_OK);
    std::vector<uint32_t> dropped;
    for (ob_shots_event event; ob_shots_simulation_advance(simulation.get(), 100, &event);) {
        if (event.type == OB_SHOTS_EVENT_POCKET) dropped.push_back(event.ball);
    }
    EXPECT_THAT(dropped, ::testing::ElementsAre(choices[0].ball));
    ob_shots_outcome outcome;
    ASSERT_EQ(ob_shots_simulation_outcome(simulation.get(), &outcome), OB_OK);
    EXPECT_EQ(ob_shots_review(shots.get(), &layout, nullptr, choices.data(), &outcome) &
                  (OB_SHOTS_POT | OB_SHOTS_FOUL),
              OB_SHOTS_POT);
}

}  // namespace
}  // namespace ovenbird::test
