#include "editor/graph/arrange.h"

#include <algorithm>
#include <numeric>

#include "bakers/common/graph_layout.h"
#include "editor/graph/geometry.h"

namespace ovenbird::editor::graph {
namespace {

constexpr std::uint32_t kAbsent = UINT32_MAX;

/// Lays out the members of each group, and then treats the group as one large node among its siblings.
class Arranger {
public:
    Arranger(const Geometry& geometry, std::span<const int> nodes)
        : geometry_(geometry),
          down_(geometry.scene().flow == Flow::down),
          members_(static_cast<std::size_t>(geometry.node_count()) + 1),
          edges_(members_.size()),
          slots_(members_.size(), kAbsent),
          holders_(members_.size(), top()),
          boxes_(members_.size()) {
        for (const int node : nodes) slots_[at(node)] = 0;
        for (const int node : nodes) {
            const int parent = geometry.parent(node);
            if (parent != Geometry::kNone && slots_[at(parent)] != kAbsent) holders_[at(node)] = at(parent);
        }
        adopt_floating_nodes();
        for (const int node : nodes) {
            slots_[at(node)] = static_cast<std::uint32_t>(members_[holders_[at(node)]].size());
            members_[holders_[at(node)]].push_back(node);
        }
        for (int edge = 0; edge < geometry.edge_count(); ++edge) lift(geometry.ends(edge));
    }

    Centres run(QPointF corner) {
        measure(top());
        place(top(), corner);
        return std::move(centres_);
    }

private:
    static std::size_t at(int node) { return static_cast<std::size_t>(node); }
    std::size_t top() const { return at(geometry_.node_count()); }

    void adopt_floating_nodes() {
        std::unordered_map<int, std::size_t> homes;
        for (int edge = 0; edge < geometry_.edge_count(); ++edge) {
            const std::array<int, 2> ends = geometry_.ends(edge);
            for (std::size_t end = 0; end < 2; ++end) {
                if (!geometry_.node(ends[end]).floats) continue;
                const std::size_t beside = holders_[at(ends[1 - end])];
                std::size_t& home = homes.try_emplace(ends[end], beside).first->second;
                if (home != beside) home = top();
            }
        }
        for (const auto& [node, home] : homes) {
            if (holders_[at(node)] == top()) holders_[at(node)] = home;
        }
    }

    /// An edge counts between the two ancestors of its ends that are siblings.
    void lift(std::array<int, 2> ends) {
        if (slots_[at(ends[0])] == kAbsent || slots_[at(ends[1])] == kAbsent) return;
        for (std::size_t from = at(ends[0]); from != top(); from = holders_[from]) {
            for (std::size_t to = at(ends[1]); to != top(); to = holders_[to]) {
                if (holders_[from] != holders_[to]) continue;
                if (from != to) edges_[holders_[from]].push_back({slots_[from], slots_[to]});
                return;
            }
        }
    }

    /// Gives each member a box within its group's contents, and returns the size of those.
    QSizeF measure(std::size_t group) {
        std::vector<layout::Node> nodes;
        layout::Spacing spacing{.column = 64, .row = 28};
        for (const int member : members_[group]) {
            QSizeF size = geometry_.extent(member).size();
            if (!members_[at(member)].empty()) {
                size = measure(at(member)) + QSizeF(2 * kFramePadding, kFrameHeader + 1.5 * kFramePadding);
            }
            boxes_[at(member)].setSize(size);
            if (down_) size.transpose();
            nodes.push_back({static_cast<float>(size.width()), static_cast<float>(size.height())});
        }
        // Captions already keep small nodes apart.
        if (std::ranges::all_of(nodes,
                                [](const layout::Node& node) { return node.width <= kCaptionWidth; })) {
            spacing = {.column = down_ ? 48.0F : 16.0F, .row = 20};
        }
        const std::vector<layout::Centre> centres = layout::arrange(nodes, edges_[group], spacing);
        QRectF all;
        for (std::size_t slot = 0; slot < centres.size(); ++slot) {
            const QPointF centre(centres[slot].x, centres[slot].y);
            QRectF& box = boxes_[at(members_[group][slot])];
            box.moveCenter(down_ ? centre.transposed() : centre);
            all |= box;
        }
        for (const int member : members_[group]) boxes_[at(member)].translate(-all.topLeft());
        return all.size();
    }

    void place(std::size_t group, QPointF corner) {
        for (const int member : members_[group]) {
            const QPointF own = corner + boxes_[at(member)].topLeft();
            if (members_[at(member)].empty()) {
                const Node& node = geometry_.node(member);
                centres_[node.id] = (own + node.box.center() - geometry_.extent(member).topLeft()).toPoint();
            } else {
                place(at(member), own + QPointF(kFramePadding, kFrameHeader + kFramePadding / 2));
            }
        }
    }

    const Geometry& geometry_;
    bool down_;
    // By node, with one more entry for the top of the tree.
    std::vector<std::vector<int>> members_;
    std::vector<std::vector<layout::Edge>> edges_;
    std::vector<std::uint32_t> slots_;
    std::vector<std::size_t> holders_;
    std::vector<QRectF> boxes_;
    Centres centres_;
};

}  // namespace

Centres arrange(const Scene& scene, const Ids& only) {
    const Geometry geometry(scene);
    std::vector<int> nodes(only.empty() ? scene.nodes.size() : 0);
    std::iota(nodes.begin(), nodes.end(), 0);
    for (const Id& id : only) {
        if (const int node = geometry.find_node(id); node != Geometry::kNone) nodes.push_back(node);
    }
    nodes = geometry.carried_by(nodes);
    std::erase_if(nodes, [&](int node) { return geometry.node(node).shape == Shape::comment; });
    QRectF before;
    for (const int node : nodes) before |= geometry.extent(node);
    return Arranger(geometry, nodes).run(before.topLeft());
}

void move_to(Scene& scene, const Centres& centres) {
    for (Node& node : scene.nodes) {
        if (const auto found = centres.find(node.id); found != centres.end())
            node.box.moveCenter(found->second);
    }
}

}  // namespace ovenbird::editor::graph
