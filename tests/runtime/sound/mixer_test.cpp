#include "runtime/src/sound/mixer.h"

#include <ovenbird/random.h>

#include <cstdlib>
#include <thread>

#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace {
thread_local std::size_t news = 0;
}

// Counts what bypasses the mixer's allocator.
void* operator new(std::size_t size) {
    ++news;
    if (void* block = std::malloc(size + 1)) return block;
    throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    ++news;
    return std::malloc(size + 1);
}
void operator delete(void* block) noexcept {
    std::free(block);
}
void operator delete(void* block, std::size_t) noexcept {
    std::free(block);
}

namespace ovenbird::test {
namespace {

using sound::Falloff;
using sound::Mixer;
using sound::Mode;
using sound::Voice;

class SoundMixer : public testing::Test {
protected:
    /// Moving, jumping and still sources in both modes.
    void play_busy_scene(Mixer& mixer) {
        for (const Mode mode : {Mode::full, Mode::bands}) {
            sound::Source source = rig.source(
                {.repeat = sound::Repeat::loop, .keys = {{0, toward(90)}, {0.07, toward(-60, 40)}}}, clip,
                mode);
            source.doppler = mode == Mode::full;
            mixer.play(source);
            mixer.play({.clip = clip, .mode = mode}, {.position = toward(10, 10, 2)});
        }
    }

    static Stereo hear(Mixer& mixer, std::size_t frames) {
        Signal out(2 * frames);
        mixer.render(out);
        return split(out);
    }

    Rig rig{plain_head(), {.grid = 30}};
    Signal clip = noise(9'600, 1);
    Signal steady = tone(1000, 0.1, 48'000);
};

TEST(SoundKernels, EveryWidthMatchesAPlainConvolution) {
    const Signal input = noise(300, 1);
    const Signal old_taps = noise(45, 2);
    const Signal new_taps = noise(45, 3);
    const auto convolved = [&](const Signal& taps, std::size_t frame) {
        double sum = 0;
        for (std::size_t tap = 0; tap < taps.size(); ++tap)
            sum += double{taps[tap]} * input[99 + frame - tap];
        return sum;
    };
    for (const sound::Kernels& kernels : sound::available_kernels()) {
        Signal one(sound::kStep, 1);
        Signal two(sound::kStep, 1);
        kernels.filter(&input[99], old_taps.data(), 45, std::array{sound::Send{one.data(), 2, 5}});
        kernels.cross_fade(&input[99], old_taps.data(), new_taps.data(), 45,
                           std::array{sound::Send{two.data(), 2, 5}});
        for (std::size_t frame = 0; frame < sound::kStep; ++frame) {
            const double share = double(frame + 1) / sound::kStep;
            ASSERT_NEAR(one[frame], 1 + (2 + 3 * share) * convolved(old_taps, frame), 1e-6);
            ASSERT_NEAR(
                two[frame],
                1 + 2 * (1 - share) * convolved(old_taps, frame) + 5 * share * convolved(new_taps, frame),
                1e-6);
        }
    }
}

TEST_F(SoundMixer, NeitherTheBlockSizeNorTheVectorWidthChangesABit) {
    const auto render = [&](std::size_t block, const sound::Kernels& kernels) {
        Mixer mixer = rig.mixer();
        sound::MixerAccess::use(mixer, kernels);
        play_busy_scene(mixer);
        Signal out(24'000);
        mixer.render({});
        for (std::size_t at = 0; at < out.size(); at += 2 * block)
            mixer.render(std::span(out).subspan(at, std::min(2 * block, out.size() - at)));
        return out;
    };
    const Signal whole = render(12'000, sound::available_kernels()[0]);
    EXPECT_GT(decibels(whole), 10);
    for (const sound::Kernels& kernels : sound::available_kernels()) {
        for (const std::size_t block : {1, 63, 128, 441, 4096})
            EXPECT_TRUE(render(block, kernels) == whole) << block << " " << kernels.lanes;
    }
}

TEST_F(SoundMixer, AllocatesOnlyWhenCreatedAndSurvivesARefusal) {
    struct Ledger {
        int allowed;
        int made = 0;
        int held = 0;
    };
    const auto counted = [](Ledger& ledger) {
        return Allocator{[](void* user, std::size_t size, std::size_t alignment) -> void* {
                             auto& own = *static_cast<Ledger*>(user);
                             if (own.made++ >= own.allowed) return nullptr;
                             ++own.held;
                             return default_allocator().allocate(nullptr, size, alignment);
                         },
                         [](void* user, void* block, std::size_t size, std::size_t alignment) {
                             --static_cast<Ledger*>(user)->held;
                             default_allocator().release(nullptr, block, size, alignment);
                         },
                         &ledger};
    };
    Ledger ample{100};
    {
        Mixer mixer = *Mixer::create(rig.head(), {8}, counted(ample));
        const int made = ample.made;
        play_busy_scene(mixer);
        Signal out(9'600);
        const std::size_t news_before = news;
        const Voice voice = mixer.play({.clip = clip});
        mixer.render(out);
        mixer.move(voice, {9, 0, 0});
        mixer.set_gain(voice, 2);
        mixer.set_listener({{1, 0, 0}});
        mixer.stop(voice);
        mixer.render(out);
        EXPECT_EQ(news, news_before);
        EXPECT_EQ(ample.made, made);
    }
    EXPECT_EQ(ample.held, 0);
    for (int allowed = 0; allowed < ample.made; ++allowed) {
        Ledger scarce{allowed};
        EXPECT_EQ(Mixer::create(rig.head(), {}, counted(scarce)).status(), Status::out_of_memory);
        EXPECT_EQ(scarce.held, 0);
    }
    EXPECT_EQ(Mixer::create(rig.head(), {0}).status(), Status::invalid_argument);
    EXPECT_EQ(Mixer::create(rig.head(), {1, 0}).status(), Status::invalid_argument);
}

TEST_F(SoundMixer, VoicesEndAndAStaleHandleTouchesNothing) {
    Mixer mixer = rig.mixer(1);
    const Voice first = mixer.play({.clip = steady});
    EXPECT_EQ(mixer.play({.clip = steady}), Voice::none);
    hear(mixer, steady.size());
    EXPECT_TRUE(mixer.playing(first));
    hear(mixer, 2'000);
    EXPECT_FALSE(mixer.playing(first));
    EXPECT_THAT(hear(mixer, 200)[0], testing::Each(0.0F));

    const Voice second = mixer.play({.clip = steady, .loop_clip = true});
    mixer.stop(first);
    mixer.stop(Voice::none);
    const double before = decibels(std::span<const float>(hear(mixer, 19'200)[0]).last(4'800));
    mixer.set_gain(second, 0.5F);
    EXPECT_NEAR(decibels(std::span<const float>(hear(mixer, 19'200)[0]).last(4'800)), before - 6.02, 0.01);
    mixer.stop(second);
    const Signal fading = hear(mixer, 2'000)[0];
    EXPECT_FALSE(mixer.playing(second));
    for (std::size_t at = 1; at < fading.size(); ++at)
        ASSERT_LT(std::abs(fading[at] - fading[at - 1]), 0.017F);
}

TEST_F(SoundMixer, AClipStartsOnItsSampleAndCanBeJoinedMidway) {
    const sound::Source source = rig.source({.keys = {{0, toward(90)}, {0.2, toward(0)}}}, clip, Mode::full);
    const Signal whole = rig.play(source, 0.2)[0];
    Mixer mixer = rig.mixer();
    mixer.play(source, {.time = 2'560 / 48'000.0});
    const Signal joined = hear(mixer, 4'000)[0];
    EXPECT_THAT(std::vector(joined.begin() + 2'000, joined.end()),
                testing::Pointwise(testing::FloatNear(1e-5F),
                                   std::vector(whole.begin() + 4'560, whole.begin() + 6'560)));

    Signal late = rig.play({.clip = clip, .clip_start = 0.01}, 0.06)[0];
    late.erase(late.begin(), late.begin() + 480);
    EXPECT_THAT(late, testing::Pointwise(testing::FloatNear(1e-6F), rig.play({.clip = clip}, 0.05)[0]));
}

TEST_F(SoundMixer, DistanceFollowsItsCurve) {
    const auto level = [&](Falloff falloff, double metres) {
        Mixer mixer = rig.mixer();
        mixer.play({.clip = steady, .falloff = falloff}, {.position = toward(0, 0, metres)});
        return decibels(hear(mixer, 4'800)[0]);
    };
    const double near = level({}, 1);
    EXPECT_NEAR(level({}, 0.5), near, 0.01);
    EXPECT_NEAR(level({}, 10), near - 20, 0.01);
    EXPECT_NEAR(level({Falloff::Curve::inverse_square, 2}, 20), near - 40, 0.01);
    EXPECT_NEAR(level({Falloff::Curve::linear, 1, 11}, 10), near - 20, 0.01);
    EXPECT_NEAR(level({Falloff::Curve::none}, 5'000), near, 0.01);
    EXPECT_LT(level({Falloff::Curve::inverse, 1, 50}, 50), -200);
    EXPECT_LT(Falloff({Falloff::Curve::inverse, 1, 50}).gain(49.99F), 1e-4F);
}

TEST_F(SoundMixer, TheListenerCarriesOnlyTheSourcesThatAreRelativeToThem) {
    const auto lean = [&](sound::Space space, Vec3 at, const sound::Listener& listener) {
        Mixer mixer = rig.mixer();
        mixer.set_listener(listener);
        mixer.play({.space = space, .clip = steady}, {.position = at});
        const Stereo heard = hear(mixer, 6'000);
        return decibels(heard[0]) - decibels(heard[1]);
    };
    const double hard_left = 20 * std::log10(3.0);
    const sound::Listener facing_east{.position = {10, 0, 0}, .forward = {2, 0, 0}};
    EXPECT_NEAR(lean(sound::Space::world, {10, 0, -2}, facing_east), hard_left, 0.1);
    EXPECT_NEAR(lean(sound::Space::world, {12, 0, 0}, facing_east), 0, 0.1);
    EXPECT_NEAR(lean(sound::Space::listener, {2, 0, 0}, facing_east), -hard_left, 0.1);
    EXPECT_NEAR(lean(sound::Space::world, {0, 2, 0}, {.up = {1, 0, 0}}), hard_left, 0.1);
}

TEST_F(SoundMixer, WildNumbersNeverReachTheOutput) {
    const std::array<float, 8> wild{NAN, INFINITY, -3e38F, 1e18F, 1e-40F, 0, 1, -400};
    Random random(5);
    const auto any = [&] { return wild[random.below(wild.size())]; };
    const auto anywhere = [&] { return Vec3{any(), any(), any()}; };
    Mixer mixer = rig.mixer(8);
    double loudest = -300;
    for (int round = 0; round < 2'000; ++round) {
        const Voice voice = mixer.play({.clip = std::span(clip).first(random.below(300)),
                                        .clip_start = random.below(9) == 0 ? -any() : 0,
                                        .falloff = {Falloff::Curve(random.below(4)), any(), any()},
                                        .doppler = round % 2 == 0,
                                        .mode = Mode(random.below(2))},
                                       {.position = anywhere(), .velocity = anywhere()});
        mixer.set_listener({anywhere(), anywhere(), anywhere(), anywhere()});
        loudest = std::max(loudest, decibels(hear(mixer, 64)[0]));
        mixer.move(voice, anywhere(), anywhere());
        mixer.set_gain(voice, NAN);
        ASSERT_LT(decibels(hear(mixer, 128)[1]), 40) << round;
        mixer.stop(voice);
    }
    EXPECT_GT(loudest, -20);
}

TEST_F(SoundMixer, TheGameSteersWhileAnotherThreadRenders) {
    Mixer mixer = rig.mixer(4);
    std::atomic<bool> done = false;
    double loudest = -300;
    std::thread audio([&] {
        while (!done) {
            loudest = std::max(loudest, decibels(hear(mixer, 100)[0]));
            std::this_thread::yield();
        }
    });
    for (int round = 0; round < 30; ++round) {
        // Each clip dies as soon as its voice has ended, which a sanitizer would catch if it were too soon.
        const Signal own = noise(500, 2);
        const Voice voice = mixer.play({.clip = own});
        EXPECT_NE(voice, Voice::none);
        for (int step = 0; mixer.playing(voice); ++step) {
            mixer.move(voice, toward(step));
            mixer.set_listener({.forward = toward(-step)});
            if (step == 3 && round % 2 == 0) mixer.stop(voice);
            std::this_thread::yield();
        }
    }
    done = true;
    audio.join();
    EXPECT_GT(loudest, -20);
    EXPECT_LT(loudest, 10);
}

}  // namespace
}  // namespace ovenbird::test
