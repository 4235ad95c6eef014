// The expected values are those in the sources beside the stored assets.
#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

using testing::ElementsAre;

class CNav : public testing::Test {
protected:
    Owned<ob_nav> nav_ = opened(ob_nav_open, ob_nav_close, stored("nav/fixtures/v1.obnav"), OB_ENGINE_UNREAL);
    Owned<ob_nav_overlay> overlay_ = created(ob_nav_overlay_create, ob_nav_overlay_destroy, nav_.get());

    ob_nav_location nearest(ob_vec3 point) const {
        ob_nav_location found{};
        EXPECT_EQ(ob_nav_nearest(nav_.get(), 0, nullptr, point, nullptr, &found), OB_OK);
        return found;
    }
};

TEST_F(CNav, WhatWasPlacedComesInTheEnginesAxesAndUnits) {
    ob_nav_node_info node;
    ASSERT_EQ(ob_nav_node(nav_.get(), ob_nav_find(nav_.get(), OB_NAV_NODES, "start"), &node), OB_OK);
    EXPECT_THAT(node.position, IsAt(-300, 3000, 0));
    EXPECT_THAT(node.facing, IsAt(0, -1, 0));
    EXPECT_EQ(node.radius, 100);
    EXPECT_STREQ(ob_nav_node_tag(nav_.get(), 0, 0), "player");
    ob_nav_property property;
    ASSERT_EQ(ob_nav_node_property(nav_.get(), 0, 1, &property), OB_OK);
    EXPECT_THAT(property, testing::FieldsAre(testing::StrEq("lives"), testing::StrEq(""), 3, OB_NAV_NUMBER));
    ob_nav_profile_info cart;
    ASSERT_EQ(ob_nav_profile(nav_.get(), ob_nav_find(nav_.get(), OB_NAV_PROFILES, "cart"), &cart), OB_OK);
    EXPECT_EQ(cart.radius, 100);
    EXPECT_TRUE(cart.min.x < -300 && cart.max.x > -300 && cart.min.y < 3000 && cart.max.y > 3000);
    ob_nav_link_info link;
    ASSERT_EQ(ob_nav_link(nav_.get(), 0, &link), OB_OK);
    EXPECT_THAT(link.to, IsAt(-300, 5400, 200));
    ob_nav_route_info route;
    ASSERT_EQ(ob_nav_route(nav_.get(), 0, &route), OB_OK);
    EXPECT_EQ(route.stops[0].wait, 2);
    EXPECT_EQ(ob_nav_node(nav_.get(), 3, &node), OB_INVALID_ARGUMENT);
    EXPECT_STREQ(ob_nav_id(nav_.get(), OB_NAV_GATES, 1), "");
}

TEST_F(CNav, APathGoesThroughAGateOnceItOpens) {
    const auto query = created(ob_nav_query_create, ob_nav_query_destroy, nav_.get(), 0U, 0U);
    const ob_nav_location from = nearest({-300, 3000, 150}), to = nearest({-300, 5600, 200});
    const ob_nav_path_options options{overlay_.get()};
    std::array<ob_nav_point, 16> points{};
    ob_nav_path path;
    ASSERT_EQ(ob_nav_query_find_path(query.get(), &from, &to, &options, points.data(), 16, &path), OB_OK);
    EXPECT_EQ(path.status, OB_NAV_PARTIAL);
    ob_nav_hit hit;
    ASSERT_EQ(ob_nav_raycast(nav_.get(), 0, overlay_.get(), &from, to.position, &hit), OB_OK);
    EXPECT_THAT(hit.end.position, IsAt(-300, 4200, 0));
    EXPECT_THAT(hit.normal, IsAt(0, -1, 0));

    ASSERT_EQ(ob_nav_overlay_set_gate_open(overlay_.get(), 0, true), OB_OK);
    ASSERT_EQ(ob_nav_query_find_path(query.get(), &from, &to, &options, points.data(), 16, &path), OB_OK);
    EXPECT_EQ(path.status, OB_NAV_COMPLETE);
    EXPECT_NEAR(path.length, 2600, 0.1);
    EXPECT_THAT(points[path.point_count - 1].at.position, IsAt(-300, 5600, 200));

    points = {};
    EXPECT_EQ(ob_nav_query_find_path(query.get(), &from, &to, &options, points.data(), 1, &path),
              OB_BUFFER_TOO_SMALL);
    EXPECT_GE(path.point_count, 4);
    EXPECT_THAT(points[0].at.position, IsAt(-300, 3000, 0));
    EXPECT_THAT(points[1].at.position, IsAt(0, 0, 0));
}

TEST_F(CNav, DrawingShowsAShutGateInAnotherColour) {
    const auto colour_at_gate = [&] {
        Canvas canvas;
        EXPECT_EQ(ob_nav_draw(nav_.get(), 0, overlay_.get(), 0, &canvas.draw), OB_OK);
        EXPECT_THAT(canvas.labels, ElementsAre("start", "post-guard", "top"));
        for (const ob_shape& shape : canvas.shapes) {
            const float middle = (shape.points[0].y + shape.points[1].y + shape.points[2].y) / 3;
            if (shape.kind == OB_SHAPE_TRIANGLE && middle > 4200 && middle < 4300) return shape.colour;
        }
        return 0U;
    };
    const std::uint32_t shut = colour_at_gate();
    ob_nav_overlay_set_gate_open(overlay_.get(), 0, true);
    const std::uint32_t open = colour_at_gate();
    EXPECT_GT(shut >> 24, shut >> 16 & 0xFF);
    EXPECT_LT(open >> 24, open >> 16 & 0xFF);
}

TEST(CQuest, PlaysSavesAndLoads) {
    const auto quest = opened(ob_quest_open, ob_quest_close, stored("quest/fixtures/v1.obquest"));
    const auto state = created(ob_quest_state_create, ob_quest_state_destroy, quest.get());
    const auto find = [&](ob_quest_list list, const char* id) {
        return ob_quest_find(quest.get(), list, id);
    };
    const auto fire = [&](const char* id) {
        return ob_quest_state_fire(state.get(), find(OB_QUEST_EVENTS, id));
    };
    ob_quest_element_info dig;
    ASSERT_EQ(
        ob_quest_element(quest.get(), find(OB_QUEST_ELEMENTS, "dig"), find(OB_QUEST_LANGUAGES, "DE"), &dig),
        OB_OK);
    EXPECT_STREQ(dig.title, "Graben");
    EXPECT_EQ(dig.kind, OB_QUEST_STEP);
    EXPECT_EQ(fire("pay"), OB_NOT_POSSIBLE);
    EXPECT_EQ(fire("fly"), OB_INVALID_ARGUMENT);
    EXPECT_EQ(fire("dig.begin"), OB_OK);
    EXPECT_EQ(fire("dig.end"), OB_OK);

    size_t size = 0;
    ASSERT_EQ(ob_quest_state_save(state.get(), nullptr, 0, &size), OB_BUFFER_TOO_SMALL);
    std::string save(size, 0);
    ASSERT_EQ(ob_quest_state_save(state.get(), save.data(), save.size(), &size), OB_OK);
    ob_quest_state_restart(state.get());
    EXPECT_EQ(ob_quest_state_load(state.get(), save.data(), size - 1, nullptr), OB_TRUNCATED);
    EXPECT_EQ(ob_quest_state_count(state.get(), find(OB_QUEST_ELEMENTS, "gold")), 0);
    EXPECT_EQ(ob_quest_state_load(state.get(), save.data(), size, nullptr), OB_OK);
    EXPECT_EQ(ob_quest_state_count(state.get(), find(OB_QUEST_ELEMENTS, "gold")), 2);
}

TEST(CRules, AScriptOffersTheRulesWhoseConditionsHold) {
    const auto rules = opened(ob_rules_open, ob_rules_close, stored("rules/fixtures/guard.obrules"));
    const auto learner = created(ob_rules_learner_create, ob_rules_learner_destroy, rules.get());
    const auto script = created(ob_rules_script_create, ob_rules_script_destroy, rules.get());
    const std::array<float, 3> hurt{10, 0, 0};
    ob_random random{7};
    ob_rules_option option{};
    bool fled = false;
    for (int encounter = 0; encounter < 50 && !fled; ++encounter) {
        ASSERT_EQ(ob_rules_learner_draw(learner.get(), 0, &random, script.get()), OB_OK);
        for (uint32_t from = 0; !fled && ob_rules_script_next(script.get(), hurt.data(), 3, from, &option);
             from = option.position + 1)
            fled = option.rule == ob_rules_find(rules.get(), OB_RULES_RULES, "flee");
    }
    ASSERT_TRUE(fled);
    EXPECT_STREQ(ob_rules_id(rules.get(), OB_RULES_ACTIONS, option.action), "move");
    EXPECT_THAT(std::vector(option.arguments, option.arguments + option.argument_count), ElementsAre(0, 4));
    EXPECT_EQ(ob_rules_learner_update(learner.get(), script.get(), 1), OB_OK);

    const auto again = opened(ob_rules_open, ob_rules_close, stored("rules/fixtures/guard.obrules"));
    ASSERT_EQ(ob_rules_learner_reload(learner.get(), again.get(), nullptr), OB_OK);
    EXPECT_EQ(ob_rules_learner_update(learner.get(), script.get(), 1), OB_UNRELATED);
}

TEST(CSound, ASourceOnTheLeftIsLouderThereInEveryEngine) {
    for (const ob_engine engine :
         {OB_ENGINE_GODOT, OB_ENGINE_UNITY, OB_ENGINE_UNREAL, OB_ENGINE_UNITY_GLTF}) {
        const auto sound = opened(ob_sound_open, ob_sound_close, stored("sound/version1.obsound"), engine);
        const ob_axes axes = options_for(engine).axes;
        const uint32_t pass = ob_sound_find(sound.get(), OB_SOUND_SOURCES, "pass");
        ob_sound_motion motion;
        ASSERT_EQ(ob_sound_sample(sound.get(), pass, 0.5, &motion), OB_OK);
        EXPECT_THAT(ob_from_engine(&axes, motion.position), IsAt(-2, 1, -1));
        EXPECT_THAT(ob_from_engine(&axes, motion.velocity), IsAt(4, 0, 0));
        Canvas canvas;
        ASSERT_EQ(ob_sound_draw(sound.get(), pass, 0.5, {}, &canvas.draw), OB_OK);
        EXPECT_THAT(ob_from_engine(&axes, canvas.shapes.front().points[0]), IsAt(-4, 1, -1));
        EXPECT_THAT(ob_from_engine(&axes, canvas.shapes.back().points[0]), IsAt(-2, 1, -1));

        const auto mixer = created(ob_sound_mixer_create, ob_sound_mixer_destroy, sound.get(), 1U);
        ob_sound_scene_info scene;
        ASSERT_EQ(ob_sound_scene(sound.get(), &scene), OB_OK);
        ob_sound_mixer_set_listener(mixer.get(), &scene.listener);
        ASSERT_EQ(ob_sound_mixer_play(mixer.get(), sound.get(), pass, nullptr, nullptr), OB_OK);
        EXPECT_EQ(ob_sound_mixer_play(mixer.get(), sound.get(), pass, nullptr, nullptr), OB_NOT_POSSIBLE);
        std::vector<float> stereo(4000);
        ASSERT_EQ(ob_sound_mixer_render(mixer.get(), stereo.data(), stereo.size() / 2), OB_OK);
        std::array<double, 2> energy{};
        for (size_t index = 0; index < stereo.size(); ++index)
            energy[index % 2] += stereo[index] * stereo[index];
        EXPECT_GT(energy[0], 1.5 * energy[1]);
    }
}

}  // namespace
}  // namespace ovenbird::test
