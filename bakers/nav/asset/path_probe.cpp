#include "bakers/nav/asset/path_probe.h"

#include <fmt/core.h>

#include <algorithm>

#include "formats/common/asset_error.h"
#include "formats/common/text.h"
#include "runtime/src/nav/locate.h"

namespace ovenbird::nav {
namespace {

constexpr std::string_view kSeparators = ",; \t";

std::vector<std::string_view> split_fields(std::string_view line) {
    std::vector<std::string_view> fields;
    for (std::size_t start = line.find_first_not_of(kSeparators); start < line.size();) {
        const std::size_t end = line.find_first_of(kSeparators, start);
        const std::string_view field = line.substr(start, end - start);
        // A spreadsheet's error, such as #N/A or #DIV/0!, is a broken number and no comment.
        if (field.starts_with('#') && field != "#N/A" && !field.ends_with('!') && !field.ends_with('?'))
            break;
        fields.push_back(field);
        start = line.find_first_not_of(kSeparators, end);
    }
    return fields;
}

bool is_coordinate(std::string_view field) {
    const std::optional<double> number = parse_number(field);
    return number && std::abs(*number) <= std::numeric_limits<float>::max();
}

/// A title may hold a number or two, but a query with one broken number must not pass for a title.
bool is_heading(const std::vector<std::string_view>& fields) {
    return !is_coordinate(fields[0]) && std::ranges::count_if(fields, is_coordinate) < 3;
}

/// Empty for a sound query.
std::string fault_of(std::string_view line, const std::vector<std::string_view>& fields) {
    const auto bad = std::ranges::find_if_not(fields, is_coordinate);
    if (bad != fields.end()) return fmt::format("\"{}\" is not a number", bad->substr(0, 40));
    if (fields.size() == 6) return {};
    const bool commas = line.find(',') != line.npos && line.find_first_of(";\t") != line.npos;
    return fmt::format("this line has {}{}", fields.size(),
                       commas ? "; write decimals with a point, not a comma" : "");
}

template <class Name>
void report_unknown(const AssetRequest& request, std::string_view what, const std::string& name,
                    std::uint32_t count, const Name& name_of) {
    std::vector<std::string> known;
    for (std::uint32_t index = 0; index < count; ++index) known.emplace_back(name_of(index));
    request.diagnostics.error(fmt::format("nav.unknown-{}", what),
                              fmt::format("there is no {} \"{}\"{}", what, name, suggestion(name, known)),
                              request.file);
}

bool apply(const ProbeSettings& settings, const Asset& asset, Overlay& overlay, const AssetRequest& request) {
    const std::size_t errors = request.diagnostics.error_count();
    for (const bool open : {true, false}) {
        for (const std::string& name : open ? settings.open : settings.close) {
            if (overlay.set_gate_open(asset.find_gate(name), open) == Status::ok) continue;
            report_unknown(request, "gate", name, asset.gate_count(),
                           [&](std::uint32_t at) { return asset.gate(at).id; });
        }
    }
    for (const auto& [name, text] : settings.costs) {
        const std::uint32_t area = asset.find_area(name);
        const double number = std::clamp(parse_number(text).value_or(0), 0.0, 2.0 * kMaxCost);
        if (area == kNone) {
            report_unknown(request, "area", name, asset.area_count(),
                           [&](std::uint32_t at) { return asset.area(at).name; });
        } else if (overlay.set_area_cost(
                       area, text == "forbidden" ? kForbidden : static_cast<float>(number)) != Status::ok) {
            request.diagnostics.error(
                "nav.bad-cost",
                fmt::format("the cost of \"{}\" must be from {} to {}, or \"forbidden\", not \"{}\"", name,
                            kMinCost, kMaxCost, text));
        }
    }
    return request.diagnostics.error_count() == errors;
}

}  // namespace

std::optional<std::vector<PathEnds>> read_path_queries(const std::filesystem::path& file,
                                                       Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = read_file(file, diagnostics);
    if (!bytes) return std::nullopt;
    const std::string_view text = as_text(*bytes);
    if (text.find('\0') != std::string_view::npos) {
        diagnostics.error("nav.bad-query", "this is not UTF-8 text; if it is UTF-16, save it as UTF-8", file);
        return std::nullopt;
    }
    std::vector<PathEnds> queries;
    std::uint32_t number = 0;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
        std::string line(text.substr(start, end - start));
        start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
        ++number;
        std::erase(line, '"');
        const std::vector<std::string_view> fields = split_fields(line);
        if (fields.empty() || (queries.empty() && is_heading(fields))) continue;
        if (const std::string fault = fault_of(line, fields); !fault.empty()) {
            diagnostics.error("nav.bad-query",
                              "a query is six numbers, the start's X Y Z and then the goal's, but " + fault,
                              file, {.line = number});
            return std::nullopt;
        }
        const auto at = [&](std::size_t index) { return static_cast<float>(*parse_number(fields[index])); };
        queries.push_back({{at(0), at(1), at(2)}, {at(3), at(4), at(5)}});
    }
    if (queries.empty()) {
        diagnostics.error("nav.bad-query", "the file has no queries: each is a line of six numbers", file);
        return std::nullopt;
    }
    return queries;
}

std::optional<PathProbe> PathProbe::open(const AssetRequest& request, const ProbeSettings& settings) {
    std::optional<OpenedAsset> opened = open_asset(request);
    if (!opened) return std::nullopt;
    Result<Overlay> overlay = Overlay::create(opened->asset);
    Result<Query> query = Query::create(opened->mesh);
    if (!overlay || !query) {
        request.diagnostics.add(asset_error(Status::out_of_memory, request.file));
        return std::nullopt;
    }
    if (!apply(settings, opened->asset, *overlay, request)) return std::nullopt;
    return PathProbe(*std::move(opened), *std::move(overlay), *std::move(query), settings);
}

PathProbe::PathProbe(OpenedAsset opened, Overlay overlay, Query query, const ProbeSettings& settings)
    : opened_(std::move(opened)),
      overlay_(std::move(overlay)),
      query_(std::move(query)),
      exact_(settings.exact),
      snap_(settings.snap),
      points_(256) {}

json::Object PathProbe::find(const PathEnds& ends) {
    // An end well inside a forbidden area is still on the mesh: a path may leave it, or stop short of it.
    const auto locate = [&](Vec3 point) {
        const Location open = opened_.mesh.nearest(point, snap_, &overlay_);
        return open ? open : find_nearest(opened_.mesh.data(), point, snap_);
    };
    const Location from = locate(ends.from);
    const Location to = locate(ends.to);
    const PathOptions options{.overlay = &overlay_, .exact = exact_};
    PathResult result = query_.find_path(from, to, points_, options);
    if (result.point_count > points_.size()) {
        points_.resize(result.point_count);
        result = query_.find_path(from, to, points_, options);
    }
    json::Array points;
    json::Array links;
    for (const PathPoint& point : std::span(points_).first(result.point_count)) {
        if (point.link != kNone) {
            links.emplace_back(
                json::Object{{"id", opened_.asset.link(point.link).id}, {"point", points.size()}});
        }
        points.emplace_back(point.position);
    }
    json::Object report{{"status", to_string(result.status)},
                        {"length", result.length},
                        {"cost", result.cost},
                        {"points", std::move(points)}};
    if (!links.empty()) report.push_back({"links", std::move(links)});
    return report;
}

}  // namespace ovenbird::nav
