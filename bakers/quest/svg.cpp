#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "bakers/quest/picture.h"
#include "formats/common/text.h"

namespace ovenbird::quest {
namespace {

using Shape = Picture::Shape;
using Kind = Campaign::Link::Kind;
using Point = source::CanvasPoint;
using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

constexpr float kMargin = 30;
constexpr float kLetterWidth = 6.9F;
constexpr float kLineHeight = 16;
constexpr const char* kInk = "#26303b";
/// By the kind of link.
constexpr std::array kArrowColours{"#66717e", "#c8453b", "#b9791a", "#2f8a57"};

std::string number(float value) {
    return fmt::format("{:.1f}", value);
}

/// Breaks at spaces, and ends with an ellipsis when there are too many lines.
std::vector<std::string> wrapped(std::string_view text, float width, std::size_t most_lines) {
    const auto letters = static_cast<std::size_t>(std::max(4.0F, width / kLetterWidth));
    std::vector<std::string> lines;
    while (!text.empty() && lines.size() < most_lines) {
        std::size_t end = 0;
        for (std::size_t count = 0; count < letters && end < text.size() && text[end] != '\n'; ++count) {
            ++end;
            while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;  // The rest of a UTF-8 letter.
        }
        const std::size_t space = end < text.size() ? text.find_last_of(" \n", end) : std::string_view::npos;
        if (space != std::string_view::npos) end = space;
        lines.push_back(printable(text.substr(0, end)));
        text.remove_prefix(space != std::string_view::npos ? end + 1 : end);
    }
    if (!text.empty() && !lines.empty()) lines.back() += "…";
    return lines;
}

/// Where the line from a node's centre towards `target` leaves it.
Point edge_towards(const Picture::Node& node, Point target) {
    const float dx = target.x - node.centre->x;
    const float dy = target.y - node.centre->y;
    const float reach = node.shape == Shape::place
                            ? std::hypot(dx, dy) / (node.width / 2)
                            : std::max(std::abs(dx) / (node.width / 2), std::abs(dy) / (node.height / 2));
    return reach > 1 ? Point{node.centre->x + dx / reach, node.centre->y + dy / reach} : target;
}

class Painter {
public:
    explicit Painter(const Picture& picture) : picture_(picture) {}

    std::string run() {
        svg_ = add(document_, "svg",
                   {{"xmlns", "http://www.w3.org/2000/svg"},
                    {"font-family", "Helvetica, Arial, sans-serif"},
                    {"font-size", "13"}});
        svg_.append_child("title").text() = printable(picture_.title).c_str();
        add_markers();
        const pugi::xml_node paper = add(svg_, "rect", {{"fill", "#ffffff"}});
        for (const source::CanvasComment& comment : picture_.comments) draw_comment(comment);
        for (const Picture::Node& node : picture_.nodes) {
            if (node.shape == Shape::frame) draw_frame(node);
        }
        for (const Picture::Arrow& arrow : picture_.arrows) joined_.emplace(arrow.from, arrow.to);
        for (const Picture::Arrow& arrow : picture_.arrows) draw_arrow(arrow);
        for (const Picture::Node& node : picture_.nodes) {
            if (node.shape != Shape::frame) draw_node(node);
        }
        if (low_.x > high_.x) cover({0, 0}, 0, 0);
        const std::array box{number(low_.x - kMargin), number(low_.y - kMargin),
                             number(high_.x - low_.x + 2 * kMargin), number(high_.y - low_.y + 2 * kMargin)};
        set(svg_,
            {{"width", box[2]}, {"height", box[3]}, {"viewBox", fmt::format("{}", fmt::join(box, " "))}});
        set(paper, {{"x", box[0]}, {"y", box[1]}, {"width", box[2]}, {"height", box[3]}});
        std::ostringstream text;
        document_.save(text, " ");
        return text.str();
    }

private:
    static void set(pugi::xml_node node, Attributes attributes) {
        for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
    }

    static pugi::xml_node add(pugi::xml_node parent, const char* name, Attributes attributes) {
        const pugi::xml_node node = parent.append_child(name);
        set(node, attributes);
        return node;
    }

    void cover(Point centre, float width, float height) {
        low_ = {std::min(low_.x, centre.x - width / 2), std::min(low_.y, centre.y - height / 2)};
        high_ = {std::max(high_.x, centre.x + width / 2), std::max(high_.y, centre.y + height / 2)};
    }

    void add_box(Point centre, float width, float height, Attributes look) {
        cover(centre, width, height);
        set(add(svg_, "rect",
                {{"x", number(centre.x - width / 2)},
                 {"y", number(centre.y - height / 2)},
                 {"width", number(width)},
                 {"height", number(height)}}),
            look);
    }

    /// `at` is on the first line's baseline.
    void add_text(const std::vector<std::string>& lines, Point at, Attributes look) {
        for (const std::string& line : lines) {
            pugi::xml_node text = add(svg_, "text", {{"x", number(at.x)}, {"y", number(at.y)}});
            set(text, look);
            text.text() = line.c_str();
            at.y += kLineHeight;
        }
    }

    void add_markers() {
        const pugi::xml_node definitions = svg_.append_child("defs");
        for (std::size_t kind = 0; kind < kArrowColours.size(); ++kind) {
            const pugi::xml_node marker = add(definitions, "marker",
                                              {{"id", fmt::format("end{}", kind)},
                                               {"markerWidth", "10"},
                                               {"markerHeight", "10"},
                                               {"refX", "9"},
                                               {"refY", "5"},
                                               {"orient", "auto"},
                                               {"markerUnits", "userSpaceOnUse"}});
            if (static_cast<Kind>(kind) == Kind::excludes) {
                add(marker, "circle",
                    {{"cx", "5"},
                     {"cy", "5"},
                     {"r", "3.8"},
                     {"fill", "#ffffff"},
                     {"stroke", kArrowColours[kind]},
                     {"stroke-width", "1.4"}});
            } else {
                add(marker, "path", {{"d", "M0 1L10 5L0 9z"}, {"fill", kArrowColours[kind]}});
            }
        }
    }

    void draw_comment(const source::CanvasComment& comment) {
        const std::string colour = comment.colour.empty() ? "#d9b43c" : printable(comment.colour);
        add_box({comment.x + comment.width / 2, comment.y + comment.height / 2}, comment.width,
                comment.height,
                {{"rx", "6"}, {"fill", colour}, {"fill-opacity", "0.12"}, {"stroke", colour}});
        add_text(wrapped(comment.text, comment.width - 24,
                         static_cast<std::size_t>(std::max(1.0F, (comment.height - 12) / kLineHeight))),
                 {comment.x + 12, comment.y + 22}, {{"fill", kInk}, {"font-style", "italic"}});
    }

    void draw_frame(const Picture::Node& frame) {
        add_box(*frame.centre, frame.width, frame.height,
                {{"rx", "12"}, {"fill", "#f2f5f9"}, {"stroke", "#c3ccd8"}});
        add_text(wrapped(frame.label, frame.width - 40, 1),
                 {frame.centre->x - frame.width / 2 + 16, frame.centre->y - frame.height / 2 + 26},
                 {{"fill", "#4a5868"}, {"font-size", "14"}, {"font-weight", "bold"}});
    }

    void draw_arrow(const Picture::Arrow& arrow) {
        const Picture::Node& from = picture_.nodes[arrow.from];
        const Picture::Node& to = picture_.nodes[arrow.to];
        Point start{from.centre->x + from.width / 2, from.centre->y};
        Point end{to.centre->x - to.width / 2, to.centre->y};
        Point middle{(from.centre->x + to.centre->x) / 2, (from.centre->y + to.centre->y) / 2};
        std::string path;
        if (!from.is_bare() && !to.is_bare() && start.x < end.x) {
            const float bend = (start.x + end.x) / 2;
            path = fmt::format("C{0:.1f} {1:.1f} {0:.1f} {2:.1f}", bend, start.y, end.y);
        } else {
            // Two arrows between the same nodes bow apart, and one that runs back bows round what it passes.
            const Point along{to.centre->x - from.centre->x, to.centre->y - from.centre->y};
            const float length = std::max(1.0F, std::hypot(along.x, along.y));
            const bool runs_back = from.is_bare() && along.x < -200;
            if (runs_back || joined_.contains({arrow.to, arrow.from})) {
                const float bow = (runs_back ? -80 : 26) / length;
                middle = {middle.x + along.y * bow, middle.y - along.x * bow};
                start = edge_towards(from, middle);
                end = edge_towards(to, middle);
            } else {
                start = edge_towards(from, *to.centre);
                end = edge_towards(to, *from.centre);
                middle = {(start.x + end.x) / 2, (start.y + end.y) / 2};
            }
            path = fmt::format("Q{:.1f} {:.1f}", middle.x, middle.y);
        }
        const auto kind = static_cast<std::size_t>(arrow.kind);
        const pugi::xml_node line =
            add(svg_, "path",
                {{"d", fmt::format("M{:.1f} {:.1f}{} {:.1f} {:.1f}", start.x, start.y, path, end.x, end.y)},
                 {"fill", "none"},
                 {"stroke", kArrowColours[kind]},
                 {"stroke-width", "1.4"},
                 {"marker-end", fmt::format("url(#end{})", kind)}});
        if (arrow.kind == Kind::excludes) set(line, {{"stroke-dasharray", "5 4"}});
        if (arrow.weight > 1)
            add_text({std::to_string(arrow.weight)}, {middle.x, middle.y - 5},
                     {{"fill", kInk}, {"text-anchor", "middle"}});
    }

    void draw_node(const Picture::Node& node) {
        const Point centre = *node.centre;
        const Attributes centred{{"fill", kInk}, {"text-anchor", "middle"}};
        if (node.shape == Shape::place) {
            add(svg_, "circle",
                {{"cx", number(centre.x)},
                 {"cy", number(centre.y)},
                 {"r", number(node.width / 2)},
                 {"fill", "#ffffff"},
                 {"stroke", kInk},
                 {"stroke-width", "1.5"}});
            if (!node.detail.empty())
                add_text({node.detail == "1" ? "●" : node.detail}, {centre.x, centre.y + 4.5F}, centred);
        } else {
            // By shape: the corners' radius, the fill and the outline.
            constexpr std::array<std::array<const char*, 3>, 6> kLooks{{{"8", "#ffffff", "#3f6fb5"},
                                                                        {"24", "#e2f4e8", "#2f8a57"},
                                                                        {"24", "#fbe6e3", "#c8453b"},
                                                                        {"4", "#fdf3dc", "#b9791a"},
                                                                        {},
                                                                        {"2", kInk, kInk}}};
            const auto [radius, fill, outline] = kLooks[static_cast<std::size_t>(node.shape)];
            add_box(centre, node.width, node.height,
                    {{"rx", radius}, {"fill", fill}, {"stroke", outline}, {"stroke-width", "1.5"}});
        }
        if (node.is_bare()) {
            cover(centre, node.outer_width(), 2 * node.height);
            add_text(wrapped(node.label, 220, 1), {centre.x, centre.y + 34},
                     {{"fill", kInk}, {"text-anchor", "middle"}, {"font-size", "12"}});
            return;
        }
        const std::vector<std::string> lines = wrapped(node.label, node.width - 12, 2);
        const float height = kLineHeight * static_cast<float>(lines.size() + (node.detail.empty() ? 0 : 1));
        add_text(lines, {centre.x, centre.y - height / 2 + 12.5F}, centred);
        add_text(wrapped(node.detail, node.width * 1.3F, 1), {centre.x, centre.y + height / 2 - 3},
                 {{"fill", "#66717e"}, {"text-anchor", "middle"}, {"font-size", "10"}});
    }

    const Picture& picture_;
    pugi::xml_document document_;
    pugi::xml_node svg_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> joined_;
    Point low_{HUGE_VALF, HUGE_VALF};
    Point high_{-HUGE_VALF, -HUGE_VALF};
};

}  // namespace

std::string to_svg(const Campaign& campaign, View view) {
    return Painter(picture_of(campaign, view)).run();
}

}  // namespace ovenbird::quest
