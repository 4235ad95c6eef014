// Fourier transforms of real signals, and filters from magnitudes.
#pragma once

#include <complex>
#include <span>
#include <vector>

namespace ovenbird::sound {

using Spectrum = std::vector<std::complex<float>>;

/// The bins from 0 to half the rate, of the signal padded to `size`, a power of two.
Spectrum spectrum_of(std::span<const float> signal, std::size_t size);
std::vector<float> signal_of(const Spectrum& spectrum);

/// The minimum-phase spectrum with these natural logarithms of magnitude, by folding the real cepstrum
/// (Oppenheim and Schafer, Discrete-Time Signal Processing).
Spectrum minimum_phase(std::span<const float> log_magnitudes);

/// The filter of this length with the least squared error against `target`, each bin counting by its weight.
std::vector<float> fit_filter(const Spectrum& target, std::span<const float> weights, std::size_t taps);

}  // namespace ovenbird::sound
