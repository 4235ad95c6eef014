#include "bakers/race/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "bakers/common/markup.h"
#include "bakers/race/plane.h"
#include "formats/common/json.h"

namespace ovenbird::track {
namespace {

constexpr std::array<std::string_view, 10> kColumns{"x_m",          "y_m",
                                                    "z_m",          "s_m",
                                                    "heading_deg",  "curvature_radpm",
                                                    "speed_mps",    "target_speed_mps",
                                                    "room_right_m", "room_left_m"};
// Rounded places wreck the curvature that a reader works out from them.
constexpr std::array<int, 10> kDecimals{6, 6, 3, 3, 3, 6, 3, 3, 3, 3};

constexpr double kPageWidth = 1000;
constexpr double kPageMargin = 40;
constexpr double kFooter = 70;
constexpr int kShades = 32;

Point place_of(const race::Line& line, std::uint32_t index) {
    const auto [x, y] = line.map_point(index);
    return {x, y};
}

std::array<double, 10> row_of(const race::CarClass& car, std::size_t line_name, std::uint32_t index) {
    const race::Line& line = line_named(car, line_name);
    const race::Sample at = line.point(index);
    const Point place = place_of(line, index);
    std::array<double, 10> row{place.x,
                               place.y,
                               at.position.y,
                               at.distance,
                               at.heading * 180 / std::numbers::pi,
                               at.curvature,
                               at.speed,
                               line_name == 0 ? car.target_speed(at.distance) : at.speed,
                               at.room_right,
                               at.room_left};
    for (std::size_t column = 0; column < row.size(); ++column) {
        const double scale = kDecimals[column] == 6 ? 1e6 : 1e3;
        row[column] = std::round(row[column] * scale) / scale + 0.0;
    }
    return row;
}

/// Turns the map into a page.
class Page {
public:
    explicit Page(const race::CarClass& car) : low_(place_of(car.road(), 0)), high_(low_) {
        for (const race::Line* line : {&car.road(), &car.line(race::Route::pit)}) {
            for (std::uint32_t index = 0; index < line->point_count(); ++index) {
                const Point at = place_of(*line, index);
                const double side = std::max(line->point(index).room_left, line->point(index).room_right);
                low_ = {std::min(low_.x, at.x - side), std::min(low_.y, at.y - side)};
                high_ = {std::max(high_.x, at.x + side), std::max(high_.y, at.y + side)};
            }
        }
        scale_ = (kPageWidth - 2 * kPageMargin) / std::max({high_.x - low_.x, high_.y - low_.y, 1e-3});
    }

    double scale() const { return scale_; }
    double height() const { return std::ceil((high_.y - low_.y) * scale_ + 2 * kPageMargin + kFooter); }

    std::string operator()(Point at) const {
        return fmt::format("{:.2f} {:.2f} ", kPageWidth / 2 + (at.x - (low_.x + high_.x) / 2) * scale_,
                           kPageMargin + (high_.y - at.y) * scale_);
    }

    /// Points closer than a pixel add only bytes.
    std::uint32_t stride(const race::Line& line) const {
        const double pixels = std::max(line.length() * scale_, 1.0);
        return static_cast<std::uint32_t>(std::max(1.0, 1.5 * line.point_count() / pixels));
    }

private:
    Point low_;
    Point high_;
    double scale_ = 1;
};

Point edge_of(const race::Line& road, std::uint32_t index, int side) {
    const race::Sample at = road.point(index);
    return place_of(road, index) +
           Point{-std::sin(at.heading), std::cos(at.heading)} * (side > 0 ? at.room_left : -at.room_right);
}

/// The indices to draw, ending on the last point, or on the first again.
std::vector<std::uint32_t> drawn_points(const race::Line& line, const Page& page) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t index = 0; index < line.point_count(); index += page.stride(line))
        indices.push_back(index);
    indices.push_back(line.closed() ? 0 : line.point_count() - 1);
    return indices;
}

std::string road_svg(const race::Line& road, const Page& page, std::string_view fill) {
    std::vector<std::uint32_t> indices = drawn_points(road, page);
    std::string path = "M";
    for (const int side : {1, -1}) {
        for (const std::uint32_t index : indices) path += page(edge_of(road, index, side));
        std::ranges::reverse(indices);
    }
    return fmt::format("<path d=\"{}z\" fill=\"{}\"/>\n", path, fill);
}

std::string colour_of(int shade) {
    return fmt::format("#{:02x}", fmt::join(speed_colour((shade + 0.5) / kShades), ""));
}

}  // namespace

const race::Line& line_named(const race::CarClass& car, std::size_t name) {
    return name + 1 == kLineNames.size() ? car.road() : car.line(static_cast<race::Route>(name));
}

std::array<int, 3> speed_colour(double share) {
    constexpr std::array<std::array<double, 3>, 5> kStops{
        {{235, 50, 60}, {250, 140, 30}, {240, 215, 50}, {70, 205, 150}, {50, 150, 255}}};
    const double place = (share > 0 ? std::min(share, 1.0) : 0) * (kStops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
    std::array<int, 3> colour{};
    for (std::size_t part = 0; part < colour.size(); ++part)
        colour[part] = static_cast<int>(
            std::lerp(kStops[stop][part], kStops[stop + 1][part], place - static_cast<double>(stop)));
    return colour;
}

std::string to_csv(const race::CarClass& car, std::size_t line_name) {
    std::string text = fmt::format("# {}\n", fmt::join(kColumns, ","));
    for (std::uint32_t index = 0; index < line_named(car, line_name).point_count(); ++index) {
        const std::array<double, 10> row = row_of(car, line_name, index);
        for (std::size_t column = 0; column < row.size(); ++column)
            text += fmt::format("{:.{}f}{}", row[column], kDecimals[column],
                                column + 1 < row.size() ? ',' : '\n');
    }
    return text;
}

std::string to_json(const race::Asset& asset, const race::CarClass& car) {
    json::Value lines = json::Object();
    for (std::size_t name = 0; name < kLineNames.size(); ++name) {
        const race::Line& line = line_named(car, name);
        if (line.empty()) continue;
        json::Array points;
        for (std::uint32_t index = 0; index < line.point_count(); ++index) {
            const std::array<double, 10> row = row_of(car, name, index);
            json::Object point;
            for (std::size_t column = 0; column < row.size(); ++column)
                point.push_back({std::string(kColumns[column]), row[column]});
            points.emplace_back(std::move(point));
        }
        json::Value item = json::Object{{"length", line.length()}};
        if (name < static_cast<std::size_t>(race::Route::pit))
            item.set("lap_time", car.lap_time(static_cast<race::Route>(name)));
        lines.set(kLineNames[name], std::move(item.set("points", std::move(points))));
    }
    json::Value root =
        json::Object{{"name", asset.name()},
                     {"car", car.id()},
                     {"axes", "x east, y north, z up; headings anticlockwise from east; left is positive"},
                     {"closed", asset.road().closed()},
                     {"margin", asset.margin()},
                     {"lap_time", car.lap_time()}};
    return json::write(root.set("lines", std::move(lines)));
}

std::string to_svg(const race::Asset& asset, const race::CarClass& car, std::size_t line_name) {
    const Page page(car);
    const race::Line& line = line_named(car, line_name);
    std::string svg = fmt::format(
        R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="15">
<rect width="{0}" height="{1}" fill="#fff"/>
)svg",
        kPageWidth, page.height());
    if (const race::Line& pit = car.line(race::Route::pit); !pit.empty())
        svg += road_svg(pit, page, "#9aa1ad");
    svg += road_svg(car.road(), page, "#3a4150");
    svg += fmt::format("<path d=\"M{}{}\" stroke=\"#fff\" stroke-width=\"3\"/>\n",
                       page(edge_of(car.road(), 0, 1)), page(edge_of(car.road(), 0, -1)));

    float slowest = line.point(0).speed;
    float fastest = slowest;
    for (std::uint32_t index = 0; index < line.point_count(); ++index) {
        slowest = std::min(slowest, line.point(index).speed);
        fastest = std::max(fastest, line.point(index).speed);
    }
    std::array<std::string, kShades> paths;
    const std::vector<std::uint32_t> indices = drawn_points(line, page);
    for (std::size_t index = 0, last = kShades; index + 1 < indices.size(); ++index) {
        const float share = (line.point(indices[index]).speed - slowest) / std::max(fastest - slowest, 0.1F);
        const auto shade = static_cast<std::size_t>(std::clamp(share * kShades, 0.0F, kShades - 1.0F));
        if (shade != last) paths[shade] += "M" + page(place_of(line, indices[index]));
        paths[shade] += page(place_of(line, indices[index + 1]));
        last = shade;
    }
    const double top = page.height() - kFooter;
    const double legend = kPageWidth - kPageMargin - 8 * kShades;
    const double stroke = std::clamp(car.car().width * page.scale(), 2.2, 6.0);
    for (int shade = 0; shade < kShades; ++shade) {
        svg += fmt::format("<rect x=\"{}\" y=\"{}\" width=\"8.5\" height=\"12\" fill=\"{}\"/>\n",
                           legend + 8 * shade, top + 8, colour_of(shade));
        if (paths[shade].empty()) continue;
        svg += fmt::format(
            "<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{:.1f}\" stroke-linecap=\"round\"/>\n",
            paths[shade], colour_of(shade), stroke);
    }
    const float time = line_name < static_cast<std::size_t>(race::Route::pit)
                           ? car.lap_time(static_cast<race::Route>(line_name))
                           : 0;
    return svg + fmt::format(
                     R"svg(<text x="{0}" y="{1}" font-size="20" font-weight="bold" fill="#222">{2}</text>
<g fill="#666" transform="translate(0 {3})"><text x="{0}">{4} line, car "{5}": {6:.0f} m{7}</text>
<text x="{8}">{9:.1f} m/s</text><text x="{10}" text-anchor="end">{11:.1f} m/s</text></g>
</svg>
)svg",
                     kPageMargin, top + 18, as_xml(asset.name()), top + 42, kLineNames[line_name],
                     as_xml(car.id()), line.length(), time > 0 ? fmt::format(" in {:.2f} s", time) : "",
                     legend, slowest, kPageWidth - kPageMargin, fastest);
}

}  // namespace ovenbird::track
