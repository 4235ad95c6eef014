#include "bakers/shots/kind.h"

#include <fmt/core.h>

#include "bakers/common/settings.h"
#include "bakers/shots/baker.h"
#include "bakers/shots/drawing.h"
#include "bakers/shots/reports.h"

namespace ovenbird::shots {
namespace {

/// All that training depends on, so that a new profile or threshold does not train again.
Bytes training_inputs(const Plan& plan) {
    const source::ShotsFile& source = plan.source;
    std::string text = source::write_shots_file(
        {.table = source.table, .strokes = source.strokes, .training = source.training});
    text += fmt::format("{}\n", plan.seed);
    for (const Shot& shot : plan.recording ? std::span(plan.recording->shots) : std::span<const Shot>()) {
        text += fmt::format("{} {} {} {} {} {} {} {} {} {} {}\n", shot.cue_ball.x, shot.cue_ball.y,
                            shot.ball.x, shot.ball.y, shot.pocket, shot.cue.aim, shot.cue.speed,
                            shot.cue.side, shot.cue.top, shot.finish.x, shot.finish.y);
    }
    return to_bytes(text);
}

std::optional<Contents> train_or_reuse(const Plan& plan, const BakeRequest& request) {
    PartCache* cache = request.options.parts;
    const Bytes inputs = cache != nullptr ? training_inputs(plan) : Bytes();
    if (const std::optional<Bytes> kept = cache != nullptr ? cache->find(inputs) : std::nullopt) {
        Diagnostics ignored;
        if (std::optional<Contents> contents = read_contents({{}, *kept, {}, ignored})) return contents;
    }
    std::optional<Contents> contents =
        train(plan, {request.options.checkpoint}, request.progress, request.diagnostics);
    if (contents && cache != nullptr) cache->store(inputs, write_contents(*contents));
    return contents;
}

std::optional<Baked> bake(const BakeRequest& request) {
    std::string text;
    const auto source =
        load_source(request.input, request.options.settings, request.files, text, request.diagnostics);
    if (!source) return std::nullopt;
    std::optional<Plan> plan = make_plan(*source, request.input, text, request.files, request.diagnostics);
    if (!plan) return std::nullopt;
    if (request.options.check_only) return Baked();
    plan->seed = request.options.seed.value_or(plan->seed);
    const auto start = std::chrono::steady_clock::now();
    std::optional<Contents> contents = train_or_reuse(*plan, request);
    if (!contents || !check_quality(*plan, contents->report, request.diagnostics)) return std::nullopt;
    contents->profiles = source->profiles;
    return Baked{write_contents(*contents), std::chrono::steady_clock::now() - start};
}

std::optional<json::Object> describe_asset(const AssetRequest& asset) {
    const std::optional<Contents> contents = read_contents(asset);
    if (!contents) return std::nullopt;
    const baked::shots::Report& report = contents->report;
    std::size_t weights = 0;
    for (const std::vector<std::int16_t>& layer : contents->weights) weights += layer.size();
    json::Array profiles;
    for (const source::ShotProfile& profile : contents->profiles) profiles.emplace_back(profile.id);
    return json::Object{
        {"table", json::Object{{"width", contents->table.width}, {"length", contents->table.length}}},
        {"weights", weights},
        {"shots", json::Object{{"training", report.training_shots},
                               {"validation", report.validation_shots},
                               {"test", report.test_shots}}},
        {"recorded", report.recorded != 0},
        {"coverage", report.coverage},
        {"epochs", report.epochs},
        {"best_epoch", report.best_epoch},
        {"raw", to_json(report.raw)},
        {"refined", to_json(report.refined)},
        {"profiles", std::move(profiles)}};
}

std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& asset) {
    const std::optional<Contents> contents = read_contents(asset);
    if (!contents) return std::nullopt;
    std::vector<AssetElement> elements;
    for (const source::ShotProfile& profile : contents->profiles) {
        json::Object& facts = elements.emplace_back(AssetElement{"profile", profile.id}).facts;
        for (const source::ShotTrait& trait : source::kShotTraits)
            facts.push_back({std::string(trait.key), profile.traits.*trait.member});
    }
    return elements;
}

std::optional<json::Object> compare(const AssetRequest& before, const AssetRequest& after) {
    const std::optional<Contents> earlier = read_contents(before);
    const std::optional<Contents> later = read_contents(after);
    if (!earlier || !later) return std::nullopt;
    source::ShotsFile one{.table = earlier->table};
    source::ShotsFile other{.table = later->table};
    const std::vector<source::ShotsNumber> from = source::numbers_of(one);
    const std::vector<source::ShotsNumber> to = source::numbers_of(other);
    json::Array changes;
    for (std::size_t at = 0; at < from.size(); ++at) {
        if (from[at].get() != to[at].get())
            changes.emplace_back(fmt::format("{}: {} to {}", from[at].name(), from[at].get(), to[at].get()));
    }
    json::Object found;
    if (!changes.empty()) found.push_back({"physics", std::move(changes)});
    if (earlier->weights != later->weights) found.push_back({"retrained", true});
    return found;
}

std::optional<Bytes> export_svg(const AssetRequest& asset, std::span<const Setting> settings) {
    if (!read_settings(settings, asset.diagnostics, "", [](json::Fields&) {})) return std::nullopt;
    const std::optional<Contents> contents = read_contents(asset);
    if (!contents) return std::nullopt;
    return to_bytes(draw_svg(*contents, *Asset::open(asset.bytes)));
}

}  // namespace

Kind kind() {
    static constexpr std::array<Exporter, 1> kExporters{{{".svg", export_svg}}};
    return {.name = "shots",
            .tag = baked::shots::kKind,
            .source_suffix = source::kShotsSuffix,
            .asset_extension = ".obshots",
            .bakes_raw = [](const std::filesystem::path&) { return false; },
            .bake = bake,
            .describe = describe_asset,
            .exporters = kExporters,
            .elements = elements_of,
            .compare = compare};
}

}  // namespace ovenbird::shots
