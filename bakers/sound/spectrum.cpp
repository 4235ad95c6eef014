#include "bakers/sound/spectrum.h"

#include <algorithm>
#include <unsupported/Eigen/FFT>

namespace ovenbird::sound {
namespace {

/// It keeps its tables from one call to the next.
Eigen::FFT<float>& transformer() {
    thread_local Eigen::FFT<float> fft({}, Eigen::FFT<float>::HalfSpectrum);
    return fft;
}

/// Solves a symmetric Toeplitz system, given its first row, by Levinson's recursion.
std::vector<double> solve_toeplitz(std::span<const float> row, std::span<const float> wanted) {
    const double diagonal = row[0] * (1 + 1e-6);  // Keeps it definite despite rounding.
    std::vector<double> forward{1 / diagonal};
    std::vector<double> solution{wanted[0] / diagonal};
    for (std::size_t size = 1; size < wanted.size(); ++size) {
        double forward_error = 0;
        double error = 0;
        for (std::size_t index = 0; index < size; ++index) {
            forward_error += row[size - index] * forward[index];
            error += row[size - index] * solution[index];
        }
        forward.push_back(0);
        solution.push_back(0);
        const std::vector<double> backward(forward.rbegin(), forward.rend());
        for (std::size_t index = 0; index <= size; ++index)
            forward[index] =
                (forward[index] - forward_error * backward[index]) / (1 - forward_error * forward_error);
        for (std::size_t index = 0; index <= size; ++index)
            solution[index] += (wanted[size] - error) * forward[size - index];
    }
    return solution;
}

}  // namespace

Spectrum spectrum_of(std::span<const float> signal, std::size_t size) {
    std::vector<float> padded(size);
    std::copy_n(signal.begin(), std::min(signal.size(), size), padded.begin());
    Spectrum spectrum(size / 2 + 1);
    transformer().fwd(spectrum.data(), padded.data(), std::ssize(padded));
    return spectrum;
}

std::vector<float> signal_of(const Spectrum& spectrum) {
    std::vector<float> signal(2 * (spectrum.size() - 1));
    transformer().inv(signal.data(), spectrum.data(), std::ssize(signal));
    return signal;
}

Spectrum minimum_phase(std::span<const float> log_magnitudes) {
    std::vector<float> cepstrum = signal_of({log_magnitudes.begin(), log_magnitudes.end()});
    const std::size_t size = cepstrum.size();
    cepstrum.resize(size / 2 + 1);
    for (std::size_t index = 1; index < size / 2; ++index) cepstrum[index] *= 2;
    Spectrum spectrum = spectrum_of(cepstrum, size);
    for (std::complex<float>& bin : spectrum) bin = std::polar(std::exp(bin.real()), bin.imag());
    return spectrum;
}

std::vector<float> fit_filter(const Spectrum& target, std::span<const float> weights, std::size_t taps) {
    Spectrum weighted = target;
    for (std::size_t bin = 0; bin < weighted.size(); ++bin) weighted[bin] *= weights[bin];
    const std::vector<float> row = signal_of({weights.begin(), weights.end()});
    const std::vector<float> wanted = signal_of(weighted);
    const std::vector<double> solution = solve_toeplitz(row, std::span(wanted).first(taps));
    return {solution.begin(), solution.end()};
}

}  // namespace ovenbird::sound
