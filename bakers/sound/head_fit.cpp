// Responses are resampled as magnitudes, read off at the new rate's frequencies, so their gain cannot change.
// The mean over all directions goes into one long equaliser, which leaves the short filters far less to do.
#include "bakers/sound/head_fit.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "bakers/sound/spectrum.h"

namespace ovenbird::sound {
namespace {

using baked::sound::kBands;
using Bins = std::vector<float>;

constexpr double kPi = std::numbers::pi;
constexpr double kBinWidth = 47;  // At most, in Hz.
constexpr double kEqualiserSeconds = 0.008;
constexpr double kCrossoverSeconds = 0.002;
constexpr std::array<double, kBands - 1> kCrossovers{800, 8'000};
/// Ears compare the phase below this, so it is where the time difference must be right.
constexpr double kPhaseLimit = 1'500;
constexpr double kLongestLag = 0.0012;
constexpr double kHighestHeard = 20'000;

std::size_t transform_size(double rate, std::size_t taps) {
    return std::bit_ceil(std::max(static_cast<std::size_t>(rate / kBinWidth), 2 * taps));
}

/// The lag of the right ear at which the two correlate best below kPhaseLimit, in seconds.
double lag_between(const Spectrum& left, const Spectrum& right, double bin_width) {
    std::vector<std::complex<double>> cross;
    for (std::size_t bin = 0; bin < left.size() && double(bin) * bin_width < kPhaseLimit + bin_width / 2;
         ++bin) {
        // The last bin counts for its share below the limit, so that the result does not depend on the rate.
        const double share = std::min(1.0, kPhaseLimit / bin_width + 0.5 - double(bin));
        cross.push_back(std::complex<double>(right[bin] * std::conj(left[bin])) * share);
    }
    const auto correlation = [&](double lag) {
        const std::complex<double> turn = std::polar(1.0, 2 * kPi * bin_width * lag);
        std::complex<double> sum;
        for (auto term = cross.rbegin(); term != cross.rend(); ++term) sum = sum * turn + *term;
        return sum.real();
    };
    constexpr int kSteps = 30;
    constexpr double kStride = kLongestLag / kSteps;
    double best = 0;
    double most = correlation(0);
    for (int step = -kSteps; step <= kSteps; ++step) {
        if (const double value = correlation(step * kStride); value > most)
            best = step * kStride, most = value;
    }
    const double below = correlation(best - kStride);
    const double above = correlation(best + kStride);
    const double bend = 2 * most - below - above;
    return bend > 0 ? best + kStride * std::clamp((above - below) / (2 * bend), -1.0, 1.0) : best;
}

/// A windowed sinc, with a gain of exactly 1 at 0 Hz.
std::vector<float> low_pass(double cutoff, double rate, std::size_t half) {
    std::vector<float> taps(2 * half + 1);
    cutoff = std::min(cutoff, 0.4 * rate);
    float sum = 0;
    for (std::size_t index = 0; index < taps.size(); ++index) {
        const double offset = double(index) - double(half);
        const double angle = 2 * kPi * cutoff / rate * offset;
        sum += taps[index] = float((index == half ? 1 : std::sin(angle) / angle) *
                                   (1 + std::cos(kPi * offset / double(half + 1))));
    }
    for (float& tap : taps) tap /= sum;
    return taps;
}

class Fitter {
public:
    Fitter(const sofa::HeadResponses& head, std::uint32_t rate, std::uint32_t taps)
        : head_(head),
          rate_(rate),
          taps_(taps),
          size_(transform_size(rate, taps)),
          width_(double(rate) / double(size_)),
          highest_(std::min<double>(head.rate, rate) / 2),
          measured_(head.measurements.size()) {}

    /// Stage one, for each measurement.
    void resample(std::size_t index) {
        const sofa::Measurement& measurement = head_.measurements[index];
        const std::size_t size = 2 * transform_size(head_.rate, measurement.responses[0].size());
        const double width = head_.rate / double(size);
        std::array<Spectrum, 2> spectra;
        for (std::size_t ear = 0; ear < 2; ++ear) {
            const Spectrum& spectrum = spectra[ear] = spectrum_of(measurement.responses[ear], size);
            Bins& levels = measured_[index].levels[ear];
            for (std::size_t bin = 0; bin <= size_ / 2; ++bin) {
                const double place = std::min(frequency(bin) / width, double(size) / 2);
                const std::size_t below = std::min(static_cast<std::size_t>(place), size / 2 - 1);
                const float power = std::lerp(std::norm(spectrum[below]), std::norm(spectrum[below + 1]),
                                              float(place - double(below)));
                levels.push_back(std::log(power + 1e-20F) / 2);
            }
        }
        measured_[index].lag = lag_between(spectra[0], spectra[1], width) +
                               (measurement.delays[1] - measurement.delays[0]) / head_.rate;
    }

    /// Stage two, once.
    void fit_shared(FittedHead& fitted) {
        Bins mean(size_ / 2 + 1);
        for (const Measured& measured : measured_) {
            for (std::size_t bin = 0; bin < mean.size(); ++bin)
                mean[bin] +=
                    (measured.levels[0][bin] + measured.levels[1][bin]) / float(2 * measured_.size());
        }
        const float floor = std::ranges::max(mean) - std::log(1000.0F);
        for (std::size_t bin = 0; bin < mean.size(); ++bin)
            mean[bin] = frequency(bin) > head_.rate / 2 ? floor : std::max(mean[bin], floor);
        std::vector<float>& taps = fitted.equaliser = signal_of(minimum_phase(mean));
        taps.resize(static_cast<std::size_t>(kEqualiserSeconds * rate_));
        for (std::size_t left = 0, fade = taps.size() / 4; left < fade; ++left)
            taps[taps.size() - 1 - left] *=
                float(1 - std::cos(kPi * double(left + 1) / double(fade + 1))) / 2;
        equaliser_ = spectrum_of(taps, size_);
        for (const std::complex<float> bin : equaliser_)
            shared_.push_back(std::max(std::log(std::abs(bin)), floor));
        split_bands(fitted.band_filters);
    }

    /// Stage three, for each measurement.
    FittedDirection fit(std::size_t index) const {
        const Measured& measured = measured_[index];
        FittedDirection fitted;
        std::array<Spectrum, 2> heard;
        for (std::size_t ear = 0; ear < 2; ++ear) {
            const Bins levels = own_part(measured.levels[ear]);
            fitted.filters[ear] = short_filter(levels);
            fitted.band_gains[ear] = band_gains(levels);
            heard[ear] = spectrum_of(fitted.filters[ear], size_);
            for (std::size_t bin = 0; bin < equaliser_.size(); ++bin) heard[ear][bin] *= equaliser_[bin];
        }
        // The filters bring some lag of their own.
        const auto limited = [](double lag) { return float(std::clamp(lag, -kLongestLag, kLongestLag)); };
        fitted.lag = limited(measured.lag - lag_between(heard[0], heard[1], width_));
        fitted.band_lag = limited(measured.lag);
        return fitted;
    }

private:
    struct Measured {
        std::array<Bins, 2> levels;  ///< Natural logarithms of magnitude.
        double lag = 0;
    };

    struct ThirdOctave {
        std::size_t first;
        std::size_t end;
        /// With gains g, its power is the sum of g[i] g[j] overlaps[i][j].
        std::array<std::array<double, kBands>, kBands> overlaps{};
    };

    double frequency(std::size_t bin) const { return double(bin) * width_; }
    std::size_t bin_at(double hertz) const {
        return std::min(static_cast<std::size_t>(hertz / width_), size_ / 2);
    }

    /// What the equaliser leaves to do. It stays level below what loudspeakers reach, and above what was
    /// measured.
    Bins own_part(const Bins& levels) const {
        constexpr float kRange = 7;  // About 60 dB.
        const auto own = [&](std::size_t bin) {
            return std::clamp(levels[bin] - shared_[bin], -kRange, kRange);
        };
        const std::size_t lowest = bin_at(140);
        const std::size_t highest = bin_at(highest_);
        const std::size_t last_stretch = bin_at(0.9 * highest_);
        float top = 0;
        for (std::size_t bin = last_stretch; bin <= highest; ++bin)
            top += own(bin) / float(highest - last_stretch + 1);
        Bins part;
        for (std::size_t bin = 0; bin < levels.size(); ++bin)
            part.push_back(bin > highest ? top : own(std::max(bin, lowest)));
        return part;
    }

    /// Cutting a filter short would lose the quiet parts of its spectrum. This fits the relative error, as
    /// the ear weighs it, against a level that is smoothed so that a deep notch does not outweigh the rest.
    std::vector<float> short_filter(const Bins& levels) const {
        const Spectrum target = minimum_phase(levels);
        std::vector<double> sums{0};
        for (const std::complex<float> bin : target) sums.push_back(sums.back() + std::norm(bin));
        Bins weights;
        for (std::size_t bin = 0; bin < target.size(); ++bin) {
            const std::size_t reach = bin / 8 + 1;
            const std::size_t first = bin - std::min(bin, reach);
            const std::size_t end = std::min(bin + reach + 1, target.size());
            const double power = (sums[end] - sums[first]) / double(end - first);
            weights.push_back(
                float(1 / ((power + 1e-3 * sums.back() / double(target.size())) * (frequency(bin) + 2'000))));
        }
        return fit_filter(target, weights, taps_);
    }

    /// The filters shift no phase and add up to a plain delay.
    void split_bands(std::vector<float>& filters) {
        const auto half = static_cast<std::size_t>(kCrossoverSeconds * rate_ / 2);
        std::vector<float> below(2 * half + 1);
        std::array<Bins, kBands> responses;
        for (std::size_t band = 0; band < kBands; ++band) {
            std::vector<float> upto(below.size());
            upto[half] = 1;
            if (band < kCrossovers.size()) upto = low_pass(kCrossovers[band], rate_, half);
            std::ranges::transform(upto, below, std::back_inserter(filters), std::minus{});
            const Spectrum spectrum = spectrum_of(std::span(filters).last(below.size()), size_);
            for (std::size_t bin = 0; bin < spectrum.size(); ++bin) {
                const std::complex<double> undelay =
                    std::polar(1.0, 2 * kPi * double(bin * half) / double(size_));
                responses[band].push_back(float((std::complex<double>(spectrum[bin]) * undelay).real()));
            }
            below = std::move(upto);
        }
        const double third = std::cbrt(2.0);
        for (double low = 1000 / std::pow(third, 7.5); low * third < std::min(highest_, kHighestHeard);
             low *= third) {
            ThirdOctave& octave =
                thirds_.emplace_back(bin_at(low) + 1, std::max(bin_at(low * third), bin_at(low) + 1) + 1);
            for (std::size_t bin = octave.first; bin < octave.end; ++bin) {
                for (std::size_t i = 0; i < kBands; ++i) {
                    for (std::size_t j = 0; j < kBands; ++j)
                        octave.overlaps[i][j] +=
                            std::exp(2 * shared_[bin]) * responses[i][bin] * responses[j][bin];
                }
            }
        }
    }

    /// Least squares in decibels over the third octaves: each gain follows the errors that it has a share in.
    std::array<float, kBands> band_gains(const Bins& levels) const {
        std::vector<double> wanted;
        for (const ThirdOctave& octave : thirds_) {
            double power = 0;
            for (std::size_t bin = octave.first; bin < octave.end; ++bin)
                power += std::exp(2 * (levels[bin] + shared_[bin]));
            wanted.push_back(power);
        }
        std::array<float, kBands> gains{1, 1, 1};
        for (int round = 0; round < 8; ++round) {
            std::array<double, kBands> errors{};
            std::array<double, kBands> shares{};
            for (std::size_t index = 0; index < thirds_.size(); ++index) {
                std::array<double, kBands> parts{};
                for (std::size_t i = 0; i < kBands; ++i) {
                    for (std::size_t j = 0; j < kBands; ++j)
                        parts[i] += gains[i] * gains[j] * thirds_[index].overlaps[i][j];
                }
                const double power = std::max(parts[0] + parts[1] + parts[2], 1e-30);
                const double error = std::log(wanted[index] / power) / 2;
                for (std::size_t band = 0; band < kBands; ++band) {
                    errors[band] += std::abs(parts[band]) / power * error;
                    shares[band] += std::abs(parts[band]) / power;
                }
            }
            for (std::size_t band = 0; band < kBands; ++band)
                gains[band] *= float(std::exp(errors[band] / (shares[band] + 0.01)));
        }
        return gains;
    }

    const sofa::HeadResponses& head_;
    double rate_;
    std::size_t taps_;
    std::size_t size_;
    double width_;
    double highest_;
    std::vector<Measured> measured_;
    Spectrum equaliser_;
    Bins shared_;  ///< The equaliser's levels.
    std::vector<ThirdOctave> thirds_;
};

}  // namespace

void FittedDirection::add(const FittedDirection& other, float weight) {
    for (std::size_t ear = 0; ear < 2; ++ear) {
        filters[ear].resize(other.filters[ear].size());
        for (std::size_t tap = 0; tap < filters[ear].size(); ++tap)
            filters[ear][tap] += weight * other.filters[ear][tap];
        for (std::size_t band = 0; band < kBands; ++band)
            band_gains[ear][band] += weight * other.band_gains[ear][band];
    }
    lag += weight * other.lag;
    band_lag += weight * other.band_lag;
}

std::optional<FittedHead> fit_head(const sofa::HeadResponses& head, std::uint32_t rate, std::uint32_t taps,
                                   Progress& progress) {
    const std::size_t count = head.measurements.size();
    std::atomic<std::size_t> done = 0;
    const auto for_each_measurement = [&](const auto& work) {
        tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
            if (++done % 64 == 0) progress.report("Fitting the head", double(done) / double(2 * count));
            if (!progress.cancelled()) work(index);
        });
        return !progress.cancelled();
    };
    Fitter fitter(head, rate, taps);
    FittedHead fitted{.directions = std::vector<FittedDirection>(count)};
    if (!for_each_measurement([&](std::size_t index) { fitter.resample(index); })) return std::nullopt;
    fitter.fit_shared(fitted);
    if (!for_each_measurement([&](std::size_t index) { fitted.directions[index] = fitter.fit(index); }))
        return std::nullopt;
    return fitted;
}

}  // namespace ovenbird::sound
