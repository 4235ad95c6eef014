// Measures sound for tests and benchmarks, in double precision and with none of the baker's own mathematics.
#pragma once

#include <ovenbird/sound_mixer.h>

#include <functional>

#include "bakers/sound/assemble.h"

namespace ovenbird::test {

using Signal = std::vector<float>;
using Stereo = std::array<Signal, 2>;

Signal tone(double hertz, double seconds, double rate, float level = 0.25F);
Signal noise(std::size_t frames, std::uint64_t seed);
Stereo split(std::span<const float> interleaved);

/// Azimuth is anticlockwise from the front, so 90° is on the left.
Vec3 toward(double azimuth, double elevation = 0, double distance = 1);

double decibels(std::span<const float> signal);  ///< Of its energy.
double level_at(std::span<const float> signal, double hertz, double rate);

/// The mean power of a response, in decibels, in each of the 20 third octaves from 200 Hz to 16 kHz.
std::vector<double> third_octaves(std::span<const float> response, double rate);

/// By how many microseconds the left ear leads: the peak of the correlation below 1.5 kHz.
double time_difference(const Stereo& ears, double rate);

/// The energy outside 850 to 1150 Hz against the whole, in decibels. The first and last 0.1 s are left out.
struct OffTone {
    double mean;
    double worst;  ///< In any 10 ms.
};
OffTone off_tone(std::span<const float> signal, double rate);

/// The frequency of each cycle of a tone, from its zero crossings, with the time at which the cycle ends.
std::vector<std::pair<double, double>> pitches(std::span<const float> signal, double rate);

/// Throws when the file cannot be read. By default the KEMAR set.
sofa::HeadResponses read_head(const std::filesystem::path& file = sofa::kemar_file());

/// A head that is quick to bake, with a closed form: from a direction whose share to the left is s, the left
/// ear has a gain of 1 + s / 2 and leads by 500 s microseconds, and the right has 1 - s / 2.
sofa::HeadResponses plain_head();

/// An asset in memory, and ways to hear through its head.
class Rig {
public:
    explicit Rig(const sofa::HeadResponses& measured, const sound::HeadOptions& options = {});

    const sound::Head& head() const { return *head_; }
    std::uint32_t rate() const { return head_->sample_rate(); }
    sound::Mixer mixer(std::uint32_t voices = 4) const;

    /// Bakes the keys into a path that lasts as long as the rig. It does not fade with distance.
    sound::Source source(const source::SoundSource& keys, std::span<const float> clip, sound::Mode mode);
    /// A straight key every millisecond.
    sound::Source source(const std::function<Vec3(double)>& path, double seconds, std::span<const float> clip,
                         sound::Mode mode);

    Stereo play(const sound::Source& source, double seconds, std::size_t block = 256) const;
    Stereo impulse_response(Vec3 from, sound::Mode mode) const;

    /// The RMS over the third octaves of the error against each measured response, averaged over all of them.
    double spectral_error(const sofa::HeadResponses& measured, sound::Mode mode,
                          std::size_t stride = 1) const;

private:
    std::vector<Bytes> assets_;
    std::optional<sound::Head> head_;
};

}  // namespace ovenbird::test
