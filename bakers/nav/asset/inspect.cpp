#include "bakers/nav/asset/inspect.h"

#include <fmt/format.h>

#include "bakers/nav/asset/tile_files.h"
#include "formats/common/asset_error.h"
#include "formats/exchange/nav/writers.h"

namespace ovenbird::nav {
namespace {

std::vector<std::string_view> profile_names(const Asset& asset) {
    std::vector<std::string_view> names;
    for (std::uint32_t index = 0; index < asset.profile_count(); ++index)
        names.push_back(asset.mesh(index).name());
    return names;
}

std::optional<OpenedAsset> open_without_settings(const AssetRequest& request,
                                                 std::span<const Setting> settings) {
    if (!settings.empty()) {
        request.diagnostics.error(
            "export.unknown-setting",
            fmt::format("this format has no settings, so \"{}\" is unknown", settings[0].key), request.file);
        return std::nullopt;
    }
    return open_asset(request);
}

template <std::string (*kWrite)(const Asset&, Mesh)>
std::optional<Bytes> export_text(const AssetRequest& request, std::span<const Setting> settings) {
    const std::optional<OpenedAsset> opened = open_without_settings(request, settings);
    if (!opened) return std::nullopt;
    return to_bytes(kWrite(opened->asset, opened->mesh));
}

std::optional<Bytes> export_tiles(const AssetRequest& request, std::span<const Setting> settings) {
    const std::optional<OpenedAsset> opened = open_without_settings(request, settings);
    if (!opened) return std::nullopt;
    return write_tile_files(request.bytes, opened->asset);
}

std::optional<Bytes> export_detour(const AssetRequest& request, std::span<const Setting> settings) {
    DetourRefs refs = DetourRefs::bits32;
    for (const auto& [key, value] : settings) {
        if (key != "refs" || (value != "32" && value != "64")) {
            request.diagnostics.error(
                "export.unknown-setting",
                fmt::format("a Detour tile set takes refs=32 or refs=64, not \"{}={}\"", key, value),
                request.file);
            return std::nullopt;
        }
        refs = value == "64" ? DetourRefs::bits64 : DetourRefs::bits32;
    }
    const std::optional<OpenedAsset> opened = open_asset(request);
    if (!opened) return std::nullopt;
    Diagnostics found;
    std::optional<Bytes> bytes = write_detour(opened->asset, opened->mesh, refs, found);
    for (Diagnostic diagnostic : found.all()) {
        diagnostic.file = request.file;
        request.diagnostics.add(std::move(diagnostic));
    }
    return bytes;
}

}  // namespace

std::optional<OpenedAsset> open_asset(const AssetRequest& request) {
    Result<Asset> asset = Asset::open(request.bytes);
    if (!asset) {
        request.diagnostics.add(asset_error(asset.status(), request.file));
        return std::nullopt;
    }
    const std::uint32_t profile = request.profile.empty() ? 0 : asset->find_profile(request.profile);
    if (profile == kNone) {
        request.diagnostics.error("nav.unknown-profile",
                                  fmt::format("there is no profile \"{}\"; the asset has {}", request.profile,
                                              fmt::join(profile_names(*asset), ", ")),
                                  request.file);
        return std::nullopt;
    }
    const Mesh mesh = asset->mesh(profile);
    return OpenedAsset{*std::move(asset), mesh};
}

double area_of(Mesh mesh) {
    double area = 0;
    for (std::uint32_t region = 0; region < mesh.region_count(); ++region) area += mesh.region(region).size;
    return area;
}

std::optional<json::Object> describe_asset(const AssetRequest& request) {
    const std::optional<OpenedAsset> opened = open_asset(request);
    if (!opened) return std::nullopt;
    const auto& [asset, mesh] = *opened;
    const double area = area_of(mesh);
    std::size_t polygons = 0;
    std::size_t triangles = 0;
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        polygons += mesh.polygon_count(tile);
        triangles += mesh.triangle_count(tile);
    }
    const Box bounds = mesh.bounds();
    return json::Object{{"profile", mesh.name()},
                        {"profiles", json::array_of(profile_names(asset))},
                        {"area", std::round(area * 1e4) / 1e4},
                        {"polygons", polygons},
                        {"islands", mesh.island_count()},
                        {"triangles", triangles},
                        {"tiles", mesh.tile_count()},
                        {"bounds", json::Array{bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x,
                                               bounds.max.y, bounds.max.z}},
                        {"nodes", asset.node_count()},
                        {"links", asset.link_count()},
                        {"gates", asset.gate_count()},
                        {"routes", asset.route_count()},
                        {"flow_fields", asset.flow_field_count()}};
}

std::span<const Exporter> exporters() {
    static constexpr std::array<Exporter, 4> kExporters{{{".obj", export_text<write_obj>},
                                                         {".svg", export_text<write_svg>},
                                                         {".navmesh", export_detour},
                                                         {".obtiles", export_tiles}}};
    return kExporters;
}

}  // namespace ovenbird::nav
