#include "bakers/race/kind.h"

#include <fmt/core.h>

#include "bakers/common/settings.h"
#include "bakers/race/baker.h"
#include "bakers/race/exports.h"
#include "formats/baked/race.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"

namespace ovenbird::track {
namespace {

using race::Route;

std::optional<Baked> bake(const BakeRequest& request) {
    std::optional<source::TrackFile> track = read_track(request);
    if (!track) return std::nullopt;
    return bake_track(std::move(*track), request);
}

struct Opened {
    race::Asset asset;
    race::CarClass car;  ///< The one that the request names.
};

std::optional<Opened> open(const AssetRequest& request) {
    const Result<race::Asset> asset = race::Asset::open(request.bytes);
    if (!asset) {
        request.diagnostics.add(asset_error(asset.status(), request.file));
        return std::nullopt;
    }
    std::vector<std::string> ids;
    for (std::uint32_t index = 0; index < asset->class_count(); ++index) {
        const race::CarClass car = asset->car_class(index);
        if (request.profile.empty() || ids.emplace_back(car.id()) == request.profile)
            return Opened{*asset, car};
    }
    request.diagnostics.error(
        "race.unknown-car",
        fmt::format("the asset has no car \"{}\"{}", request.profile, suggestion(request.profile, ids)),
        request.file);
    return std::nullopt;
}

double rounded(double number, double parts) {
    return std::round(number * parts) / parts;
}

/// In the order of the stages.
json::Object figures_of(const race::CarClass& car, double parts) {
    json::Object figures{{"length", rounded(car.line().length(), parts / 10)}};
    const auto add = [&](const char* key, double seconds) {
        if (seconds > 0) figures.push_back({key, rounded(seconds, parts)});
    };
    const auto add_gain = [&](const char* key, double before, double after) {
        if (before > 0 && after > 0) figures.push_back({key, rounded(100 * (1 - after / before), 100)});
    };
    add("first_guess_lap_time", car.first_guess_lap_time());
    add("lap_time", car.lap_time());
    add_gain("line_gain_percent", car.first_guess_lap_time(), car.lap_time());
    add("untuned_lap_time", car.untuned_lap_time());
    add("driven_lap_time", car.driven_lap_time());
    add_gain("driver_gain_percent", car.untuned_lap_time(), car.driven_lap_time());
    add("left_lap_time", car.lap_time(Route::left));
    add("right_lap_time", car.lap_time(Route::right));
    return figures;
}

std::optional<json::Object> describe(const AssetRequest& request) {
    const std::optional<Opened> opened = open(request);
    if (!opened) return std::nullopt;
    const auto& [asset, car] = *opened;
    json::Object figures{{"closed", asset.road().closed()},
                         {"road_length", rounded(asset.road().length(), 100)},
                         {"margin", asset.margin()},
                         {"car", car.id()}};
    for (json::Member& figure : figures_of(car, 1000)) figures.push_back(std::move(figure));
    json::Array cars;
    for (std::uint32_t index = 0; index < asset.class_count(); ++index) {
        json::Object own = figures_of(asset.car_class(index), 1000);
        own.insert(own.begin(), {"id", asset.car_class(index).id()});
        cars.emplace_back(std::move(own));
    }
    if (cars.size() > 1) figures.push_back({"cars", std::move(cars)});
    return figures;
}

std::optional<std::vector<AssetElement>> elements(const AssetRequest& request) {
    const std::optional<Opened> opened = open(request);
    if (!opened) return std::nullopt;
    std::vector<AssetElement> all;
    for (std::uint32_t index = 0; index < opened->asset.class_count(); ++index) {
        const race::CarClass car = opened->asset.car_class(index);
        json::Object facts = figures_of(car, 100);
        facts.insert(facts.end(),
                     {{"mass", car.car().mass}, {"power", car.car().power}, {"width", car.car().width}});
        all.push_back({"car", std::string(car.id()), std::move(facts)});
    }
    if (const race::Line& pit = opened->car.line(Route::pit); !pit.empty())
        all.push_back(
            {"lane",
             "pit",
             {{"length", rounded(pit.length(), 10)}, {"speed_limit", opened->asset.pit_speed_limit()}}});
    return all;
}

enum class Format : std::uint8_t { csv, json, svg };
enum class LineName : std::uint8_t {};

template <Format To>
std::optional<Bytes> convert(const AssetRequest& request, std::span<const Setting> settings) {
    const std::optional<Opened> opened = open(request);
    LineName chosen{};
    if (!opened || !read_settings(settings, request.diagnostics, "line", [&](json::Fields& fields) {
            if (To != Format::json) fields.read("line", chosen, kLineNames);
        }))
        return std::nullopt;
    const auto& [asset, car] = *opened;
    const auto name = static_cast<std::size_t>(chosen);
    if (line_named(car, name).empty()) {
        request.diagnostics.error("setting.bad-value",
                                  fmt::format("the asset has no {} line", kLineNames[name]), request.file);
        return std::nullopt;
    }
    return to_bytes(To == Format::csv   ? to_csv(car, name)
                    : To == Format::svg ? to_svg(asset, car, name)
                                        : to_json(asset, car));
}

constexpr std::array<Exporter, 3> kExporters{
    {{".csv", convert<Format::csv>}, {".json", convert<Format::json>}, {".svg", convert<Format::svg>}}};

}  // namespace

Kind kind() {
    return {.name = "race",
            .tag = baked::race::kKind,
            .source_suffix = source::kTrackSuffix,
            .asset_extension = ".obrace",
            .bakes_raw = [](const std::filesystem::path& input) { return has_suffix(input, ".csv"); },
            .bake = bake,
            .describe = describe,
            .exporters = kExporters,
            .elements = elements};
}

}  // namespace ovenbird::track
