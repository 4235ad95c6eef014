#include "bakers/shots/trainer.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <xxhash.h>

#include <chrono>
#include <numeric>

#include "bakers/shots/optimiser.h"
#include "formats/common/asset_writer.h"
#include "runtime/src/core/asset_view.h"

namespace ovenbird::shots {
namespace {

/// A batch is always split in this many parts, which are summed in order.
constexpr std::size_t kShards = 4;
/// Examples are shuffled in runs of this many, which memory serves faster than single ones.
constexpr std::size_t kRun = 16;
/// Playing a proposal takes nearly as long as learning from an example, so only some are played.
constexpr std::size_t kJudgedEvery = 3;
constexpr std::chrono::seconds kCheckpointPeriod{2};
/// The loss of an untrained network is about 3.
constexpr double kDivergedLoss = 12;

constexpr baked::Tag kCheckpointKind = baked::tag("SHCK");
/// Raise it when training changes, so that no run continues another's.
constexpr std::uint32_t kCheckpointVersion = 1;
constexpr baked::Tag kCounters = baked::tag("STEP");
constexpr baked::Tag kMatrices = baked::tag("MTRX");

struct Counters {
    std::uint64_t key;
    std::uint64_t step;
    std::uint64_t best_epoch;
    double loss_sum;  ///< Over this epoch so far.
};

std::size_t batch_size(std::size_t examples) {
    return examples >= 400'000 ? 1024 : examples >= 50'000 ? 512 : examples >= 2000 ? 256 : 128;
}

std::uint64_t key_of(const FitRequest& request) {
    const source::ShotTraining& settings = request.settings;
    const std::string text =
        fmt::format("{} {} {} {} {} {}", settings.epochs, settings.width, settings.layers,
                    settings.learning_rate, training_kernels().back().name, bool(request.regret));
    std::uint64_t key = XXH3_64bits_withSeed(text.data(), text.size(), request.seed);
    for (const std::span<const Example> set : {request.training, request.validation})
        key = XXH3_64bits_withSeed(set.data(), set.size_bytes(), key);
    return key;
}

class Trainer {
public:
    explicit Trainer(const FitRequest& request)
        : request_(request),
          network_(request.settings.width, request.settings.layers, request.seed),
          result_{.network = network_},
          shard_size_(batch_size(request.training.size()) / kShards),
          steps_per_epoch_(request.training.size() / (shard_size_ * kShards)),
          total_steps_(steps_per_epoch_ * request.settings.epochs),
          optimisers_(network_.layers.begin(), network_.layers.end()),
          passes_(kShards, Pass(network_, shard_size_)),
          gradients_(network_.layers.size()),
          order_(request.training.size() / kRun) {}

    Fit run() {
        if (!request_.checkpoint.empty()) resume();
        auto last_saved = std::chrono::steady_clock::now();
        shuffle();
        while (result_.end == Fit::End::done && counters_.step < total_steps_ && !has_stalled()) {
            const double loss = step();
            if (!std::isfinite(loss)) result_.end = Fit::End::diverged;
            if (counters_.step % steps_per_epoch_ == 0) end_epoch();
            if (result_.end == Fit::End::diverged) break;
            const std::string stage =
                fmt::format("Training: epoch {} of {}, loss {:.2f}",
                            (counters_.step - 1) / steps_per_epoch_ + 1, request_.settings.epochs, loss);
            if (!request_.progress.report(stage, share_done())) result_.end = Fit::End::cancelled;
            const auto now = std::chrono::steady_clock::now();
            if (result_.end == Fit::End::done && now - last_saved < kCheckpointPeriod) continue;
            save();
            last_saved = now;
        }
        std::error_code ignored;
        if (result_.end != Fit::End::cancelled) std::filesystem::remove(request_.checkpoint, ignored);
        result_.best_epoch = static_cast<std::uint32_t>(counters_.best_epoch);
        return std::move(result_);
    }

private:
    double share_done() const {
        return static_cast<double>(counters_.step) / static_cast<double>(total_steps_);
    }

    bool has_stalled() const {
        return result_.epochs.size() - counters_.best_epoch > std::max(3U, request_.settings.epochs / 4);
    }

    void shuffle() {
        Random random(request_.seed, UINT64_MAX - 1 - counters_.step / steps_per_epoch_);
        std::iota(order_.begin(), order_.end(), 0U);
        for (auto left = static_cast<std::uint32_t>(order_.size()); left > 1; --left)
            std::swap(order_[left - 1], order_[random.below(left)]);
    }

    double learn(Pass& pass, std::size_t first) const {
        const auto example = [&](std::size_t row) -> const Example& {
            return request_.training[order_[(first + row) / kRun] * kRun + (first + row) % kRun];
        };
        for (std::size_t row = 0; row < shard_size_; ++row) pass.set(row, example(row));
        pass.forward(network_);
        for (std::size_t row = counters_.step % kJudgedEvery; request_.regret && row < shard_size_;
             row += kJudgedEvery) {
            const std::size_t mode = pass.favourite(row, row / kJudgedEvery % 3 == 0);
            pass.judge(row, mode, request_.regret(example(row), pass.stroke(row, mode)));
        }
        const double loss = pass.loss();
        pass.backward(network_);
        return loss;
    }

    /// Gives the batch's mean loss.
    double step() {
        const std::size_t first = counters_.step % steps_per_epoch_ * kShards * shard_size_;
        std::array<double, kShards> losses{};
        tbb::parallel_for(std::size_t{0}, kShards, [&](std::size_t shard) {
            losses[shard] = learn(passes_[shard], first + shard * shard_size_);
        });
        const double loss =
            std::accumulate(losses.begin(), losses.end(), 0.0) / static_cast<double>(kShards * shard_size_);
        // The rate rises over the first fiftieth of the steps, and then falls to nothing.
        const double warmed =
            static_cast<double>(counters_.step + 1) / (10 + 0.02 * static_cast<double>(total_steps_));
        const double rate = request_.settings.learning_rate * std::min(warmed, 1 - share_done());
        tbb::parallel_for(
            std::size_t{0}, std::isfinite(loss) ? gradients_.size() : 0, [&](std::size_t layer) {
                Floats& sum = gradients_[layer] = passes_[0].gradient(layer);
                for (std::size_t shard = 1; shard < kShards; ++shard)
                    std::transform(sum.begin(), sum.end(), passes_[shard].gradient(layer).begin(),
                                   sum.begin(), std::plus());
                optimisers_[layer].step(network_.layers[layer], sum, counters_.step, rate);
            });
        ++counters_.step;
        counters_.loss_sum += loss;
        return loss;
    }

    double validation_loss() const {
        const std::size_t runs = request_.validation.size() / kRun;
        std::array<double, kShards> losses{};
        tbb::parallel_for(std::size_t{0}, kShards, [&](std::size_t shard) {
            Pass pass(network_, kRun);
            for (std::size_t run = shard; run < runs; run += kShards) {
                for (std::size_t row = 0; row < kRun; ++row)
                    pass.set(row, request_.validation[run * kRun + row]);
                pass.forward(network_);
                losses[shard] += pass.loss();
            }
        });
        return std::accumulate(losses.begin(), losses.end(), 0.0) / static_cast<double>(runs * kRun);
    }

    void end_epoch() {
        const Epoch epoch{
            static_cast<float>(std::exchange(counters_.loss_sum, 0) / static_cast<double>(steps_per_epoch_)),
            static_cast<float>(validation_loss())};
        if (!(epoch.training_loss < kDivergedLoss) || !std::isfinite(epoch.validation_loss)) {
            result_.end = Fit::End::diverged;
            return;
        }
        result_.epochs.push_back(epoch);
        if (counters_.best_epoch == 0 ||
            epoch.validation_loss < result_.epochs[counters_.best_epoch - 1].validation_loss) {
            counters_.best_epoch = result_.epochs.size();
            result_.network = network_;
        }
        if (request_.on_epoch) request_.on_epoch(result_.epochs);
        shuffle();
    }

    std::vector<Floats*> matrices() {
        std::vector<Floats*> all;
        for (Optimiser& optimiser : optimisers_)
            std::ranges::copy(optimiser.state(), std::back_inserter(all));
        for (Network* network : {&network_, &result_.network}) {
            for (Layer& layer : network->layers) all.insert(all.end(), {&layer.weights, &layer.transposed});
        }
        return all;
    }

    void save() {
        if (request_.checkpoint.empty() || result_.checkpoint_trouble.has_errors()) return;
        AssetWriter writer(kCheckpointKind, kCheckpointVersion);
        writer.add(kCounters, std::span(&counters_, 1));
        writer.add(baked::shots::kEpochs, result_.epochs);
        std::uint32_t index = 0;
        for (const Floats* matrix : matrices()) writer.add(kMatrices, *matrix, index++);
        write_file(request_.checkpoint, writer.finish(), result_.checkpoint_trouble);
    }

    void resume() {
        counters_.key = key_of(request_);
        Diagnostics ignored;
        const Bytes bytes = read_file(request_.checkpoint, ignored).value_or(Bytes());
        const Result<AssetView> view = AssetView::open(bytes, kCheckpointKind, kCheckpointVersion);
        if (!view || view->version() != kCheckpointVersion) return;
        const auto counters = view->array<Counters>(kCounters);
        const auto epochs = view->array<Epoch>(baked::shots::kEpochs);
        if (!counters || counters->size() != 1 || counters->front().key != counters_.key || !epochs ||
            counters->front().best_epoch > epochs->size()) {
            return;
        }
        const std::vector<Floats*> all = matrices();
        std::vector<std::span<const float>> saved;
        for (std::uint32_t index = 0; index < all.size(); ++index) {
            saved.push_back(view->array<float>(kMatrices, index).value_or(std::span<const float>()));
            if (saved.back().size() != all[index]->size()) return;
        }
        for (std::size_t index = 0; index < all.size(); ++index)
            std::ranges::copy(saved[index], all[index]->begin());
        counters_ = counters->front();
        result_.epochs.assign(epochs->begin(), epochs->end());
        result_.resumed_from = share_done();
    }

    const FitRequest& request_;
    Network network_;
    Fit result_;
    std::size_t shard_size_;
    std::uint64_t steps_per_epoch_;
    std::uint64_t total_steps_;
    std::vector<Optimiser> optimisers_;
    std::vector<Pass> passes_;
    std::vector<Floats> gradients_;
    std::vector<std::uint32_t> order_;
    Counters counters_{};
};

}  // namespace

Fit fit(const FitRequest& request) {
    return Trainer(request).run();
}

}  // namespace ovenbird::shots
