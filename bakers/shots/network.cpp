#include "bakers/shots/network.h"

#include <algorithm>

namespace ovenbird::shots {

Example Example::of(const Inputs& inputs, const Stroke& stroke) {
    const auto fixed = [](double value) {
        return static_cast<std::int16_t>(within(value * kUnit + std::copysign(0.5, value), -32767, 32767));
    };
    Example example{};
    for (std::size_t at = 0; at < kInputCount; ++at) example.inputs[at] = fixed(inputs[at]);
    for (std::size_t at = 0; at < kStrokeSize; ++at) example.stroke[at] = fixed(stroke[at]);
    return example;
}

void transpose(const float* from, float* to, std::size_t rows, std::size_t columns) {
    for (std::size_t row = 0; row < rows; row += 4) {
        for (std::size_t column = 0; column < columns; ++column) {
            for (std::size_t at = row; at < row + 4; ++at)
                to[column * rows + at] = from[at * columns + column];
        }
    }
}

void Layer::transpose() {
    transposed.resize(weights.size());
    shots::transpose(weights.data(), transposed.data(), rows, columns);
}

Network::Network(std::uint32_t width, std::uint32_t hidden_layers, std::uint64_t seed) {
    Random random(seed, UINT64_MAX);
    for (std::uint32_t index = 0; index <= hidden_layers; ++index) {
        const bool head = index == hidden_layers;
        Layer& layer =
            layers.emplace_back(Layer{index == 0 ? kInputCount : width, head ? kHeadCount : width});
        const double spread = (head ? 0.1 : 1.4) / std::sqrt(static_cast<double>(layer.rows));
        for (std::size_t at = 0; at < layer.rows * layer.columns; ++at)
            layer.weights.push_back(static_cast<float>(spread * normal(random)));
        // The proposals start at the corners of a box of speed, draw and follow, or they would all learn the
        // same.
        float* bias = &layer.weights[(layer.rows - 1) * layer.columns];
        for (std::size_t mode = 0; head && mode < kProposalCount; ++mode) {
            bias[(1 + kSpeed) * kProposalCount + mode] = -0.6F + 0.7F * static_cast<float>(mode >> 1);
            bias[(1 + kTop) * kProposalCount + mode] = (mode & 1) != 0 ? 1 : -1;
            bias[kFirstRisk + mode] = -1;
        }
        layer.transpose();
    }
}

Pass::Pass(const Network& network, std::size_t rows, const TrainingKernels& kernels)
    : kernels_(&kernels), rows_(rows), strokes_(rows * kStrokeSize), values_{Floats(rows * kInputCount)} {
    for (const Layer& layer : network.layers) {
        values_.emplace_back(rows * layer.columns);
        slopes_.emplace_back(rows * layer.columns);
        gradients_.emplace_back(layer.weights.size());
    }
}

void Pass::set(std::size_t row, const Example& example) {
    float* inputs = &values_[0][row * kInputCount];
    float* stroke = &strokes_[row * kStrokeSize];
    for (std::size_t at = 0; at < kInputCount; ++at) inputs[at] = example.inputs[at] / Example::kUnit;
    for (std::size_t at = 0; at < kStrokeSize; ++at) stroke[at] = example.stroke[at] / Example::kUnit;
}

void Pass::forward(const Network& network) {
    for (std::size_t index = 0; index < network.layers.size(); ++index) {
        const Layer& layer = network.layers[index];
        Floats& out = values_[index + 1];
        kernels_->multiply({values_[index].data(), layer.rows, 1}, layer.weights.data(), out.data(), rows_,
                           layer.rows, layer.columns);
        if (index + 1 == network.layers.size()) break;
        kernels_->activate(out.data(), slopes_[index].data(), out.size());
        for (std::size_t at = layer.columns - 1; at < out.size(); at += layer.columns) {
            out[at] = 1;
            slopes_[index][at] = 0;
        }
    }
}

std::size_t Pass::favourite(std::size_t row, bool second) const {
    const float* head = &values_.back()[row * kHeadCount];
    std::array<double, kProposalCount> scores;
    for (std::size_t mode = 0; mode < kProposalCount; ++mode) {
        double peak = head[mode];
        for (std::size_t part = 0; part < kStrokeSize; ++part)
            peak += head[kOutputCount + part * kProposalCount + mode];
        scores[mode] = kScoreScale * peak - chance_of(head[kFirstRisk + mode]);
    }
    if (second) *std::ranges::max_element(scores) = -kNever;
    return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
}

Stroke Pass::stroke(std::size_t row, std::size_t mode) const {
    Stroke found;
    for (std::size_t part = 0; part < kStrokeSize; ++part)
        found[part] = values_.back()[row * kHeadCount + (1 + part) * kProposalCount + mode];
    return found;
}

void Pass::judge(std::size_t row, std::size_t mode, double regret) {
    const std::size_t at = row * kHeadCount + kFirstRisk + mode;
    risk_slopes_.emplace_back(at, kRiskWeight * (chance_of(values_.back()[at]) - regret));
}

double Pass::loss() {
    const double sum = kernels_->mixture(values_.back().data(), strokes_.data(), rows_);
    for (const auto& [at, slope] : risk_slopes_) values_.back()[at] = slope;
    risk_slopes_.clear();
    return sum;
}

void Pass::backward(const Network& network) {
    // Once a layer's gradient is known its inputs are spent, and make room for their own gradient.
    for (std::size_t index = network.layers.size(); index-- > 0;) {
        const Layer& layer = network.layers[index];
        const float* blame = values_[index + 1].data();
        Floats& in = values_[index];
        kernels_->multiply({in.data(), 1, layer.rows}, blame, gradients_[index].data(), layer.rows, rows_,
                           layer.columns);
        if (index == 0) break;
        kernels_->multiply({blame, layer.columns, 1}, layer.transposed.data(), in.data(), rows_,
                           layer.columns, layer.rows);
        kernels_->scale(in.data(), slopes_[index - 1].data(), in.size());
    }
}

}  // namespace ovenbird::shots
