#include "bakers/sound/kind.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/common/settings.h"
#include "bakers/sound/baker.h"
#include "bakers/sound/drawing.h"
#include "bakers/sound/tracks.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"
#include "formats/source/document.h"
#include "runtime/src/core/asset_view.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {
namespace {

std::optional<Baked> bake(const BakeRequest& request) {
    const std::optional<Bytes> text = request.files.read(request.input, request.diagnostics);
    if (!text) return std::nullopt;
    source::SoundPlaces places;
    std::optional<source::SoundFile> sounds =
        source::read_sound_file(as_text(*text), request.input, request.diagnostics, &places);
    if (!sounds || !apply_settings(sounds->settings, request.options.settings, request.diagnostics))
        return std::nullopt;
    // Only the editor shows the level, so only a check looks for it.
    if (request.options.check_only && !sounds->level.empty()) {
        Diagnostics problems;
        if (!request.files.read(source::resolve_path(request.input, sounds->level), problems))
            request.diagnostics.error(
                problems.all().at(0).code,
                fmt::format("in the level \"{}\": {}", sounds->level, problems.all()[0].message),
                request.input);
    }
    std::optional<SoundBake> baked =
        SoundBaker().bake({*sounds, request.input, request.files, request.progress, std::move(places)});
    if (!baked) return std::nullopt;
    request.diagnostics.append(baked->diagnostics);
    if (baked->diagnostics.has_errors()) return std::nullopt;
    return Baked{std::move(baked->asset), baked->time};
}

std::optional<Asset> open_asset(const AssetRequest& request) {
    const Result<Asset> asset = Asset::open(request.bytes);
    if (asset) return *asset;
    request.diagnostics.add(asset_error(asset.status(), request.file));
    return std::nullopt;
}

std::optional<json::Object> describe(const AssetRequest& request) {
    const std::optional<Asset> asset = open_asset(request);
    if (!asset) return std::nullopt;
    json::Object figures{{"sources", asset->source_count()}, {"length", asset->length()}};
    if (const std::optional<Head>& head = asset->head()) {
        figures.push_back({"rate", head->sample_rate()});
        figures.push_back({"mode", source::kSoundModeNames[static_cast<std::size_t>(asset->source(0).mode)]});
        figures.push_back({"taps", head->taps()});
        figures.push_back({"credit", head->credit()});
    }
    return figures;
}

std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& request) {
    constexpr int kPointsOnPath = 5;
    const std::optional<Asset> asset = open_asset(request);
    if (!asset) return std::nullopt;
    std::vector<AssetElement> elements;
    for (std::uint32_t index = 0; index < asset->source_count(); ++index) {
        const Source source = asset->source(index);
        json::Object facts{{"start", source.path.start()}, {"end", source.path.end()},
                           {"gain", source.gain},          {"heard_within", source.falloff.outer},
                           {"doppler", source.doppler},    {"clip_samples", source.clip.size()}};
        for (int point = 0; point < kPointsOnPath; ++point) {
            const double share = point / (kPointsOnPath - 1.0);
            facts.push_back(
                {fmt::format("position at {:.0f}%", 100 * share),
                 source.path.sample(std::lerp(source.path.start(), source.path.end(), share)).position});
        }
        elements.push_back({"source", std::string(source.id), std::move(facts)});
    }
    return elements;
}

/// In the order of the sources of an asset that has opened.
std::vector<Curve> curves_of(std::span<const std::byte> bytes) {
    const AssetView view = *AssetView::open(bytes, format::kKind, format::kVersion);
    const std::span<const format::Source> sources = *view.array<format::Source>(format::kSources);
    std::vector<Curve> curves;
    for (const format::Source& source : sources) {
        const auto own =
            view.array<format::Piece>(format::kPieces)->subspan(source.first_piece, source.piece_count);
        Curve& curve =
            curves.emplace_back(Curve{{own.begin(), own.end()}, {}, static_cast<Repeat>(source.repeat)});
        if (own.empty()) curve.pieces.emplace_back();
    }
    return curves;
}

std::optional<Bytes> export_csv(const AssetRequest& request, std::span<const Setting> settings) {
    const std::optional<Asset> asset = open_asset(request);
    double rate = kExportRate;
    std::string only;
    if (!asset || !read_settings(settings, request.diagnostics, "source", [&](json::Fields& fields) {
            fields.read("rate", rate, {0.01, 1'000});
            fields.read("source", only);
        })) {
        return std::nullopt;
    }
    std::vector<std::string> ids;
    std::vector<NamedCurve> chosen;
    const std::vector<Curve> curves = curves_of(request.bytes);
    for (std::uint32_t index = 0; index < curves.size(); ++index) {
        const std::string& id = ids.emplace_back(asset->source(index).id);
        if (only.empty() || id == only) chosen.push_back({id, curves[index]});
    }
    if (chosen.empty() && !only.empty()) {
        request.diagnostics.error(
            "setting.bad-value", fmt::format("the asset has no source \"{}\"{}", only, suggestion(only, ids)),
            request.file);
        return std::nullopt;
    }
    const std::optional<std::string> text = paths_to_csv(chosen, rate, request.file, request.diagnostics);
    if (!text) return std::nullopt;
    return to_bytes(*text);
}

std::optional<Bytes> export_svg(const AssetRequest& request, std::span<const Setting> settings) {
    const std::optional<Asset> asset = open_asset(request);
    if (!asset || !read_settings(settings, request.diagnostics, "", [](json::Fields&) {}))
        return std::nullopt;
    return to_bytes(to_svg(*asset, curves_of(request.bytes)));
}

constexpr std::array<Exporter, 2> kExporters{{{".csv", export_csv}, {".svg", export_svg}}};

}  // namespace

bool apply_settings(source::SoundSettings& target, std::span<const Setting> settings,
                    Diagnostics& diagnostics) {
    if (!read_settings(settings, diagnostics, "hrtf",
                       [&](json::Fields& fields) { source::read_sound_settings(fields, target); }))
        return false;
    if (!target.hrtf.empty() && std::ranges::find(settings, "hrtf", &Setting::key) != settings.end())
        target.hrtf = to_utf8(std::filesystem::absolute(to_path(target.hrtf)));
    return true;
}

Kind kind() {
    return {.name = "sound",
            .tag = format::kKind,
            .source_suffix = source::kSoundSuffix,
            .asset_extension = ".obsound",
            .bakes_raw = [](const std::filesystem::path&) { return false; },
            .bake = bake,
            .describe = describe,
            .exporters = kExporters,
            .elements = elements_of};
}

}  // namespace ovenbird::sound
