#include "bakers/shots/optimiser.h"

#include <Eigen/Eigenvalues>

namespace ovenbird::shots {
namespace {

constexpr double kMomentumDecay = 0.95;
constexpr double kVarianceDecay = 0.99;
constexpr float kStatisticsDecay = 0.97F;
constexpr std::uint64_t kStatisticsPeriod = 3;
/// The bases move quickly at first, and later hardly at all.
constexpr std::uint64_t kEarlySteps = 64;
constexpr std::uint64_t kEarlyPeriod = 16;
constexpr std::uint64_t kLatePeriod = 48;

const TrainingKernels& kernels() {
    return training_kernels().back();
}

Eigen::Map<Eigen::ArrayXf> array(Floats& values, std::size_t count) {
    return {values.data(), static_cast<Eigen::Index>(count)};
}

}  // namespace

Optimiser::Side::Side(std::size_t count)
    : size(count), statistics(count * count), basis(count * count), inverse(count * count) {}

void Optimiser::Side::refresh() {
    const auto count = static_cast<Eigen::Index>(size);
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(
        Eigen::Map<const Eigen::MatrixXf>(statistics.data(), count, count));
    // Eigen stores by column, and so gives the transpose.
    std::copy_n(solver.eigenvectors().data(), inverse.size(), inverse.data());
    transpose(inverse.data(), basis.data(), size, size);
}

Optimiser::Optimiser(const Layer& layer)
    : left_(layer.rows),
      right_(layer.columns),
      momentum_(layer.weights.size()),
      variance_(layer.weights.size()),
      scratch_(layer.weights.size()),
      product_(std::max(left_.basis.size(), right_.basis.size())) {}

std::vector<Floats*> Optimiser::state() {
    return {&left_.statistics, &left_.basis,    &left_.inverse, &right_.statistics,
            &right_.basis,     &right_.inverse, &momentum_,     &variance_};
}

void Optimiser::gather_statistics(const Floats& gradient) {
    const auto gather = [&](Side& side, const Floats& wide, const Floats& tall, std::size_t inner) {
        kernels().multiply({wide.data(), inner, 1}, tall.data(), product_.data(), side.size, inner,
                           side.size);
        const std::size_t count = side.statistics.size();
        array(side.statistics, count) =
            kStatisticsDecay * array(side.statistics, count) + array(product_, count);
    };
    transpose(gradient.data(), scratch_.data(), left_.size, right_.size);
    gather(left_, gradient, scratch_, right_.size);
    gather(right_, scratch_, gradient, left_.size);
}

void Optimiser::into_bases(Floats& matrix) {
    const std::size_t rows = left_.size;
    const std::size_t columns = right_.size;
    kernels().multiply({left_.inverse.data(), rows, 1}, matrix.data(), scratch_.data(), rows, rows, columns);
    kernels().multiply({scratch_.data(), columns, 1}, right_.basis.data(), matrix.data(), rows, columns,
                       columns);
}

void Optimiser::out_of_bases(Floats& matrix) {
    const std::size_t rows = left_.size;
    const std::size_t columns = right_.size;
    kernels().multiply({left_.basis.data(), rows, 1}, matrix.data(), scratch_.data(), rows, rows, columns);
    kernels().multiply({scratch_.data(), columns, 1}, right_.inverse.data(), matrix.data(), rows, columns,
                       columns);
}

void Optimiser::step(Layer& layer, Floats& gradient, std::uint64_t step, double rate) {
    if (step % kStatisticsPeriod == 0) gather_statistics(gradient);
    if (step % (step < kEarlySteps ? kEarlyPeriod : kLatePeriod) == 0) {
        // The variances stay where they are: the eigenvectors come in order of size, so each keeps its role.
        out_of_bases(momentum_);
        left_.refresh();
        right_.refresh();
        into_bases(momentum_);
    }
    const auto filled = [&](double decay) {
        return 1 - exponential(static_cast<double>(step + 1) * logarithm(decay));
    };
    into_bases(gradient);
    kernels().adam(gradient.data(), momentum_.data(), variance_.data(), gradient.size(),
                   {kMomentumDecay, kVarianceDecay,
                    static_cast<float>(rate * std::sqrt(filled(kVarianceDecay)) / filled(kMomentumDecay))});
    out_of_bases(gradient);
    array(layer.weights, gradient.size()) -= array(gradient, gradient.size());
    layer.transpose();
}

}  // namespace ovenbird::shots
