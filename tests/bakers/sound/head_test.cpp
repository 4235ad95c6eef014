// The answers for measured heads come from their raw responses, by the same estimators.
#include <fmt/format.h>

#include "bakers/sound/clip.h"
#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using sound::Mode;
constexpr std::array kModes{Mode::full, Mode::bands};

double level_difference(const Stereo& ears) {
    return decibels(ears[0]) - decibels(ears[1]);
}

/// The deepest frequency in a range.
double notch(const Signal& response, double rate, double low, double high) {
    double deepest = low;
    for (double hertz = low; hertz < high; hertz += 10) {
        if (level_at(response, hertz, rate) < level_at(response, deepest, rate)) deepest = hertz;
    }
    return deepest;
}

TEST(SoundHead, KemarHasItsTimeAndLevelDifferences) {
    const Rig rig(read_head());
    const std::array<std::array<double, 3>, 4> answers{
        {{0, 0, 0}, {30, 275, 8.4}, {60, 606, 13.9}, {90, 698, 11.8}}};
    for (const auto& [azimuth, microseconds, level] : answers) {
        for (const double side : {1, -1}) {
            for (const Mode mode : kModes) {
                SCOPED_TRACE(fmt::format("{}° in mode {}", side * azimuth, int(mode)));
                const Stereo heard = rig.impulse_response(toward(side * azimuth), mode);
                EXPECT_NEAR(time_difference(heard, 48'000), side * microseconds, 20);
                EXPECT_NEAR(level_difference(heard), side * level, mode == Mode::full ? 0.3 : 3);
            }
        }
    }
}

TEST(SoundHead, KemarKeepsItsSpectrum) {
    const sofa::HeadResponses kemar = read_head();
    ASSERT_EQ(kemar.measurements.size(), 710U);
    const Rig rig(kemar);
    EXPECT_LT(rig.spectral_error(kemar, Mode::full, 3), 1.3);
    EXPECT_LT(rig.spectral_error(kemar, Mode::bands, 3), 2.5);
}

TEST(SoundHead, TheRateChangesNeitherGainNorNotchNorDelay) {
    const sofa::HeadResponses kemar = read_head();
    const auto left = std::ranges::min_element(
        kemar.measurements, {}, [](const auto& one) { return length(one.direction - toward(90)); });
    const Signal& measured = left->responses[0];
    for (const std::uint32_t rate : {44'100U, 48'000U, 96'000U}) {
        SCOPED_TRACE(rate);
        const Rig rig(kemar, {.rate = rate});
        const Stereo heard = rig.impulse_response(toward(90), Mode::full);
        // A response's energy is its mean power over all frequencies up to the rate.
        EXPECT_NEAR(decibels(heard[0]) + 10 * std::log10(rate / kemar.rate), decibels(measured), 0.1);
        EXPECT_NEAR(notch(heard[0], rate, 7'000, 9'500) / notch(measured, kemar.rate, 7'000, 9'500), 1, 0.01);
        for (const Mode mode : kModes) {
            const Stereo ears = rig.impulse_response(toward(90), mode);
            EXPECT_NEAR(time_difference(ears, rate), 698, 20);
            EXPECT_GT(level_difference(ears), 9);
        }
    }
}

TEST(SoundHead, TheLeftEarIsRightInOtherPeoplesFiles) {
    OVENBIRD_NEEDS_CORPUS();
    for (const auto& [name, microseconds, level] : {std::tuple("LISTEN_1002_IRC_1002_C_HRIR.sofa", 681, 15.8),
                                                    std::tuple("FHK_HRIR_L2354.sofa", 774, 12.6)}) {
        const sofa::HeadResponses measured = read_head(corpus_folder() / "hrtf" / name);
        for (const std::uint32_t rate : {44'100U, 48'000U, 96'000U}) {
            const Rig rig(measured, {.rate = rate, .grid = 15});
            for (const Mode mode : kModes) {
                SCOPED_TRACE(fmt::format("{} at {} in mode {}", name, rate, int(mode)));
                const Stereo heard = rig.impulse_response(toward(90), mode);
                EXPECT_NEAR(time_difference(heard, rate), microseconds, 20);
                EXPECT_NEAR(level_difference(heard), level, mode == Mode::full ? 0.5 : 4);
                EXPECT_LT(level_difference(rig.impulse_response(toward(-90), mode)), -9);
            }
        }
    }
}

TEST(SoundHead, TheGapBelowKemarIsFilledSmoothlyAndKeepsItsSide) {
    const Rig rig(read_head());
    for (const Mode mode : kModes) {
        Stereo above = rig.impulse_response(toward(90, -40), mode);
        for (int elevation = -45; elevation >= -90; elevation -= 5) {
            const Stereo heard = rig.impulse_response(toward(90, elevation), mode);
            EXPECT_NEAR(decibels(heard[0]), decibels(above[0]), 1.5) << elevation;
            EXPECT_LT(time_difference(heard, 48'000), time_difference(above, 48'000)) << elevation;
            EXPECT_GT(level_difference(heard), -0.05) << elevation;
            above = heard;
        }
        EXPECT_NEAR(time_difference(above, 48'000), 0, 4);
    }
}

TEST(SoundHead, AHeadWithAClosedFormComesBackBetweenItsMeasurementsToo) {
    const Rig rig(plain_head());
    for (const Mode mode : kModes) {
        for (const Vec3 from : {toward(30), toward(-120, 30), toward(47, -14), toward(200, 71)}) {
            const Stereo heard = rig.impulse_response(from, mode);
            EXPECT_NEAR(time_difference(heard, 48'000), -500 * from.x, 25);
            for (const double hertz : {300, 900, 5'000, 12'000}) {
                EXPECT_NEAR(level_at(heard[0], hertz, 48'000), 20 * std::log10(1 - from.x / 2), 0.5);
                EXPECT_NEAR(level_at(heard[1], hertz, 48'000), 20 * std::log10(1 + from.x / 2), 0.5);
            }
        }
    }
}

TEST(SoundHead, OneRingOrOneDirectionIsEnough) {
    sofa::HeadResponses ring = plain_head();
    std::erase_if(ring.measurements, [](const auto& one) { return one.direction.y != 0; });
    const Rig flat(ring);
    EXPECT_NEAR(time_difference(flat.impulse_response(toward(90), Mode::full), 48'000), 500, 5);
    EXPECT_NEAR(time_difference(flat.impulse_response(toward(45), Mode::full), 48'000), 354, 30);
    EXPECT_NEAR(level_difference(flat.impulse_response(toward(0, 90), Mode::full)), 0, 0.1);
    ring.measurements.resize(1);
    EXPECT_NEAR(
        level_at(Rig(ring, {.rate = 8'000}).impulse_response(toward(130, -20), Mode::bands)[1], 1000, 8'000),
        0, 0.1);
}

TEST(SoundHead, AMirroredFileIsReportedAndPutRight) {
    const auto warnings = [](const sofa::HeadResponses& head) {
        Progress progress;
        Diagnostics diagnostics;
        sound::bake_head(head, {.grid = 30}, "head.sofa", progress, diagnostics);
        return codes(diagnostics);
    };
    sofa::HeadResponses head = plain_head();
    EXPECT_THAT(warnings(head), testing::IsEmpty());
    for (sofa::Measurement& measurement : head.measurements) measurement.direction.x *= -1;
    EXPECT_THAT(warnings(head), testing::ElementsAre("sofa.mirrored"));
    EXPECT_NEAR(time_difference(Rig(head).impulse_response(toward(90), Mode::full), 48'000), 500, 5);
}

TEST(SoundClip, ResamplingKeepsGainAndPhaseAndStopsAliases) {
    for (const auto& [from, to] :
         {std::pair(44'100U, 48'000U), std::pair(96'000U, 44'100U), std::pair(22'050U, 96'000U)}) {
        for (const double hertz : {100, 9'000}) {
            const audio::Audio looped = sound::resample({from, 1, tone(hertz, 0.1, from)}, to, true);
            EXPECT_THAT(looped.samples, testing::Pointwise(testing::FloatNear(2e-5F), tone(hertz, 0.1, to)));
        }
    }
    EXPECT_LT(std::ranges::max(sound::resample({96'000, 1, tone(25'000, 0.1, 96'000)}, 48'000, true).samples),
              2e-5F);
}

TEST(SoundClip, OnlyASeamThatClicksIsMended) {
    for (const Signal& seamless : {tone(1000, 0.1, 48'000), noise(4'800, 1)}) {
        audio::Audio clip{48'000, 1, seamless};
        EXPECT_FALSE(sound::mend_seam(clip));
        EXPECT_EQ(clip.samples, seamless);
    }
    audio::Audio cut{48'000, 1, tone(100, 0.1025, 48'000)};
    EXPECT_TRUE(sound::mend_seam(cut));
    EXPECT_NEAR(cut.samples.back(), cut.samples.front(), 0.005);
}

}  // namespace
}  // namespace ovenbird::test
