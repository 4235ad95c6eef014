#include "editor/behaviour/drawing.h"

#include <ovenbird/behaviour.h>

#include <QFontMetricsF>
#include <QGuiApplication>
#include <unordered_set>

#include "bakers/common/graph_layout.h"
#include "editor/graph/geometry.h"
#include "editor/shell/text.h"

namespace ovenbird::editor::behaviours {
namespace {

using graph::Shape;
using graph::Tone;

constexpr double kColumnGap = 40;
constexpr double kRowGap = 12;
constexpr double kBodyGap = 20;
constexpr QPointF kFrameCorner{graph::kFramePadding, graph::kFrameHeader + graph::kFramePadding / 2};
constexpr QSizeF kFrameExtra{2 * graph::kFramePadding, kFrameCorner.y() + graph::kFramePadding};

Tone tone_of(NodeType type) {
    using enum NodeType;
    if (type == action || type == set || type == wait || type == step || type == motor) return Tone::green;
    if (type == condition || type == guard || type == sensor || type == rule) return Tone::amber;
    if (type == succeed || type == fail || (type >= invert && type <= cooldown)) return Tone::grey;
    if (type == goal || type == team_goal) return Tone::red;
    if (type >= sequence && type <= if_else) return Tone::blue;
    return is_part(type) ? Tone::teal : Tone::violet;
}

double width_of(const QString& text, int pixels, QFont::Weight weight) {
    QFont font = QGuiApplication::font();
    font.setPixelSize(pixels);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    return QFontMetricsF(font).horizontalAdvance(text);
}

/// A run of the scene's nodes that moves as one, with its top left corner at the origin.
struct Block {
    std::size_t first = 0;
    std::size_t last = 0;
    QSizeF size;
    double entry = 0;  ///< The height at which an edge comes in.
};

class Drawer {
public:
    Drawer(const File& file, const source::Behaviour& canvas)
        : canvas_(canvas), variables_(source::variables_of(file.blackboard)) {
        for (const Node& node : canvas.nodes) undrawn_.emplace(node.id, &node);
    }

    Sheet run() {
        constexpr double kLooseGap = 48;
        double top = 0;
        const auto draw_tree = [&](const Id& id) {
            if (const Node* node = take(id)) {
                const Block block = draw(*node, {}, 0);
                shift(block, {0, top});
                top += block.size.height() + kLooseGap;
            }
        };
        draw_tree(canvas_.root);
        for (const auto& [id, node] : undrawn_) sheet_.loose.push_back(id);
        std::unordered_set<Id> held;
        for (const Node& node : canvas_.nodes) held.insert(node.children.begin(), node.children.end());
        for (const Node& node : canvas_.nodes) {
            if (!held.contains(node.id)) draw_tree(node.id);
        }
        // What is left lies in a loop of children, or too deep.
        for (const Node& node : canvas_.nodes) draw_tree(node.id);
        for (const source::CanvasComment& comment : canvas_.comments) {
            const QString text = to_qt(comment.text);
            nodes().push_back({.id = comment.id,
                               .shape = Shape::comment,
                               .box = {comment.x, comment.y, comment.width, comment.height},
                               .title = text.section(u'\n', 0, 0),
                               .detail = text.section(u'\n', 1),
                               .tone = Tone::amber,
                               .has_port = false});
        }
        sheet_.scene.hint = "Press A to add a node.";
        return std::move(sheet_);
    }

private:
    std::vector<graph::Node>& nodes() { return sheet_.scene.nodes; }

    /// Each node is drawn once, however many name it.
    const Node* take(const Id& id) {
        const auto entry = undrawn_.extract(id);
        return entry ? entry.mapped() : nullptr;
    }

    void shift(const Block& block, QPointF offset) {
        for (std::size_t index = block.first; index < block.last; ++index)
            nodes()[index].box.translate(offset);
    }

    QString detail_of(const Node& node) const {
        QString detail = to_qt(source::summary_of(node, variables_));
        const bool named_by_summary =
            node.title.empty() && (node.type == NodeType::action || node.type == NodeType::subtree);
        if (named_by_summary) return detail.mid(title_of(node).size() + 2);
        const bool hides_type =
            !node.title.empty() ? node.type > NodeType::subtree && node.type != NodeType::state
                                : behaviour::owner_of(node.type) == NodeType::planner && is_part(node.type);
        if (!hides_type) return detail;
        const QString type =
            to_qt(source::as_words(source::kBehaviourNodeNames[static_cast<std::size_t>(node.type)]))
                .replace(u'_', u' ');
        return detail.isEmpty() ? type : type + " · " + detail;
    }

    std::size_t add_card(const Node& node, const Id& frame) {
        graph::Node card{.id = node.id,
                         .title = title_of(node),
                         .detail = detail_of(node),
                         .tone = tone_of(node.type),
                         .parent = frame};
        // From afar only titles show, and "Condition" would say nothing.
        if (node.title.empty() && !card.detail.isEmpty() &&
            (node.type == NodeType::condition || node.type == NodeType::guard)) {
            const std::string test = node.when.empty() ? "" : "if " + source::to_words(node.when, variables_);
            if (!test.empty())
                card.detail =
                    std::exchange(card.title, to_qt(test)).toLower() + card.detail.mid(to_qt(test).size());
        }
        card.tooltip =
            QString("%1 (%2)\n%3")
                .arg(words_of(node.type).name, to_qt(node.id), to_qt(source::summary_of(node, variables_)))
                .trimmed();
        card.has_port = behaviour::child_range(node.type).most > 0 || node.type == NodeType::sensor ||
                        node.type == NodeType::unit;
        const double text =
            std::max(width_of(card.title, 16, QFont::Normal), width_of(card.detail, 11, QFont::Normal));
        card.box = {0, 0, std::ceil(std::clamp(text + 28, 96.0, 250.0)), card.detail.isEmpty() ? 40.0 : 48.0};
        nodes().push_back(std::move(card));
        return nodes().size() - 1;
    }

    Block draw(const Node& node, const Id& frame, std::uint32_t depth) {
        const bool is_frame = node.type == NodeType::machine || node.type == NodeType::vehicle;
        return is_frame ? draw_frame(node, frame, depth) : draw_tree(node, frame, depth);
    }

    Block draw_tree(const Node& node, const Id& frame, std::uint32_t depth) {
        const std::size_t card = add_card(node, frame);
        const QSizeF own = nodes()[card].box.size();
        QSizeF size(own.width(), 0);
        std::vector<double> entries;
        for (std::size_t index = 0; index < node.children.size(); ++index) {
            sheet_.scene.edges.push_back({.id = Link{Link::Kind::child, node.id, index}.id(),
                                          .from = node.id,
                                          .to = node.children[index],
                                          .head = graph::Head::none});
            const Node* child = depth < behaviour::kMaxDepth ? take(node.children[index]) : nullptr;
            if (child == nullptr) continue;
            const Block block = draw(*child, frame, depth + 1);
            const double top = entries.empty() ? 0 : size.height() + kRowGap;
            shift(block, {own.width() + kColumnGap, top});
            entries.push_back(top + block.entry);
            size = {std::max(size.width(), own.width() + kColumnGap + block.size.width()),
                    top + block.size.height()};
        }
        const double middle = entries.empty() ? 0 : (entries.front() + entries.back()) / 2;
        const double overhang = std::max(0.0, own.height() / 2 - middle);
        nodes()[card].box.moveTop(middle - own.height() / 2);
        const Block block{card,
                          nodes().size(),
                          {size.width(), std::max(size.height(), middle + own.height() / 2) + overhang},
                          middle + overhang};
        shift(block, {0, overhang});
        return block;
    }

    /// A pill for what a transition leaves or enters that is no state.
    Id add_terminal(const Node& machine, const std::string& word, const Id& stands_for) {
        const Id id = word + ":" + machine.id;
        if (sheet_.stands_for.emplace(id, stands_for).second) {
            nodes().push_back({.id = id,
                               .shape = Shape::pill,
                               .box = {0, 0, 96, 32},
                               .title = to_qt(word),
                               .tone = Tone::grey,
                               .parent = machine.id,
                               .has_port = stands_for == machine.id,
                               .locked = true});
        }
        return id;
    }

    void add_links(const Node& owner, const Node& from) {
        using Mode = behaviour::TransitionMode;
        for (std::size_t index = 0; index < from.transitions.size(); ++index) {
            const source::BehaviourTransition& transition = from.transitions[index];
            graph::Edge edge{Link{Link::Kind::transition, from.id, index}.id(), from.id, transition.to,
                             to_qt(source::summary_of(transition, variables_))};
            if (&from == &owner) edge.from = add_terminal(owner, "any state", owner.id);
            if (transition.mode > Mode::push)
                edge.to = add_terminal(
                    owner,
                    std::string(source::kTransitionModeNames[static_cast<std::size_t>(transition.mode)]),
                    edge.id);
            edge.tone =
                transition.mode == Mode::push || transition.mode == Mode::pop ? Tone::violet : Tone::grey;
            edge.dashed = !transition.fuzzy.empty() || transition.rate > 0;
            edge.tooltip = edge.label;
            // Its end says that already.
            if (transition.mode > Mode::push) edge.label = edge.label.section(", ", 1);
            sheet_.scene.edges.push_back(std::move(edge));
        }
        for (std::size_t index = 0; index < from.wires.size(); ++index) {
            const source::BehaviourWire& wire = from.wires[index];
            const bool inhibits = wire.weight < 0;
            sheet_.scene.edges.push_back(
                {Link{Link::Kind::wire, from.id, index}.id(), from.id, wire.to,
                 QString::asprintf("%+g", double{wire.weight}) + (wire.curve.empty() ? "" : " ∿"),
                 inhibits ? graph::Head::dot : graph::Head::arrow, inhibits ? Tone::red : Tone::green});
        }
    }

    /// The nodes from `first` on, joined by the edges from `first_edge` on. Gives the size of them all.
    QSizeF place_parts(std::span<const Node* const> parts, std::size_t first, std::size_t first_edge) {
        const std::span<graph::Node> cards = std::span(nodes()).subspan(first);
        std::vector<layout::Node> sizes;
        std::unordered_map<Id, std::uint32_t> places;
        for (const graph::Node& card : cards) {
            places.emplace(card.id, static_cast<std::uint32_t>(sizes.size()));
            sizes.push_back({static_cast<float>(card.box.height()), static_cast<float>(card.box.width())});
        }
        std::vector<layout::Edge> edges;
        for (const graph::Edge& edge : std::span(sheet_.scene.edges).subspan(first_edge)) {
            if (places.contains(edge.to)) edges.push_back({places[edge.from], places[edge.to]});
        }
        // The layout runs to the right, and a machine reads better downward, where labels take no room.
        const std::vector<layout::Centre> centres = layout::arrange(sizes, edges, {.column = 84, .row = 130});
        QRectF all;
        for (std::size_t index = 0; index < cards.size(); ++index) {
            if (index >= parts.size() || !parts[index]->position) continue;
            cards[index].box.moveCenter({parts[index]->position->x, parts[index]->position->y});
            all |= cards[index].box;
        }
        const bool is_automatic = all.isNull();
        QPointF spare(all.left(), all.bottom() + 64);
        for (std::size_t index = 0; index < cards.size(); ++index) {
            if (index < parts.size() && parts[index]->position) continue;
            if (is_automatic) {
                cards[index].box.moveCenter({centres[index].y, centres[index].x});
            } else {
                cards[index].box.moveTopLeft(spare);
                spare.rx() += cards[index].box.width() + 64;
            }
            all |= cards[index].box;
        }
        shift({first, nodes().size()}, -all.topLeft());
        return all.size();
    }

    /// Sensors along the top, and motors along the bottom, so that straight wires look straight.
    QSizeF place_vehicle(std::span<const Node* const> parts, std::size_t first) {
        constexpr QSizeF kCell(270, 132);
        const bool has_units = std::ranges::count(parts, NodeType::unit, &Node::type) > 0;
        std::array<int, 3> counts{};
        QRectF all;
        for (std::size_t index = 0; index < parts.size(); ++index) {
            const NodeType type = parts[index]->type;
            const std::size_t row = type == NodeType::sensor               ? 0
                                    : type == NodeType::motor && has_units ? 2
                                                                           : 1;
            QRectF& box = nodes()[first + index].box;
            box.moveCenter({kCell.width() * counts[row]++, kCell.height() * static_cast<double>(row)});
            all |= box;
        }
        shift({first, nodes().size()}, -all.topLeft());
        return all.size();
    }

    /// Each in a frame of its own, in a column to the right of the states.
    QSizeF draw_bodies(const Node& machine, std::span<const Node* const> states, QSizeF diagram,
                       std::uint32_t depth) {
        QSizeF size = diagram;
        QPointF corner(diagram.width() + 2 * kColumnGap, 0);
        for (const Node* state : states) {
            for (const Id& id : state->children) {
                const Node* child = depth < behaviour::kMaxDepth ? take(id) : nullptr;
                if (child == nullptr) continue;
                const Id frame = kBodyPrefix + id;
                sheet_.stands_for.emplace(frame, state->id);
                nodes().push_back({.id = frame,
                                   .shape = Shape::group,
                                   .title = title_of(*state),
                                   .tone = Tone::teal,
                                   .parent = machine.id,
                                   .has_port = false,
                                   .locked = true});
                const Block body = draw(*child, frame, depth + 2);
                shift(body, corner + kFrameCorner);
                const QSizeF outer = body.size + kFrameExtra;
                size = size.expandedTo({corner.x() + outer.width(), corner.y() + outer.height()});
                corner.ry() += outer.height() + kBodyGap;
            }
        }
        return size;
    }

    Block draw_frame(const Node& node, const Id& frame, std::uint32_t depth) {
        const std::size_t own = add_card(node, frame);
        nodes()[own].shape = Shape::group;
        nodes()[own].box = {0, 0, 220, 80};
        const std::size_t first_edge = sheet_.scene.edges.size();
        std::vector<const Node*> parts;
        for (const Id& id : node.children) {
            if (const Node* part = take(id)) parts.push_back(part);
        }
        if (parts.empty()) return {own, own + 1, nodes()[own].box.size(), 40};
        for (const Node* part : parts) add_card(*part, node.id);
        if (node.type == NodeType::machine) {
            graph::Node& start = nodes()[own + 1];
            start.tags = {{"start", Tone::green}};
            start.box.setHeight(start.detail.isEmpty() ? 52 : 64);
        }
        for (const Node* part : parts) add_links(node, *part);
        add_links(node, node);
        for (graph::Node& part : std::span(nodes()).subspan(own + 1)) part.links_downward = true;
        const bool in_rows =
            node.type == NodeType::vehicle &&
            std::ranges::none_of(parts, [](const Node* part) { return part->position.has_value(); });
        const QSizeF diagram =
            in_rows ? place_vehicle(parts, own + 1) : place_parts(parts, own + 1, first_edge);
        const QSizeF size = draw_bodies(node, parts, diagram, depth) + kFrameExtra;
        shift({own + 1, nodes().size()}, kFrameCorner);
        return {own, nodes().size(), size, size.height() / 2};
    }

    const source::Behaviour& canvas_;
    std::vector<source::Variable> variables_;
    std::unordered_map<Id, const Node*> undrawn_;
    Sheet sheet_;
};

}  // namespace

Sheet draw_behaviour(const File& file, const source::Behaviour& canvas) {
    return Drawer(file, canvas).run();
}

bool is_placed_by_hand(NodeType type) {
    return type == NodeType::state || type > NodeType::vehicle;
}

}  // namespace ovenbird::editor::behaviours
