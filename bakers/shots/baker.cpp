#include "bakers/shots/baker.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/common/settings.h"
#include "bakers/shots/evaluation.h"
#include "bakers/shots/trainer.h"
#include "formats/common/text.h"
#include "formats/source/document.h"
#include "runtime/src/shots/model.h"

namespace ovenbird::shots {
namespace {

constexpr std::size_t kMaxRefinedRequests = 2000;
constexpr std::uint32_t kCoverageProbes = 4000;
constexpr double kLowCoverage = 0.8;

struct Sets {
    Limits limits{};
    std::vector<Example> training;
    std::vector<Example> validation;
    std::vector<Shot> test;
};

void report(const Plan& plan, Diagnostics& diagnostics, std::string_view setting, std::string code,
            std::string message, Severity severity = Severity::error) {
    diagnostics.add({severity, std::move(code), std::move(message), plan.file,
                     source::place_in_shots_file(plan.text, setting),
                     std::string(setting.substr(0, setting.find('.')))});
}

Limits limits_of(const source::ShotStrokes& strokes) {
    return {static_cast<float>(strokes.min_speed), static_cast<float>(strokes.max_speed),
            static_cast<float>(strokes.max_offset), static_cast<float>(strokes.max_cut)};
}

std::size_t asset_size(const source::ShotsFile& source) {
    Contents blank{.profiles = source.profiles};
    blank.set_network(Network(source.training.width, source.training.layers, 0), false);
    blank.set_domain({});
    blank.epochs.resize(source.training.epochs);
    blank.map.resize(format::kMapSize);
    return write_contents(blank).size();
}

Sets simulate_sets(const Plan& plan, Progress& progress) {
    const std::uint32_t shots = plan.source.training.shots;
    const auto share = [&](std::uint32_t divisor) { return std::clamp(shots / divisor, 500U, 20'000U); };
    Sets sets{limits_of(plan.source.strokes)};
    Progress quiet;
    sets.training = sample_examples(plan.table, sets.limits, shots, plan.seed, ShotSet::training, progress);
    if (sets.training.empty()) return sets;
    sets.validation =
        sample_examples(plan.table, sets.limits, share(50), plan.seed, ShotSet::validation, quiet);
    sets.test = sample_requests(plan.table, sets.limits, share(8), plan.seed, ShotSet::test, quiet);
    return sets;
}

Sets split_recording(const Plan& plan) {
    std::vector<Shot> shots = plan.recording->shots;
    Random random(plan.seed);
    for (auto left = static_cast<std::uint32_t>(shots.size()); left > 1; --left)
        std::swap(shots[left - 1], shots[random.below(left)]);
    const std::size_t held_out = std::min<std::size_t>(shots.size() / 10, 20'000);
    Sets sets{plan.recording->limits};
    for (const Shot& shot : shots) {
        if (sets.test.size() < held_out) {
            sets.test.push_back(shot);
        } else {
            (sets.validation.size() < held_out ? sets.validation : sets.training)
                .push_back(shot.example(plan.table, sets.limits).value());
        }
    }
    return sets;
}

/// The share of all pots, with any finish, that the runtime counts as trained.
float coverage(const Asset& asset, const Plan& plan) {
    Random random = stream(plan.seed, ShotSet::coverage, 0);
    std::uint32_t covered = 0;
    for (std::uint32_t probe = 0; probe < kCoverageProbes; ++probe) {
        const PotLine pot = random_pot(plan.table, plan.source.strokes.max_cut, random);
        const Shot shot{
            pot.cue_position, pot.object, pot.pocket, {}, plan.table.scatter(0, random).balls[0].position};
        covered += asset.aim(shot.request(), {.simulations = 0, .use_network = false}).in_domain ? 1 : 0;
    }
    return static_cast<float>(covered) / kCoverageProbes;
}

void measure(const Plan& plan, std::span<const Shot> test, Contents& contents) {
    const Bytes bytes = write_contents(contents);
    const Asset asset = *Asset::open(bytes);
    const std::vector<float> errors = finish_errors(asset, test, {.simulations = 0});
    contents.report.raw = score_of(errors);
    contents.report.refined =
        score_of(finish_errors(asset, test.first(std::min(test.size(), kMaxRefinedRequests)), {}));
    contents.report.coverage = coverage(asset, plan);
    std::vector<std::vector<float>> by_cell(format::kMapSize);
    const auto bin = [](double share, std::uint32_t count) {
        return static_cast<std::size_t>(within(share * count, 0, count - 1));
    };
    for (std::size_t index = 0; index < test.size(); ++index) {
        const std::size_t row = bin(test[index].ball.y / contents.table.length, format::kMapRows);
        const std::size_t column = bin(test[index].ball.x / contents.table.width, format::kMapColumns);
        by_cell[row * format::kMapColumns + column].push_back(errors[index]);
    }
    for (const std::vector<float>& cell : by_cell)
        contents.map.push_back({static_cast<std::uint32_t>(cell.size()), score_of(cell)});
}

}  // namespace

std::optional<source::ShotsFile> load_source(const std::filesystem::path& file,
                                             std::span<const Setting> settings, FileProvider& files,
                                             std::string& text, Diagnostics& diagnostics) {
    std::optional source = source::ShotsFile();
    if (!file.empty()) {
        const std::optional<Bytes> bytes = files.read(file, diagnostics);
        if (!bytes) return std::nullopt;
        text = as_text(*bytes);
        source = source::read_shots_file(text, file, diagnostics);
    }
    const auto apply = [&](json::Fields& fields) { source::read_shots_settings(fields, *source); };
    if (!source || !read_settings(settings, diagnostics, "training.recorded", apply) ||
        !source::check_shots_file(*source, text, file, diagnostics)) {
        return std::nullopt;
    }
    return source;
}

void check_size(const Plan& plan, Diagnostics& diagnostics) {
    const source::ShotsFile& source = plan.source;
    if (const std::size_t size = asset_size(source); size > source.quality.max_bytes) {
        report(plan, diagnostics, "quality.max_bytes", "shots.too-large",
               fmt::format(
                   "the asset would take {} bytes, over \"quality.max_bytes\" of {}; raise that, or lower "
                   "\"training.width\" or \"training.layers\"",
                   size, source.quality.max_bytes));
    }
}

std::optional<Plan> make_plan(source::ShotsFile source, const std::filesystem::path& file, std::string text,
                              FileProvider& files, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    Plan plan{file, std::move(text), source, source.training.seed, *Table::create(source.table)};
    if (!source.table.pockets) {
        report(plan, diagnostics, "table.pockets", "shots.no-pockets",
               "a table without pockets can be simulated, but there are no pots to learn on it");
        return std::nullopt;
    }
    check_size(plan, diagnostics);
    if (!source.training.recorded.empty()) {
        const std::filesystem::path csv = source::resolve_path(file, source.training.recorded);
        if (const std::optional<Bytes> bytes = files.read(csv, diagnostics))
            plan.recording = read_recording(as_text(*bytes), plan.table, csv, diagnostics);
    }
    return diagnostics.error_count() == errors_before ? std::optional(std::move(plan)) : std::nullopt;
}

std::optional<Contents> train(const Plan& plan, const TrainingOptions& options, Progress& progress,
                              Diagnostics& diagnostics) {
    const source::ShotTraining& settings = plan.source.training;
    const Sets sets = plan.recording ? split_recording(plan) : simulate_sets(plan, progress);
    if (progress.cancelled()) return std::nullopt;
    if (sets.validation.empty() || sets.test.empty()) {
        report(plan, diagnostics, "strokes.max_speed", "shots.nothing-pots",
               "hardly any stroke pots on this table; raise \"strokes.max_speed\", or widen the pockets");
        return std::nullopt;
    }
    FitRequest request{sets.training,      sets.validation, settings,        plan.seed,
                       options.checkpoint, progress,        options.on_epoch};
    // Another simulator's shots are no guide to what fails in ours, nor ours to what fails in theirs.
    if (!plan.recording) request.regret = std::bind_front(regret, plan.table, sets.limits);
    const Fit result = fit(request);
    for (const Diagnostic& trouble : result.checkpoint_trouble.all()) {
        diagnostics.add({Severity::note, "shots.no-checkpoint", "no checkpoint was kept: " + trouble.message,
                         trouble.file});
    }
    if (result.resumed_from > 0) {
        diagnostics.add(
            {Severity::note, "shots.resumed",
             fmt::format("training resumed from its checkpoint, at {:.0f}%", 100 * result.resumed_from),
             plan.file});
    }
    if (result.end == Fit::End::diverged) {
        report(plan, diagnostics, "training.learning_rate", "shots.diverged",
               fmt::format("training diverged in epoch {}; lower \"training.learning_rate\" from {}",
                           result.epochs.size() + 1, settings.learning_rate));
    }
    if (result.end != Fit::End::done || !progress.report("Testing", 1)) return std::nullopt;
    const auto count = [](const auto& items) { return static_cast<std::uint32_t>(items.size()); };
    Contents contents{.table = plan.source.table,
                      .settings = {sets.limits, settings.width, settings.layers},
                      .report = {count(sets.training), count(sets.validation), count(sets.test),
                                 plan.recording ? 1U : 0U, count(result.epochs), result.best_epoch},
                      .epochs = result.epochs};
    contents.set_network(result.network, !plan.recording);
    contents.set_domain(sets.training);
    measure(plan, sets.test, contents);
    return contents;
}

bool check_quality(const Plan& plan, const format::Report& measured, Diagnostics& diagnostics) {
    const std::size_t errors_before = diagnostics.error_count();
    const source::ShotQuality& wanted = plan.source.quality;
    constexpr std::string_view kRemedy = "train on more shots or for more epochs, or ask for less";
    if (measured.raw.pot_rate < static_cast<float>(wanted.pot_rate)) {
        report(plan, diagnostics, "quality.pot_rate", "shots.below-quality",
               fmt::format("the first proposal pots {:.1f}% of the test set, under the {:.4g}% of "
                           "\"quality.pot_rate\"; {}",
                           100 * measured.raw.pot_rate, 100 * wanted.pot_rate, kRemedy));
    }
    if (measured.raw.median_error > static_cast<float>(wanted.finish_error)) {
        report(plan, diagnostics, "quality.finish_error", "shots.below-quality",
               fmt::format("the first proposal's median finish error is {:.1f} cm, over the {:.4g} cm of "
                           "\"quality.finish_error\"; {}",
                           100 * measured.raw.median_error, 100 * wanted.finish_error, kRemedy));
    }
    if (measured.coverage < kLowCoverage) {
        report(plan, diagnostics, "training.shots", "shots.low-coverage",
               fmt::format(
                   "the training shots cover only {:.0f}% of this table's pots, and the network cannot be "
                   "trusted on the rest",
                   100 * measured.coverage),
               Severity::warning);
    }
    return diagnostics.error_count() == errors_before;
}

}  // namespace ovenbird::shots
