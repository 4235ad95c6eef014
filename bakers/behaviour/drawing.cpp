#include "bakers/behaviour/drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "bakers/behaviour/compiler.h"
#include "formats/common/text.h"

namespace ovenbird::behaviour {
namespace {

constexpr double kWidth = 230;
constexpr double kColumn = 262;
constexpr double kLine = 15;
constexpr double kGap = 8;
constexpr double kMargin = 20;
constexpr std::size_t kLetters = 36;

const char* colour_of(NodeType type) {
    switch (owner_of(type)) {
        case NodeType::action:
            return "#2e8b57";
        case NodeType::condition:
        case NodeType::guard:
            return "#b8860b";
        case NodeType::machine:
            return "#3b7dd8";
        case NodeType::utility:
            return "#d2691e";
        case NodeType::planner:
            return "#8a4fbf";
        case NodeType::rules:
            return "#c0395b";
        case NodeType::vehicle:
            return "#148f9b";
        default:
            return "#6b7280";
    }
}

/// Breaks at spaces. Later lines are indented.
void wrap(std::string text, std::vector<std::string>& lines) {
    while (text.size() > kLetters) {
        std::size_t space = text.rfind(' ', kLetters);
        if (space == std::string::npos || space < 8) space = text.find(' ', kLetters);
        if (space == std::string::npos) break;
        lines.push_back(text.substr(0, space));
        text.replace(0, space + 1, "\u00A0\u00A0");
    }
    lines.push_back(std::move(text));
}

class Drawing {
public:
    explicit Drawing(const Tables& tables) : tables_(tables), svg_(document_.append_child("svg")) {}

    std::string finish() {
        add("rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});
        double top = kMargin;
        for (const format::Behaviour& behaviour : tables_.behaviours) {
            write(kMargin, top + kLine, printable(tables_[behaviour.id]),
                  {{"font-size", "16"}, {"font-weight", "bold"}});
            top = draw(behaviour.root, kMargin, top + 2 * kLine) + kMargin;
        }
        set(svg_, {{"xmlns", "http://www.w3.org/2000/svg"},
                   {"width", number(right_ + kMargin)},
                   {"height", number(top)},
                   {"font-family", "sans-serif"},
                   {"font-size", "11"}});
        std::ostringstream text;
        document_.save(text, "");
        return text.str();
    }

private:
    using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

    static std::string number(double value) { return fmt::format("{}", value); }
    static pugi::xml_node set(pugi::xml_node node, Attributes attributes) {
        for (const auto& [name, value] : attributes) node.append_attribute(name) = value.c_str();
        return node;
    }
    pugi::xml_node add(const char* name, Attributes attributes) {
        return set(svg_.append_child(name), attributes);
    }
    void write(double x, double y, const std::string& text, Attributes attributes) {
        set(add("text", {{"x", number(x)}, {"y", number(y)}}), attributes).text() = text.c_str();
    }

    /// Gives where the next may start.
    double draw(std::uint32_t index, double left, double top) {
        const format::Node& node = tables_.nodes[index];
        const format::Label& label = tables_.labels[index];
        const char* colour = colour_of(type_of(node));
        std::vector<std::string> lines;
        for (const std::string& line : lines_of(tables_, index)) wrap(printable(line), lines);
        const double height = kLine * static_cast<double>(lines.size() + 1) + kGap;
        add("rect", {{"x", number(left)},
                     {"y", number(top)},
                     {"width", number(kWidth)},
                     {"height", number(height)},
                     {"rx", "5"},
                     {"fill", colour},
                     {"fill-opacity", "0.1"},
                     {"stroke", colour}});
        double baseline = top + kLine;
        write(left + kGap, baseline, printable(tables_[label.title.size > 0 ? label.title : label.id]),
              {{"font-weight", "bold"}});
        write(left + kWidth - kGap, baseline, source::as_words(name_of(type_of(node))),
              {{"text-anchor", "end"}, {"fill", colour}});
        for (const std::string& line : lines) write(left + kGap, baseline += kLine, line, {{"fill", "#333"}});
        right_ = std::max(right_, left + kWidth);

        double next = top;
        for (std::uint32_t child = index + 1; child < node.end && type_of(node) != NodeType::subtree;
             child = tables_.nodes[child].end) {
            add("path", {{"d", fmt::format("M{} {}H{}V{}H{}", left + kWidth, top + 11,
                                           left + (kWidth + kColumn) / 2, next + 11, left + kColumn)},
                         {"fill", "none"},
                         {"stroke", "#9ca3af"}});
            next = draw(child, left + kColumn, next);
        }
        return std::max(next, top + height + kGap);
    }

    const Tables& tables_;
    pugi::xml_document document_;
    pugi::xml_node svg_;
    double right_ = kMargin;
};

}  // namespace

std::vector<std::string> lines_of(const Tables& tables, std::uint32_t index) {
    const format::Node& node = tables.nodes[index];
    const NodeType type = type_of(node);
    std::vector<std::string> lines;
    if (tables.labels[index].summary.size > 0) lines.emplace_back(tables[tables.labels[index].summary]);
    if (owner_of(type) == NodeType::machine) {
        for (const format::Transition& each : part(tables.transitions, node.items)) {
            const bool has_target = each.mode <= index_of(TransitionMode::push);
            lines.push_back(fmt::format("→ {}{}{}", has_target ? tables[tables.labels[each.to].id] : "",
                                        has_target && each.summary.size > 0 ? ": " : "",
                                        tables[each.summary]));
        }
    }
    if (type == NodeType::unit || type == NodeType::motor) {
        for (const format::Wire& wire : part(tables.wires, node.items)) {
            lines.push_back(fmt::format("← {} × {}{}", tables[tables.labels[wire.from].id], wire.weight,
                                        wire.curve.count > 0 ? ", curved" : ""));
        }
    }
    return lines;
}

std::string draw_svg(const Tables& tables) {
    return Drawing(tables).finish();
}

}  // namespace ovenbird::behaviour
