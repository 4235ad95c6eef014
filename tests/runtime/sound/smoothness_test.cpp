// A 1 kHz tone shows any click or buzz as energy away from 1 kHz. All of it is heard through KEMAR.
#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using sound::Mode;
using Segment = source::SoundKey::Segment;

constexpr double kRate = 48'000;
/// A cut from one place to another reads about -10 dB in its 10 ms.
constexpr double kClick = -45;

class SoundSmoothness : public testing::TestWithParam<Mode> {
protected:
    Stereo play(const std::function<Vec3(double)>& path, double seconds, bool doppler = false) {
        sound::Source source = rig.source(path, seconds, clip, GetParam());
        source.doppler = doppler;
        return rig.play(source, seconds);
    }

    /// Calls `steer` with the time before each block.
    Stereo drive(sound::Mixer& mixer, double seconds, std::size_t block,
                 const std::function<void(double)>& steer) {
        Signal out(static_cast<std::size_t>(seconds * kRate) / block * block * 2);
        for (std::size_t at = 0; at < out.size(); at += 2 * block) {
            steer(double(at) / 2 / kRate);
            mixer.render(std::span(out).subspan(at, 2 * block));
        }
        return split(out);
    }

    static double worst(const Stereo& ears) {
        return std::max(off_tone(ears[0], kRate).worst, off_tone(ears[1], kRate).worst);
    }

    static double lean(const Stereo& ears, double from, double to) {
        const auto part = [&](const Signal& ear) {
            return std::span(ear).subspan(std::size_t(from * kRate), std::size_t((to - from) * kRate));
        };
        return decibels(part(ears[0])) - decibels(part(ears[1]));
    }

    Rig rig{read_head()};
    Signal clip = tone(1000, 3, kRate);
};

TEST_P(SoundSmoothness, AnOrbitStaysOnItsToneWhoeverMoves) {
    EXPECT_LT(off_tone(play([](double time) { return toward(180 * time); }, 2.2)[0], kRate).mean, -60);
    for (const std::size_t block : {64, 1024}) {
        sound::Mixer mixer = rig.mixer();
        const sound::Voice voice = mixer.play({.clip = clip, .mode = GetParam()}, {.position = toward(0)});
        const Stereo moved =
            drive(mixer, 2.2, block, [&](double time) { mixer.move(voice, toward(180 * time)); });
        EXPECT_LT(off_tone(moved[0], kRate).mean, -60) << block;
        EXPECT_GT(lean(moved, 0.4, 0.6), 3);
    }
    sound::Mixer mixer = rig.mixer();
    mixer.play({.clip = clip, .mode = GetParam()}, {.position = toward(0)});
    const Stereo turned =
        drive(mixer, 2.2, 800, [&](double time) { mixer.set_listener({.forward = toward(180 * time)}); });
    EXPECT_LT(off_tone(turned[0], kRate).mean, -60);
    EXPECT_LT(lean(turned, 0.4, 0.6), -3);
}

TEST_P(SoundSmoothness, NothingClicksThroughTheHeadOrOverThePoles) {
    const Stereo centre = play([](double) { return Vec3(); }, 0.3);
    EXPECT_EQ(centre[0], centre[1]);
    EXPECT_GT(decibels(centre[0]), 0);

    const Stereo through = play([](double time) { return Vec3{float(2 * time - 1), 0, 0}; }, 1);
    EXPECT_LT(worst(through), kClick);
    EXPECT_GT(lean(through, 0.1, 0.3), 3);
    EXPECT_NEAR(lean(through, 0.495, 0.509), 0, 0.2);
    EXPECT_LT(lean(through, 0.7, 0.9), -3);

    for (const double azimuth : {0, 90}) {
        EXPECT_LT(worst(play([&](double time) { return toward(azimuth, 180 * time); }, 2.2)), kClick)
            << azimuth;
    }
    for (const double pole : {-90, 90}) {
        const Stereo still = play([&](double) { return toward(0, pole); }, 0.3);
        const Stereo spun = play([&](double time) { return toward(2000 * time, pole); }, 0.3);
        EXPECT_THAT(spun[0], testing::Pointwise(testing::FloatNear(1e-5F), still[0]));
    }
}

TEST_P(SoundSmoothness, NothingClicksAtTheSeamOfALoop) {
    const std::vector<source::SoundKey> open{{0, toward(90)}, {0.25, toward(0)}, {0.5, toward(-90)}};
    std::vector<source::SoundKey> closed = open;
    closed.insert(closed.end(), {{0.75, toward(180)}, {1, toward(90)}});
    for (const auto& [keys, repeat] :
         {std::pair(open, sound::Repeat::loop), std::pair(closed, sound::Repeat::loop),
          std::pair(open, sound::Repeat::back_and_forth)}) {
        sound::Source source =
            rig.source({.repeat = repeat, .keys = keys}, std::span(clip).first(4800), GetParam());
        source.loop_clip = true;
        const Stereo heard = rig.play(source, 1.3);
        EXPECT_LT(worst(heard), kClick) << keys.size();
        EXPECT_GT(lean(heard, 1.05, 1.1), 3);
    }
}

TEST_P(SoundSmoothness, ATeleportFadesAcrossWithNoSpikeAndNoSweep) {
    const Vec3 from{-2, 0, 0};
    const Vec3 to{98, 0, 0};
    const auto check = [&](const Stereo& heard, const char* how) {
        SCOPED_TRACE(how);
        EXPECT_LT(worst(heard), kClick);
        EXPECT_GT(lean(heard, 0.2, 0.29), 3);
        EXPECT_LT(lean(heard, 0.37, 0.45), -3);
        const float settled = std::ranges::max(std::span(heard[0]).subspan(4800, 4800));
        EXPECT_LT(std::ranges::max(std::span(heard[0]).subspan(9600)), settled * 1.01F);
    };
    for (const Segment segment : {Segment::jump, Segment::straight}) {
        sound::Source source =
            rig.source({.keys = {{0, from}, {0.3, from, segment}, {0.305, to}}}, clip, GetParam());
        source.doppler = true;
        check(rig.play(source, 0.6), "on a path");
    }
    for (const bool listener : {false, true}) {
        sound::Mixer mixer = rig.mixer();
        const sound::Voice voice = mixer.play(
            {.clip = clip, .falloff = {sound::Falloff::Curve::none}, .doppler = true, .mode = GetParam()},
            {.position = from});
        check(drive(mixer, 0.6, 256,
                    [&](double time) {
                        if (time >= 0.3) listener ? mixer.set_listener({from - to}) : mixer.move(voice, to);
                    }),
              listener ? "by the listener" : "by the game");
    }
    sound::Mixer mixer = rig.mixer();
    mixer.play({.clip = clip, .mode = GetParam()}, {.position = from});
    check(drive(mixer, 0.6, 256,
                [&](double time) { mixer.set_listener({.forward = toward(time < 0.3 ? 0 : 180)}); }),
          "by turning round");
}

TEST_P(SoundSmoothness, DopplerGlidesAsTheFormulaSays) {
    const auto expect_glide = [](const Stereo& heard, const std::function<double(double)>& formula) {
        double before = 0;
        for (const auto& [time, hertz] : pitches(heard[0], kRate)) {
            if (time < 0.05) continue;
            // The turning head shifts the phase too, by a few hertz at the closest point.
            ASSERT_NEAR(hertz, formula(time - 0.003), std::abs(time - 1) < 0.4 ? 5 : 1) << time;
            if (before != 0) {
                ASSERT_NEAR(hertz, before, 1.5) << time;
            }
            before = hertz;
        }
        EXPECT_NE(before, 0);
    };
    const auto place = [](double time) { return Vec3{float(30 * (time - 1)), 0, -5}; };
    const auto receding = [&](double time) { return 30 * place(time).x / length(place(time)); };
    const auto passing = [&](double time) { return 1000 * 343 / (343 + receding(time)); };
    expect_glide(rig.play(
                     [&] {
                         sound::Source source =
                             rig.source({.keys = {{0, place(0)}, {3, place(3)}}}, clip, GetParam());
                         source.doppler = true;
                         return source;
                     }(),
                     2),
                 passing);

    // A game that reports 60 times a second must not be heard in steps.
    const sound::Source free{.clip = clip, .doppler = true, .mode = GetParam()};
    sound::Mixer mixer = rig.mixer();
    const sound::Voice voice = mixer.play(free, {.position = place(0), .velocity = {30, 0, 0}});
    expect_glide(drive(mixer, 2, 800, [&](double time) { mixer.move(voice, place(time), {30, 0, 0}); }),
                 passing);
    mixer = rig.mixer();
    mixer.play(free);
    expect_glide(
        drive(mixer, 2, 800, [&](double time) { mixer.set_listener({place(time) * -1, {-30, 0, 0}}); }),
        [&](double time) { return 1000 * (343 - receding(time)) / 343; });
}

TEST_P(SoundSmoothness, DopplerHasItsEndsAndLeavesACircleAlone) {
    const auto mean_pitch = [](const Stereo& heard, double from, double to) {
        std::vector<double> times;
        for (const auto& [time, hertz] : pitches(heard[0], kRate)) {
            if (time > from && time < to) times.push_back(time);
        }
        return double(times.size() - 1) / (times.back() - times.front());
    };
    const auto pass = [](double time) { return Vec3{float(30 * (time - 1)), 0, -0.5F}; };
    const Stereo heard = play(pass, 2, true);
    EXPECT_NEAR(mean_pitch(heard, 0.1, 0.4), 1095.8, 0.1);
    EXPECT_LT(off_tone(std::span(heard[0]).first(24'000), kRate).mean, -65);
    EXPECT_NEAR(mean_pitch(heard, 1.6, 1.9), 919.6, 0.1);
    EXPECT_NEAR(mean_pitch(play(pass, 0.5, false), 0.1, 0.4), 1000, 0.1);
    EXPECT_NEAR(mean_pitch(play([](double time) { return toward(180 * time, 0, 10); }, 2.2, true), 0.1, 2.1),
                1000, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Modes, SoundSmoothness, testing::Values(Mode::full, Mode::bands),
                         [](const auto& mode) { return std::string(source::kSoundModeNames[mode.index]); });

}  // namespace
}  // namespace ovenbird::test
