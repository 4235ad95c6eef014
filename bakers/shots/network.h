// The network as the trainer holds it: matrices of floats, with the wider head that training needs.
#pragma once

#include <vector>

#include "bakers/shots/kernels.h"

namespace ovenbird::shots {

/// Starts on a cache line, so that no vector in it straddles two.
template <class T>
struct LineAllocator {
    using value_type = T;
    static constexpr std::align_val_t kLine{64};

    T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), kLine)); }
    void deallocate(T* items, std::size_t) { ::operator delete(items, kLine); }
    bool operator==(const LineAllocator&) const = default;
    LineAllocator() = default;
    template <class Other>
    explicit LineAllocator(const LineAllocator<Other>&) {}
};
using Floats = std::vector<float, LineAllocator<float>>;

/// A recorded pot, in 16-bit fixed point to halve the memory.
struct Example {
    static constexpr float kUnit = 2048;

    std::array<std::int16_t, kInputCount> inputs;
    std::array<std::int16_t, kStrokeSize> stroke;
    std::uint16_t cell;

    static Example of(const Inputs& inputs, const Stroke& stroke);
};

struct Layer {
    std::size_t rows;  ///< Its inputs. The last is always 1, so that row is the bias.
    std::size_t columns;
    Floats weights;     ///< By row.
    Floats transposed;  ///< Call `transpose` after changing the weights.

    void transpose();
};

struct Network {
    /// With random weights.
    Network(std::uint32_t width, std::uint32_t hidden_layers, std::uint64_t seed);

    std::vector<Layer> layers;
};

/// How much the risks count in training, beside the mixture.
inline constexpr double kRiskWeight = 10;
/// The runtime's score is the logarithm of a proposal's peak density, times this. So a certain failure costs
/// a proposal as much as being e^40 times less likely.
inline constexpr double kScoreScale = 1.0 / 40;

void transpose(const float* from, float* to, std::size_t rows, std::size_t columns);

/// The memory for one thread's share of a batch.
class Pass {
public:
    /// `rows` is a multiple of 4.
    Pass(const Network& network, std::size_t rows,
         const TrainingKernels& kernels = training_kernels().back());

    void set(std::size_t row, const Example& example);
    // These are called in this order.
    void forward(const Network& network);
    /// The proposal that the runtime would rank first, or second.
    std::size_t favourite(std::size_t row, bool second) const;
    Stroke stroke(std::size_t row, std::size_t mode) const;
    /// Teaches a proposal's risk, by cross-entropy with a regret from 0 to 1. Optional, and once for a row.
    void judge(std::size_t row, std::size_t mode, double regret);
    /// The mixture's loss, summed over the rows.
    double loss();
    void backward(const Network& network);

    /// Of the summed loss, and the cross-entropies times kRiskWeight.
    const Floats& gradient(std::size_t layer) const { return gradients_[layer]; }

private:
    const TrainingKernels* kernels_;
    std::size_t rows_;
    Floats strokes_;
    std::vector<Floats> values_;  ///< The inputs, and each layer's outputs.
    std::vector<Floats> slopes_;
    std::vector<Floats> gradients_;
    std::vector<std::pair<std::size_t, float>> risk_slopes_;  ///< With their places in the head.
};

}  // namespace ovenbird::shots
