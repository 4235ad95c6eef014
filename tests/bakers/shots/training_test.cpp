#include "bakers/shots/sampling.h"
#include "runtime/src/shots/model.h"
#include "tests/support/support.h"

namespace ovenbird::shots {
namespace {

constexpr Limits kLimits{0.4F, 4, 0.5F, 70};
constexpr double kRegret = 0.7;

using Weights = std::vector<std::vector<double>>;

/// The loss of one example, straight from its definition and in double precision.
double reference_loss(const Network& shape, const Weights& weights, const Example& example,
                      std::size_t judged, double risk_weight) {
    std::vector<double> values;
    for (const std::int16_t input : example.inputs) values.push_back(input / Example::kUnit);
    for (std::size_t layer = 0; layer < weights.size(); ++layer) {
        std::vector<double> sums(shape.layers[layer].columns);
        for (std::size_t at = 0; at < weights[layer].size(); ++at)
            sums[at % sums.size()] += values[at / sums.size()] * weights[layer][at];
        values = sums;
        if (layer + 1 == weights.size()) break;
        for (double& value : values) {
            const double gate = std::clamp(value / 4 + 0.5, 0.0, 1.0);
            value *= 3 * std::pow(gate, 2) - 2 * std::pow(gate, 3);
        }
        values.back() = 1;
    }
    double likelihood = 0;
    double priors = 0;
    for (std::size_t mode = 0; mode < kProposalCount; ++mode) {
        const auto at = [&](std::size_t group) { return values[group * kProposalCount + mode]; };
        const auto error = [&](std::size_t part) {
            return example.stroke[part] / Example::kUnit - at(1 + part);
        };
        double distance = 0;
        double log_density = at(0);
        for (std::size_t part = 0, below = 10; part < kStrokeSize; ++part) {
            double sum = error(part);
            for (std::size_t earlier = 0; earlier < part; ++earlier) sum += at(below++) * error(earlier);
            distance += square(sum * std::exp(at(6 + part)));
            log_density += at(6 + part);
        }
        likelihood += std::exp(log_density) * std::pow(1 + distance / 4, -4);
        priors += std::exp(at(0));
    }
    const double risk = values[kFirstRisk + judged];
    return -std::log(likelihood / priors) + risk_weight * (std::log1p(std::exp(risk)) - kRegret * risk);
}

TEST(ShotTraining, GradientsMatchFiniteDifferences) {
    Progress progress;
    const std::vector<Example> examples =
        sample_examples(Table(), kLimits, 8, 1, ShotSet::training, progress);
    Network network(32, 2, 1);
    Random random(2);
    for (float& weight : network.layers.back().weights) weight += random.uniform(-0.1F, 0.1F);
    network.layers.back().transpose();
    Weights weights;
    for (const Layer& layer : network.layers)
        weights.emplace_back(layer.weights.begin(), layer.weights.end());
    const auto total = [&](double risk_weight) {
        double sum = 0;
        for (std::size_t row = 0; row < examples.size(); ++row)
            sum += reference_loss(network, weights, examples[row], row, risk_weight);
        return sum;
    };
    std::vector<Pass> passes;
    for (const TrainingKernels& kernels : training_kernels()) {
        Pass& pass = passes.emplace_back(network, examples.size(), kernels);
        for (std::size_t row = 0; row < examples.size(); ++row) pass.set(row, examples[row]);
        pass.forward(network);
        for (std::size_t row = 0; row < examples.size(); ++row) pass.judge(row, row, kRegret);
        EXPECT_NEAR(pass.loss(), total(0), 1e-3) << kernels.name;
        pass.backward(network);
    }
    // A stride of 31 visits every output of every layer.
    for (std::size_t layer = 0; layer < weights.size(); ++layer) {
        for (std::size_t at = 0; at < weights[layer].size(); at += 31) {
            constexpr double kStep = 1e-5;
            weights[layer][at] += kStep;
            const double above = total(kRiskWeight);
            weights[layer][at] -= 2 * kStep;
            const double slope = (above - total(kRiskWeight)) / (2 * kStep);
            weights[layer][at] += kStep;
            for (const Pass& pass : passes)
                ASSERT_NEAR(pass.gradient(layer)[at], slope, 1e-4 * (1 + std::abs(slope)))
                    << layer << " " << at;
        }
    }
}

TEST(ShotTraining, RequestsAreReachableAndSurviveTheEncoding) {
    const Table table;
    Progress progress;
    std::array<int, kPocketCount> by_pocket{};
    double thinnest = 0;
    for (const Shot& shot : sample_requests(table, kLimits, 600, 1, ShotSet::test, progress)) {
        const Outcome outcome = table.simulate(shot.request().layout, shot.cue);
        ASSERT_TRUE(is_clean_pot(outcome, 1, shot.pocket));
        ASSERT_EQ(outcome.layout.balls[0].position, shot.finish);
        const PotLine pot = shot.line(table);
        Stroke stroke = pot.encode(shot.cue, kLimits).value();
        const Cue back = pot.decode(stroke, kLimits);
        ASSERT_NEAR(back.aim, shot.cue.aim, 1e-8);
        ASSERT_NEAR(back.speed, shot.cue.speed, 1e-8);
        ASSERT_NEAR(back.side, shot.cue.side, 1e-8);
        ++by_pocket[shot.pocket];
        thinnest = std::max(thinnest, pot.cut_degrees());
    }
    EXPECT_THAT(by_pocket, ::testing::Each(::testing::Gt(70)));
    EXPECT_NEAR(thinnest, 59.5, 0.5);
}

}  // namespace
}  // namespace ovenbird::shots
