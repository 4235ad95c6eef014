#include "tests/support/acoustics.h"

#include <ovenbird/random.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <numbers>
#include <stdexcept>

namespace ovenbird::test {
namespace {

constexpr double kPi = std::numbers::pi;
using Bins = std::vector<std::complex<double>>;

void transform(Bins& bins) {
    const std::size_t size = bins.size();
    for (std::size_t index = 1, reversed = 0; index < size; ++index) {
        std::size_t bit = size / 2;
        for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
        reversed |= bit;
        if (index < reversed) std::swap(bins[index], bins[reversed]);
    }
    for (std::size_t half = 1; half < size; half *= 2) {
        const std::complex<double> step = std::polar(1.0, -kPi / double(half));
        std::complex<double> turn = 1;
        for (std::size_t offset = 0; offset < half; ++offset, turn *= step) {
            for (std::size_t at = offset; at < size; at += 2 * half) {
                const std::complex<double> odd = bins[at + half] * turn;
                bins[at + half] = bins[at] - odd;
                bins[at] += odd;
            }
        }
    }
}

Bins spectrum(std::span<const float> signal) {
    Bins bins(std::bit_ceil(std::max<std::size_t>(signal.size(), 4096)));
    std::ranges::copy(signal, bins.begin());
    transform(bins);
    return bins;
}

}  // namespace

Signal tone(double hertz, double seconds, double rate, float level) {
    Signal signal(static_cast<std::size_t>(std::llround(seconds * rate)));
    for (std::size_t at = 0; at < signal.size(); ++at)
        signal[at] = level * float(std::sin(2 * kPi * hertz * double(at) / rate));
    return signal;
}

Signal noise(std::size_t frames, std::uint64_t seed) {
    Random random(seed);
    Signal signal(frames);
    for (float& sample : signal) sample = random.uniform(-0.1F, 0.1F);
    return signal;
}

Stereo split(std::span<const float> interleaved) {
    Stereo ears;
    for (std::size_t at = 0; at < interleaved.size(); ++at) ears[at % 2].push_back(interleaved[at]);
    return ears;
}

Vec3 toward(double azimuth, double elevation, double distance) {
    const double around = azimuth * kPi / 180;
    const double across = std::cos(elevation * kPi / 180) * distance;
    return {float(-std::sin(around) * across), float(std::sin(elevation * kPi / 180) * distance),
            float(-std::cos(around) * across)};
}

double decibels(std::span<const float> signal) {
    double energy = 1e-30;
    for (const double sample : signal) energy += sample * sample;
    return 10 * std::log10(energy);
}

double level_at(std::span<const float> signal, double hertz, double rate) {
    const std::complex<double> turn = std::polar(1.0, 2 * kPi * hertz / rate);
    std::complex<double> sum;
    for (const double sample : signal) sum = sum * turn + sample;
    return 20 * std::log10(std::abs(sum));
}

std::vector<double> third_octaves(std::span<const float> response, double rate) {
    const Bins bins = spectrum(response);
    const double width = rate / double(bins.size());
    std::vector<double> levels;
    for (int band = -7; band <= 12; ++band) {
        const double low = 1000 * std::exp2((band - 0.5) / 3) / width;
        const double high = 1000 * std::exp2((band + 0.5) / 3) / width;
        double power = 0;
        for (double bin = std::round(low); bin - 0.5 < high; ++bin)
            power +=
                std::norm(bins[std::size_t(bin)]) * (std::min(high, bin + 0.5) - std::max(low, bin - 0.5));
        levels.push_back(10 * std::log10(power / (high - low)));
    }
    return levels;
}

double time_difference(const Stereo& ears, double rate) {
    const Bins left = spectrum(ears[0]);
    const Bins right = spectrum(ears[1]);
    const double width = rate / double(left.size());
    double best = 0;
    double most = 0;
    for (int lag = -1200; lag <= 1200; lag += 2) {
        double sum = 0;
        for (std::size_t bin = 1; double(bin) * width < 1500; ++bin)
            sum +=
                (right[bin] * std::conj(left[bin]) * std::polar(1.0, 2e-6 * kPi * width * double(bin) * lag))
                    .real();
        if (sum > most) best = lag, most = sum;
    }
    return best;
}

OffTone off_tone(std::span<const float> signal, double rate) {
    // The ends are tapered, or their own steps would be all that is measured.
    const auto margin = static_cast<std::size_t>(rate / 10);
    Signal tapered(signal.begin(), signal.end());
    for (std::size_t at = 0; at < margin; ++at) {
        const auto weight = float(std::pow(std::sin(kPi / 2 * double(at) / double(margin)), 4));
        tapered[at] *= weight;
        tapered[tapered.size() - 1 - at] *= weight;
    }
    Bins bins = spectrum(tapered);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) {
        const double hertz = double(std::min(bin, bins.size() - bin)) * rate / double(bins.size());
        bins[bin] = hertz >= 850 && hertz <= 1150 ? 0 : std::conj(bins[bin]) / double(bins.size());
    }
    transform(bins);
    Signal rest;
    for (const std::complex<double> bin : bins) rest.push_back(float(bin.real()));
    const auto share = [&](std::size_t first, std::size_t count) {
        return decibels(std::span(rest).subspan(first, count)) - decibels(signal.subspan(first, count));
    };
    OffTone result{share(margin, signal.size() - 2 * margin), -300};
    for (std::size_t first = margin; first + margin / 10 <= signal.size() - margin; first += margin / 10)
        result.worst = std::max(result.worst, share(first, margin / 10));
    return result;
}

std::vector<std::pair<double, double>> pitches(std::span<const float> signal, double rate) {
    std::vector<std::pair<double, double>> found;
    double before = -1;
    for (std::size_t at = 1; at < signal.size(); ++at) {
        if (signal[at - 1] >= 0 || signal[at] < 0) continue;
        const double time = (double(at) - signal[at] / (signal[at] - signal[at - 1])) / rate;
        if (before >= 0) found.emplace_back(time, 1 / (time - before));
        before = time;
    }
    return found;
}

sofa::HeadResponses read_head(const std::filesystem::path& file) {
    Diagnostics diagnostics;
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    std::optional<sofa::HeadResponses> head = bytes ? sofa::read(*bytes, file, diagnostics) : std::nullopt;
    if (!head) throw std::runtime_error(to_string(diagnostics.all().at(0)));
    return std::move(*head);
}

sofa::HeadResponses plain_head() {
    sofa::HeadResponses head{.rate = 48'000, .credit = "A formula"};
    for (int elevation = -90; elevation <= 90; elevation += 30) {
        for (int azimuth = 0; azimuth < (std::abs(elevation) == 90 ? 1 : 360); azimuth += 30) {
            const Vec3 direction = toward(azimuth, elevation);
            const float left = -direction.x;
            head.measurements.push_back(
                {direction, {{{1 + left / 2}, {1 - left / 2}}}, {12 - 12 * left, 12 + 12 * left}});
        }
    }
    return head;
}

Rig::Rig(const sofa::HeadResponses& measured, const sound::HeadOptions& options) {
    Progress progress;
    Diagnostics diagnostics;
    const sound::BakedHead head = sound::bake_head(measured, options, {}, progress, diagnostics).value();
    const Result<sound::Asset> asset =
        sound::Asset::open(assets_.emplace_back(sound::assemble({}, {}, &head)));
    if (!asset) throw std::runtime_error(describe(asset.status()));
    head_ = asset->head();
}

sound::Mixer Rig::mixer(std::uint32_t voices) const {
    return *sound::Mixer::create(head(), {voices});
}

sound::Source Rig::source(const source::SoundSource& keys, std::span<const float> clip, sound::Mode mode) {
    const std::array<sound::SourceParts, 1> parts{
        {{std::make_shared<sound::Curve>(sound::make_curve(keys))}}};
    sound::Source source =
        sound::Asset::open(assets_.emplace_back(sound::assemble({.sources = {keys}}, parts, nullptr)))
            ->source(0);
    source.clip = clip;
    source.mode = mode;
    source.falloff.curve = sound::Falloff::Curve::none;
    return source;
}

sound::Source Rig::source(const std::function<Vec3(double)>& path, double seconds,
                          std::span<const float> clip, sound::Mode mode) {
    source::SoundSource keys;
    for (int step = 0; step <= seconds * 1000; ++step)
        keys.keys.push_back({step / 1000.0, path(step / 1000.0), source::SoundKey::Segment::straight});
    return source(keys, clip, mode);
}

Stereo Rig::play(const sound::Source& source, double seconds, std::size_t block) const {
    sound::Mixer playing = mixer(1);
    playing.play(source);
    Signal out(2 * static_cast<std::size_t>(std::llround(seconds * rate())));
    for (std::size_t at = 0; at < out.size(); at += 2 * block)
        playing.render(std::span(out).subspan(at, std::min(2 * block, out.size() - at)));
    return split(out);
}

Stereo Rig::impulse_response(Vec3 from, sound::Mode mode) const {
    constexpr std::array kImpulse{1.0F};
    sound::Mixer playing = mixer(1);
    playing.play({.clip = kImpulse, .falloff = {sound::Falloff::Curve::none}, .mode = mode},
                 {.position = from});
    Signal out(std::size_t{2} * playing.tail());
    playing.render(out);
    return split(out);
}

double Rig::spectral_error(const sofa::HeadResponses& measured, sound::Mode mode, std::size_t stride) const {
    double sum = 0;
    double count = 0;
    for (std::size_t index = 0; index < measured.measurements.size(); index += stride) {
        const sofa::Measurement& measurement = measured.measurements[index];
        const Stereo heard = impulse_response(measurement.direction, mode);
        for (std::size_t ear = 0; ear < 2; ++ear, ++count) {
            const std::vector<double> ours = third_octaves(heard[ear], rate());
            const std::vector<double> theirs = third_octaves(measurement.responses[ear], measured.rate);
            double squares = 0;
            for (std::size_t band = 0; band < ours.size(); ++band)
                squares += std::pow(ours[band] - theirs[band], 2);
            sum += std::sqrt(squares / double(ours.size()));
        }
    }
    return sum / count;
}

}  // namespace ovenbird::test
