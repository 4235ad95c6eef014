// The mesh is cut into bands of height and painted from the lowest up, so upper floors hide those below.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "formats/common/text.h"
#include "formats/exchange/nav/welded_mesh.h"
#include "formats/exchange/nav/writers.h"

namespace ovenbird::nav {
namespace {

constexpr int kBands = 32;
// In pixels.
constexpr float kMapWidth = 1000;
constexpr float kMapHeight = 860;
constexpr float kMargin = 36;
constexpr float kLegendWidth = 200;
constexpr float kLegendRow = 22;
constexpr float kLetterWidth = 6.4F;
constexpr std::size_t kMostLegendRows = 24;

constexpr const char* kBackground = "#141a24";
constexpr const char* kInk = "#e8edf4";
constexpr const char* kLinkColour = "#ffd166";
constexpr const char* kRouteColour = "#f78fb3";
constexpr Vec3 kGateColour{239, 83, 80};
constexpr std::array<Vec3, 4> kHeightColours{
    {{52, 106, 88}, {92, 148, 98}, {170, 184, 122}, {236, 226, 188}}};
constexpr std::array<Vec3, 6> kAreaColours{
    {{62, 128, 204}, {150, 120, 226}, {214, 140, 66}, {224, 122, 176}, {64, 200, 208}, {160, 160, 170}}};
constexpr std::array<const char*, 6> kNodeColours{"#ffffff", "#ff9f43", "#7ee787",
                                                  "#d2a8ff", "#79c0ff", "#ff7b72"};

Vec3 mix(Vec3 a, Vec3 b, float share) {
    return a + (b - a) * share;
}

std::string hex(Vec3 colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", std::lround(colour.x), std::lround(colour.y),
                       std::lround(colour.z));
}

Vec3 band_colour(int band) {
    const float at = static_cast<float>(band) / kBands * (kHeightColours.size() - 1);
    const auto below = static_cast<std::size_t>(at);
    return mix(kHeightColours[below], kHeightColours[below + 1], at - static_cast<float>(below));
}

/// The part of a polygon, or of a segment, on one side of a height.
std::vector<Vec3> clip(const std::vector<Vec3>& points, float y, float sign) {
    std::vector<Vec3> kept;
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Vec3 a = points[index];
        const Vec3 b = points[(index + 1) % points.size()];
        const bool inside = (a.y - y) * sign >= 0;
        if (inside) kept.push_back(a);
        const bool closes_segment = points.size() == 2 && index == 1;
        if (inside != ((b.y - y) * sign >= 0) && !closes_segment)
            kept.push_back(mix(a, b, (y - a.y) / (b.y - a.y)));
    }
    return kept;
}

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes) {
    pugi::xml_node node = parent.append_child(name);
    for (const auto& [key, value] : attributes) node.append_attribute(key) = value.c_str();
    return node;
}

std::string number(float value) {
    return fmt::format("{}", std::round(value * 10.0) / 10 + 0.0);
}

class Picture {
public:
    Picture(const Asset& asset, Mesh mesh) : asset_(asset), mesh_(mesh), bounds_(mesh.bounds()) {
        const Vec3 size = bounds_.max - bounds_.min;
        scale_ = std::min(kMapWidth / std::max(size.x, 1.0F), kMapHeight / std::max(size.z, 1.0F));
        // A flat level must not spend the whole palette on its kerbs.
        band_height_ = std::max(size.y, 4.0F) / kBands;
        legend_x_ = size.x * scale_ + 2 * kMargin;
        svg_ = add(document_, "svg",
                   {{"xmlns", "http://www.w3.org/2000/svg"},
                    {"font-family", "DejaVu Sans, Verdana, sans-serif"},
                    {"font-size", "11"},
                    {"stroke-linejoin", "round"},
                    {"stroke-linecap", "round"}});
    }

    std::string draw() {
        add(svg_, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", kBackground}});
        draw_ground();
        draw_joins_and_routes();
        draw_links();
        draw_nodes();
        draw_labels();
        const float legend_height = draw_legend();
        const std::string width = number(std::ceil(legend_x_ + kLegendWidth));
        const std::string height = number(std::ceil(std::max(y_of(bounds_.max), legend_height) + kMargin));
        svg_.append_attribute("width") = width.c_str();
        svg_.append_attribute("height") = height.c_str();
        svg_.append_attribute("viewBox") = fmt::format("0 0 {} {}", width, height).c_str();
        std::ostringstream text;
        document_.save(text, "");
        return std::move(text).str();
    }

private:
    struct Band {
        std::map<std::uint32_t, std::string> fills;  ///< By area. Gates are under kNone.
        std::string edges;
        std::string walls;
    };
    struct Label {
        std::string_view text;
        Vec3 at;
    };
    struct Key {
        std::string text;
        std::string colour;
        enum Shape : std::uint8_t { patch, line, dot } shape;
    };

    float x_of(Vec3 point) const { return kMargin + (point.x - bounds_.min.x) * scale_; }
    float y_of(Vec3 point) const { return kMargin + (point.z - bounds_.min.z) * scale_; }
    std::string at(Vec3 point) const { return number(x_of(point)) + " " + number(y_of(point)); }
    int band_of(float y) const {
        const float band = (y - bounds_.min.y) / band_height_;
        return band >= 1 ? static_cast<int>(std::min(band, kBands - 1.0F)) : 0;
    }

    std::string path(std::span<const Vec3> points) const {
        std::string text;
        for (const Vec3 point : points) text += (text.empty() ? "M" : " ") + at(point);
        return text;
    }

    /// Calls `use(band, path)` for each band's part of a polygon or segment.
    template <class Use>
    void cut(const std::vector<Vec3>& points, const Use& use) const {
        const auto [lowest, highest] = std::ranges::minmax(points, {}, &Vec3::y);
        const int first = band_of(lowest.y);
        const int last = band_of(highest.y);
        for (int band = first; band <= last; ++band) {
            const float bottom = bounds_.min.y + static_cast<float>(band) * band_height_;
            std::vector<Vec3> part = band > first ? clip(points, bottom, 1) : points;
            if (band < last) part = clip(part, bottom + band_height_, -1);
            if (part.size() >= 2) use(static_cast<std::size_t>(band), path(part));
        }
    }

    static void stroke(pugi::xml_node parent, const std::string& data, const std::string& colour, float width,
                       float opacity = 1, const char* dashes = nullptr) {
        if (data.empty()) return;
        pugi::xml_node node =
            add(parent, "path", {{"fill", "none"}, {"stroke", colour}, {"stroke-width", number(width)}});
        if (opacity < 1) node.append_attribute("stroke-opacity") = fmt::format("{}", opacity).c_str();
        if (dashes != nullptr) node.append_attribute("stroke-dasharray") = dashes;
        node.append_attribute("d") = data.c_str();
    }

    static Vec3 tint(std::uint32_t area) {
        return area == kNone ? kGateColour : kAreaColours[(area - 1) % kAreaColours.size()];
    }

    void draw_ground() {
        const WeldedMesh welded = weld(mesh_);
        std::vector<Band> bands(kBands);
        std::map<std::pair<std::uint32_t, std::uint32_t>, int> edge_uses;
        std::map<std::uint32_t, Vec3> gate_spots;
        std::set<std::uint32_t> tints;
        std::string gates;
        for (const WeldedMesh::Triangle& triangle : welded.triangles) {
            std::vector<Vec3> points;
            for (std::size_t corner = 0; corner < 3; ++corner) {
                points.push_back(welded.vertices[triangle.corners[corner]]);
                ++edge_uses[std::minmax(triangle.corners[corner], triangle.corners[(corner + 1) % 3])];
            }
            const std::uint32_t area = triangle.gate != kNone ? kNone : triangle.area;
            if (area != 0) tints.insert(area);
            if (triangle.gate != kNone) {
                gate_spots.try_emplace(triangle.gate, (points[0] + points[1] + points[2]) * (1.0F / 3));
                gates += path(points) + "Z";
            }
            cut(points,
                [&](std::size_t band, const std::string& data) { bands[band].fills[area] += data + "Z"; });
        }
        for (const auto& [edge, uses] : edge_uses) {
            const auto lines = uses == 1 ? &Band::walls : &Band::edges;
            cut({welded.vertices[edge.first], welded.vertices[edge.second]},
                [&](std::size_t band, const std::string& data) { bands[band].*lines += data; });
        }
        const pugi::xml_node ground = add(svg_, "g", {{"id", "ground"}});
        for (int index = 0; index < kBands; ++index) {
            const Band& band = bands[static_cast<std::size_t>(index)];
            for (const auto& [area, data] : band.fills) {
                const std::string colour =
                    hex(area == 0 ? band_colour(index) : mix(band_colour(index), tint(area), 0.8F));
                // The hairline hides the cracks that smoothing leaves between bands.
                add(ground, "path",
                    {{"fill", colour}, {"stroke", colour}, {"stroke-width", "0.6"}, {"d", data}});
            }
            stroke(ground, band.edges, kBackground, 0.5F, 0.22F);
            stroke(ground, band.walls, "#0a0e14", 1.2F);
        }
        // A gate is mostly under an arch, so it shows through.
        if (!gates.empty())
            add(ground, "path", {{"fill", hex(kGateColour)}, {"opacity", "0.7"}, {"d", gates}});
        for (const std::uint32_t area : tints) {
            const AreaInfo info = asset_.area(area);
            keys_.push_back({area == kNone ? "gate" : fmt::format("{} ×{}", info.name, info.cost),
                             hex(tint(area)), Key::patch});
        }
        for (const auto& [gate, spot] : gate_spots) labels_.push_back({asset_.gate(gate).id, spot});
    }

    void draw_joins_and_routes() {
        std::string joins;
        for (std::uint32_t node = 0; node < asset_.node_count(); ++node) {
            for (const std::uint32_t other : mesh_.node_joins(node)) {
                if (other < node && std::ranges::binary_search(mesh_.node_joins(other), node)) continue;
                joins +=
                    path(std::array{mesh_.node_location(node).position, mesh_.node_location(other).position});
            }
        }
        stroke(svg_, joins, kInk, 1, 0.3F);
        std::string routes;
        for (std::uint32_t index = 0; index < asset_.route_count(); ++index) {
            const RouteInfo route = asset_.route(index);
            if (!mesh_.has_route(index) || route.stops.size() < 2) continue;
            std::vector<Vec3> points;
            for (const RouteStop stop : route.stops) points.push_back(asset_.node(stop.node).position);
            routes += path(points) + (route.loop ? "Z" : "");
        }
        stroke(svg_, routes, kRouteColour, 2, 1, "1 5");
        if (!routes.empty()) keys_.push_back({"patrol", kRouteColour, Key::line});
    }

    /// Two strokes that meet at `tip`, as at the end of a line from `from`.
    std::string arrow_head(Vec3 from, Vec3 tip) const {
        const Vec3 back = (from - tip) * (7 / scale_ / plan_length(from - tip));
        const Vec3 aside{back.z * 0.55F, 0, -back.x * 0.55F};
        return path(std::array{tip + back + aside, tip, tip + back - aside});
    }

    void draw_links() {
        std::string lines;
        for (std::uint32_t index = 0; index < asset_.link_count(); ++index) {
            const auto [start, end] = mesh_.link_ends(index);
            if (!start) continue;
            const Vec3 from = start.position;
            const Vec3 to = end.position;
            if (plan_length(to - from) * scale_ < 6) {
                // A ladder or a lift is a point from above, so it gets a ring.
                lines += fmt::format("M{}m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", at(from));
            } else {
                const Vec3 bend = mix(from, to, 0.5F) + Vec3{to.z - from.z, 0, from.x - to.x} * 0.2F;
                lines += fmt::format("M{}Q{} {}", at(from), at(bend), at(to)) + arrow_head(bend, to);
                if (asset_.link(index).two_way) lines += arrow_head(bend, from);
            }
            labels_.push_back({asset_.link(index).id, from.x > to.x ? from : to});
        }
        stroke(svg_, lines, kBackground, 4, 0.6F);
        stroke(svg_, lines, kLinkColour, 2);
        if (!lines.empty()) keys_.push_back({"link", kLinkColour, Key::line});
    }

    void draw_nodes() {
        constexpr float kRadians = 3.14159265F / 180;
        std::map<std::string_view, const char*> colours;
        for (std::uint32_t index = 0; index < asset_.node_count(); ++index) {
            const Location location = mesh_.node_location(index);
            if (!location) continue;
            const NodeInfo node = asset_.node(index);
            const auto [colour, is_new] =
                colours.try_emplace(node.type, kNodeColours[colours.size() % kNodeColours.size()]);
            if (is_new) keys_.push_back({std::string(node.type), colour->second, Key::dot});
            const Vec3 forward{-std::sin(node.facing * kRadians), 0, -std::cos(node.facing * kRadians)};
            const Vec3 spot = location.position;
            stroke(svg_, path(std::array{spot, spot + forward * (10 / scale_)}), colour->second, 1.6F);
            draw_dot(x_of(spot), y_of(spot), colour->second).append_child("title").text() =
                printable(node.id).c_str();
            labels_.push_back({node.id, spot});
        }
    }

    pugi::xml_node draw_dot(float x, float y, const std::string& colour) {
        return add(svg_, "circle",
                   {{"cx", number(x)},
                    {"cy", number(y)},
                    {"r", "4.5"},
                    {"fill", colour},
                    {"stroke", kBackground},
                    {"stroke-width", "1.5"}});
    }

    void write(pugi::xml_node parent, float x, float y, std::string_view text) {
        add(parent, "text", {{"x", number(x)}, {"y", number(y)}}).text() = printable(text).c_str();
    }

    /// A label goes wherever beside its spot it covers no other label or spot. With no such place it is left
    /// out.
    void draw_labels() {
        constexpr std::size_t kMostLabels = 200;
        if (labels_.size() > kMostLabels) return;
        using Rectangle = std::array<float, 4>;
        std::vector<Rectangle> taken;
        for (const Label& label : labels_) {
            taken.push_back({x_of(label.at) - 5, y_of(label.at) - 5, x_of(label.at) + 5, y_of(label.at) + 5});
        }
        const pugi::xml_node halos =
            add(svg_, "g", {{"stroke", kBackground}, {"stroke-width", "3"}, {"opacity", "0.7"}});
        const pugi::xml_node texts = add(svg_, "g", {{"fill", kInk}});
        for (const Label& label : labels_) {
            const float width = static_cast<float>(label.text.size()) * kLetterWidth;
            for (const auto& [right, down] :
                 {std::pair(9.0F, -6.0F), {-9 - width, -6}, {-width / 2, -22}, {-width / 2, 9}}) {
                const float x = x_of(label.at) + right;
                const float y = y_of(label.at) + down;
                const Rectangle box{x, y, x + width, y + 12};
                const auto overlaps = [&](const Rectangle& other) {
                    return box[0] < other[2] && other[0] < box[2] && box[1] < other[3] && other[1] < box[3];
                };
                if (x < 0 || box[2] > legend_x_ || std::ranges::any_of(taken, overlaps)) continue;
                taken.push_back(box);
                write(halos, x, y + 10, label.text);
                write(texts, x, y + 10, label.text);
                break;
            }
        }
    }

    /// Gives the y of its foot.
    float draw_legend() {
        constexpr float kBarWidth = 160;
        const pugi::xml_node legend = add(svg_, "g", {{"id", "legend"}, {"fill", kInk}});
        const float x = legend_x_;
        float y = kMargin + 10;
        write(add(legend, "g", {{"font-size", "15"}, {"font-weight", "bold"}}), x, y, mesh_.name());
        double size = 0;
        for (std::uint32_t region = 0; region < mesh_.region_count(); ++region)
            size += mesh_.region(region).size;
        const std::uint32_t islands = mesh_.island_count();
        write(legend, x, y += 20,
              fmt::format("{:.0f} m², {} island{}", size, islands, islands == 1 ? "" : "s"));

        y += 18;
        for (int band = 0; band < kBands; ++band) {
            add(legend, "rect",
                {{"x", number(x + kBarWidth * static_cast<float>(band) / kBands)},
                 {"y", number(y)},
                 {"width", number(kBarWidth / kBands + 0.5F)},
                 {"height", "10"},
                 {"fill", hex(band_colour(band))}});
        }
        write(legend, x, y += 24, number(bounds_.min.y) + " m");
        write(add(legend, "g", {{"text-anchor", "end"}}), x + kBarWidth, y,
              number(bounds_.min.y + kBands * band_height_) + " m");

        // The longest bar of 1, 2 or 5 times a power of ten that fits.
        const float room = kBarWidth * 0.7F / scale_;
        const float power = std::pow(10.0F, std::floor(std::log10(room)));
        const float metres = power * (room >= 5 * power ? 5.0F : room >= 2 * power ? 2.0F : 1.0F);
        y += 20;
        stroke(legend, fmt::format("M{} {}v4h{}v-4", number(x), number(y), number(metres * scale_)), kInk,
               1.2F);
        write(legend, x + metres * scale_ + 8, y + 6, fmt::format("{:g} m", metres));

        y += 12;
        for (const Key& key : std::span(keys_).first(std::min(keys_.size(), kMostLegendRows))) {
            y += kLegendRow;
            if (key.shape == Key::dot) draw_dot(x + 7, y - 4, key.colour);
            if (key.shape == Key::line)
                stroke(legend, fmt::format("M{} {}h14", number(x), number(y - 4)), key.colour, 2);
            if (key.shape == Key::patch) {
                add(legend, "rect",
                    {{"x", number(x)},
                     {"y", number(y - 10)},
                     {"width", "14"},
                     {"height", "12"},
                     {"rx", "2"},
                     {"fill", key.colour}});
            }
            write(legend, x + 22, y, key.text);
        }
        return y;
    }

    const Asset& asset_;
    Mesh mesh_;
    Box bounds_;
    float scale_;
    float band_height_;
    float legend_x_;
    pugi::xml_document document_;
    pugi::xml_node svg_;
    std::vector<Label> labels_;
    std::vector<Key> keys_;
};

}  // namespace

std::string write_svg(const Asset& asset, Mesh mesh) {
    return Picture(asset, mesh).draw();
}

}  // namespace ovenbird::nav
