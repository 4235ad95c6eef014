// The billiards figures: the sample's bake, its aim and its play, simulation speed, and training beside FANN.
//
//     bench-shots [ASSET]      With an asset, it measures that and skips the bake.
#include <floatfann.h>
#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/info.h>

#include <algorithm>
#include <ctime>

#include "bakers/shots/contents.h"
#include "bakers/shots/evaluation.h"
#include "bakers/shots/kind.h"
#include "bakers/shots/trainer.h"

namespace ovenbird::shots {
namespace {

constexpr std::uint32_t kRequests = 10'000;
constexpr std::uint32_t kTables = 300;

template <class Work>
double cpu_seconds(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void row(std::string_view name, const std::string& figure, std::string_view target = {}, bool met = true) {
    fmt::print("{:<50}{:<38}{}{}\n", name, figure, target, target.empty() ? "" : met ? "  met" : "  MISSED");
    std::fflush(stdout);
}

std::optional<Bytes> bake_sample(Diagnostics& diagnostics) {
    const tbb::global_control two(tbb::global_control::max_allowed_parallelism, 2);
    FileProvider files;
    Progress progress;
    std::optional<Baked> baked;
    const double cpu =
        cpu_seconds([&] { baked = kind().bake({OVENBIRD_SAMPLE, {}, files, progress, diagnostics}); });
    if (!baked) return std::nullopt;
    row(fmt::format("the sample's bake, {} threads", std::min(2, tbb::info::default_concurrency())),
        fmt::format("{:.1f} s ({:.1f} s of CPU)", baked->time.count(), cpu), "about 60 s",
        baked->time.count() < 70);
    return std::move(baked->bytes);
}

void measure_aim(const Asset& asset, const Limits& limits) {
    Progress progress;
    const std::vector<Shot> requests =
        sample_requests(asset.table(), limits, kRequests, 2024, ShotSet::evaluation, progress);
    const auto measure = [&](std::string_view name, const AimOptions& options, std::string_view target = {},
                             Score wanted = {}) {
        std::vector<float> errors;
        const double seconds = cpu_seconds([&] { errors = finish_errors(asset, requests, options); });
        const Score score = score_of(errors);
        row(name,
            fmt::format("{:.2f}%, {:.3f} cm, {:.0f} us", 100 * score.pot_rate, 100 * score.median_error,
                        seconds / kRequests * 1e6),
            target, score.pot_rate >= wanted.pot_rate && score.median_error <= wanted.median_error);
        const auto near =
            std::ranges::count_if(errors, [](float error) { return error >= 0 && error < 0.02F; });
        return std::pair{score.median_error, 100.0 * static_cast<double>(near) / kRequests};
    };
    fmt::print("{} fresh reachable requests: pots, median finish error, time\n", kRequests);
    measure("  the network's first proposal", {.simulations = 0}, "92%, 7 cm", {0.92F, 0.07F});
    measure("  within 8 simulations", {.simulations = 8});
    measure("  the same with no network", {.simulations = 8, .use_network = false});
    const auto [with, near_with] = measure("  within 32 simulations", {}, "99.5%, 2 cm", {0.995F, 0.02F});
    const auto [without, near_without] = measure("  the same with no network", {.use_network = false});
    row("  its median error over that with no network", fmt::format("{:.3f}", with / without), "1/3",
        3 * with <= without);
    row("  potted and within 2 cm", fmt::format("{:.1f}%; no network {:.1f}%", near_with, near_without));
}

void measure_simulation(const Table& table) {
    const auto rate = [&](std::uint32_t balls, std::uint32_t count, bool racked) {
        Random random(balls);
        std::vector<std::pair<Layout, Cue>> shots;
        while (shots.size() < count) {
            const Layout layout = racked ? table.rack(balls - 1, random) : table.scatter(balls - 1, random);
            const Point way = layout.balls[1].position - layout.balls[0].position;
            const Point offset =
                left_of(unit(way)) * (2 * table.spec().ball_radius * random.uniform(-0.85F, 0.85F));
            shots.emplace_back(layout, Cue{degrees_of(way + offset),
                                           racked ? random.uniform(5, 10) : random.uniform(1, 4.5F),
                                           random.uniform(-0.35F, 0.35F), random.uniform(-0.35F, 0.35F)});
        }
        double events = 0;
        const double seconds = cpu_seconds([&] {
            for (const auto& [layout, cue] : shots) events += table.simulate(layout, cue).event_count;
        });
        return std::pair{count / seconds,
                         fmt::format("{:.0f} shots/s, {:.1f} events each", count / seconds, events / count)};
    };
    const auto [two, two_text] = rate(2, 100'000, false);
    row("simulation, 2 balls", two_text, "90000", two >= 90'000);
    const auto [sixteen, sixteen_text] = rate(16, 30'000, false);
    row("simulation, 16 scattered balls", sixteen_text, "7000", sixteen >= 7000);
    row("simulation, a break of 16", rate(16, 3000, true).second);
}

/// Samples a second of one epoch of iRPROP. FANN adds each layer's bias unit itself.
double fann_rate(std::span<const Example> examples, const source::ShotTraining& shape) {
    std::vector<unsigned> sizes(shape.layers + 2, shape.width - 1);
    sizes.front() = kInputCount - 1;
    sizes.back() = kHeadCount;
    fann* peer = fann_create_standard_array(static_cast<unsigned>(sizes.size()), sizes.data());
    fann_set_activation_function_hidden(peer, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(peer, FANN_LINEAR);
    fann_set_training_algorithm(peer, FANN_TRAIN_RPROP);
    fann_train_data* data =
        fann_create_train(static_cast<unsigned>(examples.size()), sizes.front(), sizes.back());
    for (std::size_t at = 0; at < examples.size(); ++at) {
        for (std::size_t input = 0; input < sizes.front(); ++input)
            data->input[at][input] = examples[at].inputs[input] / Example::kUnit;
        for (std::size_t output = 0; output < sizes.back(); ++output)
            data->output[at][output] = examples[at].stroke[output % kStrokeSize] / Example::kUnit;
    }
    double best = kNever;
    for (int epoch = 0; epoch < 3; ++epoch)
        best = std::min(best, cpu_seconds([&] { fann_train_epoch(peer, data); }));
    fann_destroy_train(data);
    fann_destroy(peer);
    return static_cast<double>(examples.size()) / best;
}

void measure_training(const Table& table, const baked::shots::Settings& settings) {
    const source::ShotTraining shape{.epochs = 1, .width = settings.width, .layers = settings.hidden_layers};
    Progress progress;
    const std::vector<Example> examples =
        sample_examples(table, settings.limits, 400'000, 1, ShotSet::training, progress);
    FitRequest request{examples, std::span(examples).first(1024), shape, 1, {}, progress};
    const auto rate = [&] {
        return static_cast<double>(examples.size()) / cpu_seconds([&] { fit(request); });
    };
    const double own = rate();
    request.regret = std::bind_front(regret, table, settings.limits);
    const double with_play = rate();
    const double peer = fann_rate(std::span(examples).first(15'000), shape);
    fmt::print("training {}-{}x{}-{}, samples a second\n", kInputCount, shape.width, shape.layers,
               kHeadCount);
    row("  FANN, iRPROP (its best epoch of 3)", fmt::format("{:.0f}", peer));
    row(fmt::format("  Ovenbird, {}", training_kernels().back().name),
        fmt::format("{:.0f}, {:.1f} times", own, own / peer), "6 times", own >= 6 * peer);
    row("  while also playing a third of its proposals",
        fmt::format("{:.0f}, {:.1f} times", with_play, with_play / peer));
}

void measure_play(const Asset& asset) {
    fmt::print("nine scattered balls cleared in one visit, in any order, of {} tables\n", kTables);
    double above = 2;
    for (std::uint32_t index = 0; index < asset.profile_count(); ++index) {
        const double rate = clearance_rate(asset, asset.profile(index).traits, 9, kTables, 1);
        row(fmt::format("  {}", asset.profile(index).id), fmt::format("{:.1f}%", 100 * rate),
            index == 0 ? "70%" : "below the one above", index == 0 ? rate >= 0.7 : rate < above);
        above = rate;
    }
    Planner planner = *Planner::create(asset);
    Random random(1);
    double simulations = 0;
    const double seconds = cpu_seconds([&] {
        for (int table = 0; table < 100; ++table) {
            planner.choose({asset.table().scatter(9, random)}, asset.profile(0).traits);
            simulations += planner.simulations();
        }
    });
    row("  one choice among nine balls",
        fmt::format("{:.1f} ms, {:.0f} simulations", seconds * 10, simulations / 100));
}

int run(const char* asset_file) {
    Diagnostics diagnostics;
    const std::optional<Bytes> bytes =
        asset_file != nullptr ? read_file(asset_file, diagnostics) : bake_sample(diagnostics);
    const std::optional<Contents> contents =
        bytes ? read_contents({{}, *bytes, {}, diagnostics}) : std::nullopt;
    for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}\n", to_string(diagnostic));
    if (!contents) return 1;
    row("the asset", fmt::format("{} bytes", bytes->size()), "65536", bytes->size() <= 65'536);
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    const Asset asset = *Asset::open(*bytes);
    measure_aim(asset, contents->settings.limits);
    measure_simulation(asset.table());
    measure_training(asset.table(), contents->settings);
    measure_play(asset);
    return 0;
}

}  // namespace
}  // namespace ovenbird::shots

int main(int argc, char** argv) {
    return ovenbird::shots::run(argc > 1 ? argv[1] : nullptr);
}
