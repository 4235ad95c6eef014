#include <ovenbird/axes.h>

#include "tests/runtime/c/support.h"

namespace ovenbird::test {
namespace {

/// Counts blocks, checks how they come back, and runs dry on request.
struct Heap {
    std::map<void*, std::pair<size_t, size_t>> blocks;
    int allowed = INT_MAX;

    ob_options options() {
        const auto allocate = [](void* user, size_t size, size_t alignment) -> void* {
            auto& heap = *static_cast<Heap*>(user);
            if (heap.allowed-- <= 0) return nullptr;
            void* block = ::operator new(size, std::align_val_t{alignment});
            heap.blocks[block] = {size, alignment};
            return block;
        };
        const auto release = [](void* user, void* block, size_t size, size_t alignment) {
            auto& heap = *static_cast<Heap*>(user);
            EXPECT_EQ(heap.blocks.at(block), std::pair(size, alignment));
            heap.blocks.erase(block);
            ::operator delete(block, std::align_val_t{alignment});
        };
        return {.allocator = {allocate, release, this}, .copy_bytes = true};
    }
};

/// Opens every kind and makes every object, then ends each asset before what was made from it.
std::vector<ob_status> use_everything(const ob_options& options) {
    static const std::string kNav = stored("nav/fixtures/v1.obnav"),
                             kQuest = stored("quest/fixtures/v1.obquest"),
                             kRules = stored("rules/fixtures/guard.obrules"),
                             kSound = stored("sound/version1.obsound");
    ob_nav* nav = nullptr;
    ob_nav_overlay* overlay = nullptr;
    ob_nav_query* query = nullptr;
    ob_quest* quest = nullptr;
    ob_quest_state* state = nullptr;
    ob_rules* rules = nullptr;
    ob_rules_learner* learner = nullptr;
    ob_rules_script* script = nullptr;
    ob_sound* sound = nullptr;
    ob_sound* other = nullptr;
    ob_sound_mixer* mixer = nullptr;
    const std::vector statuses{ob_nav_open(kNav.data(), kNav.size(), &options, &nav),
                               ob_nav_overlay_create(nav, &overlay),
                               ob_nav_overlay_reload(overlay, nav),
                               ob_nav_query_create(nav, 0, 0, &query),
                               ob_quest_open(kQuest.data(), kQuest.size(), &options, &quest),
                               ob_quest_state_create(quest, &state),
                               ob_quest_state_reload(state, quest, nullptr),
                               ob_rules_open(kRules.data(), kRules.size(), &options, &rules),
                               ob_rules_learner_create(rules, &learner),
                               ob_rules_learner_reload(learner, rules, nullptr),
                               ob_rules_script_create(rules, &script),
                               ob_sound_open(kSound.data(), kSound.size(), &options, &sound),
                               ob_sound_open(kSound.data(), kSound.size(), &options, &other),
                               ob_sound_mixer_create(sound, 2, &mixer),
                               ob_sound_mixer_play(mixer, other, 0, nullptr, nullptr)};
    ob_nav_close(nav);
    ob_quest_close(quest);
    ob_rules_close(rules);
    ob_sound_close(sound);
    ob_sound_close(other);

    ob_random random{1};
    std::array<float, 512> stereo{};
    ob_nav_overlay_set_gate_open(overlay, 0, true);
    ob_quest_state_fire(state, 0);
    ob_rules_learner_draw(learner, 0, &random, script);
    ob_sound_mixer_render(mixer, stereo.data(), stereo.size() / 2);

    ob_nav_overlay_destroy(overlay);
    ob_nav_query_destroy(query);
    ob_quest_state_destroy(state);
    ob_rules_learner_destroy(learner);
    ob_rules_script_destroy(script);
    ob_sound_mixer_destroy(mixer);
    return statuses;
}

TEST(CApi, WhicheverAllocationFailsItSaysSoAndLeaksNothing) {
    Heap plenty;
    EXPECT_THAT(use_everything(plenty.options()), testing::Each(OB_OK));
    EXPECT_THAT(plenty.blocks, testing::IsEmpty());
    const int needed = INT_MAX - plenty.allowed;
    ASSERT_GT(needed, 15);
    for (int allowed = 0; allowed < needed; ++allowed) {
        Heap heap{.allowed = allowed};
        EXPECT_THAT(use_everything(heap.options()), testing::Contains(OB_OUT_OF_MEMORY)) << allowed;
        EXPECT_THAT(heap.blocks, testing::IsEmpty()) << allowed;
    }
}

TEST(CApi, OpeningSaysWhatIsWrong) {
    std::string bytes = stored("quest/fixtures/v1.obquest");
    const auto open = [](std::string_view file, const ob_options& options = {}) {
        ob_quest* quest = nullptr;
        const ob_status status = ob_quest_open(file.data(), file.size(), &options, &quest);
        EXPECT_EQ(quest == nullptr, status != OB_OK);
        ob_quest_close(quest);
        return status;
    };
    EXPECT_EQ(open(bytes), OB_OK);
    EXPECT_EQ(open({}), OB_NOT_AN_ASSET);
    EXPECT_EQ(open(bytes.substr(0, 64)), OB_TRUNCATED);
    EXPECT_EQ(open(stored("sound/version1.obsound")), OB_WRONG_KIND);
    const std::string shifted = " " + bytes;
    EXPECT_EQ(open(std::string_view(shifted).substr(1)), OB_MISALIGNED);
    EXPECT_EQ(open(std::string_view(shifted).substr(1), {.copy_bytes = true}), OB_OK);
    EXPECT_EQ(open(bytes, {.axes = {{1, 0, 0}, {1, 0, 0}, {0, 0, 1}, 1}}), OB_INVALID_ARGUMENT);
    EXPECT_EQ(open(bytes, {.axes = {.units_per_metre = -1}}), OB_INVALID_ARGUMENT);
    EXPECT_EQ(open(bytes, {.allocator = {Heap().options().allocator.allocate}}), OB_INVALID_ARGUMENT);
    bytes.back() ^= 1;
    EXPECT_EQ(open(bytes), OB_BAD_CHECKSUM);
    EXPECT_STREQ(ob_describe(OB_TRUNCATED), "the file is cut short");
    EXPECT_STREQ(ob_describe(256), "unknown status");
}

TEST(CApi, PresetsMapRightUpAndForward) {
    // 1 m right, 2 m up and 3 m ahead.
    const auto in = [](ob_engine engine) {
        const ob_axes axes = options_for(engine).axes;
        const ob_vec3 there = ob_to_engine(&axes, {1, 2, -3});
        EXPECT_THAT(ob_from_engine(&axes, there), IsAt(1, 2, -3));
        return there;
    };
    EXPECT_THAT(in(OB_ENGINE_GODOT), IsAt(1, 2, -3));
    EXPECT_THAT(in(OB_ENGINE_UNITY), IsAt(1, 2, 3));
    EXPECT_THAT(in(OB_ENGINE_UNREAL), IsAt(300, 100, 200));
    EXPECT_THAT(in(OB_ENGINE_UNITY_GLTF), IsAt(-1, 2, -3));
    EXPECT_THAT(in(OB_ENGINE_UNREAL_GLTF), IsAt(100, -300, 200));
    static_assert(!kGodotAxes.left_handed() && kUnityAxes.left_handed() && kUnrealAxes.left_handed() &&
                  kUnityGltfAxes.left_handed() && kUnrealGltfAxes.left_handed());
    ob_axes axes;
    EXPECT_EQ(ob_axes_of(-1, &axes), OB_INVALID_ARGUMENT);
    EXPECT_EQ(ob_axes_of(5, &axes), OB_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace ovenbird::test
