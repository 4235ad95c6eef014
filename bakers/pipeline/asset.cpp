#include "bakers/pipeline/asset.h"

#include <fmt/format.h>

#include <algorithm>

#include "bakers/pipeline/id_header.h"
#include "bakers/pipeline/kinds.h"
#include "formats/common/asset_error.h"
#include "formats/common/text.h"
#include "runtime/src/core/asset_view.h"

namespace ovenbird {

const Kind* kind_of_asset(const AssetRequest& asset) {
    const Result<baked::Header> header = read_header(asset.bytes);
    if (!header) {
        asset.diagnostics.add(asset_error(header.status(), asset.file));
        return nullptr;
    }
    const auto kind = std::ranges::find(kinds(), header->kind, &Kind::tag);
    if (kind != kinds().end()) return &*kind;
    asset.diagnostics.error("asset.unknown-kind",
                            "the asset's kind is unknown: it is corrupt, or from a newer version of Ovenbird",
                            asset.file);
    return nullptr;
}

std::optional<json::Object> describe_asset(const AssetRequest& asset) {
    const Kind* kind = kind_of_asset(asset);
    if (kind == nullptr) return std::nullopt;
    const std::optional<json::Object> figures = kind->describe(asset);
    if (!figures) return std::nullopt;
    json::Object report{
        {"kind", kind->name}, {"version", read_header(asset.bytes)->version}, {"bytes", asset.bytes.size()}};
    report.insert(report.end(), figures->begin(), figures->end());
    return report;
}

std::optional<std::vector<AssetElement>> elements_of_asset(const AssetRequest& asset) {
    const Kind* kind = kind_of_asset(asset);
    return kind == nullptr ? std::nullopt : kind->elements(asset);
}

std::optional<Bytes> export_asset(const AssetRequest& asset, const std::filesystem::path& output,
                                  std::span<const Setting> settings) {
    const Kind* kind = kind_of_asset(asset);
    if (kind == nullptr) return std::nullopt;
    if (has_suffix(output, ".h")) {
        IdHeader header;
        return header.add(asset.file.filename(), asset) ? std::optional(to_bytes(header.text()))
                                                        : std::nullopt;
    }
    std::vector<std::string_view> extensions;
    for (const Exporter& exporter : kind->exporters) {
        if (has_suffix(output, exporter.extension)) return exporter.convert(asset, settings);
        extensions.push_back(exporter.extension);
    }
    asset.diagnostics.error(
        "export.unknown-format",
        fmt::format("a {} asset exports to {} or .h", kind->name, fmt::join(extensions, ", ")), output);
    return std::nullopt;
}

}  // namespace ovenbird
