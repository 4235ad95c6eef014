// The searches that end at nodes. Each is a few path searches, taken in the order of the straight distance.
#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/scratch.h"

namespace ovenbird::nav {
namespace {

const AssetData& asset_of(const QueryData& scratch) {
    return *scratch.mesh->defaults->asset;
}

bool is_free(const QueryData& scratch, std::uint32_t node, const PathOptions& options) {
    return options.claims == nullptr || options.claims->data().asset != &asset_of(scratch) ||
           options.claims->is_free(node, options.owner);
}

bool passes(const AssetData& asset, const stored::Node& node, const NodeFilter& filter) {
    const auto is_tag = [&](baked::StringRef tag) { return asset.string(tag) == filter.tag; };
    return (filter.type.empty() || asset.string(node.type) == filter.type) &&
           (filter.tag.empty() ||
            std::ranges::any_of(asset.node_tags.subspan(node.tags.first, node.tags.count), is_tag));
}

/// The nearest of the nodes that are not done, or kNone. It is done from then on.
std::uint32_t take_nearest(QueryData& scratch, float limit) {
    NodeMark* best = nullptr;
    for (NodeMark& mark : scratch.node_marks) {
        if (!mark.done && mark.distance <= limit && mark.distance != kForbidden &&
            (best == nullptr || mark.distance < best->distance)) {
            best = &mark;
        }
    }
    if (best == nullptr) return kNone;
    best->done = true;
    return static_cast<std::uint32_t>(best - scratch.node_marks.begin());
}

/// The cost of a complete path, or kForbidden. One that is dearer than `limit` may count as none.
float cost_between(QueryData& scratch, const Location& from, const Location& to, float limit) {
    // Other searches know a path's cost only once they have refined it.
    const bool can_stop_early =
        scratch.job.exact && !(scratch.job.has_outlook && scratch.outlook.has_tolls());
    scratch.job.limit = can_stop_early ? limit * 1.0001 / scratch.mesh->profile.unit + 2 : kForbidden;
    scratch.job.allow_partial = false;
    const PathResult path = run_job(scratch, from, to, {});
    return path.status == PathStatus::complete ? path.cost : kForbidden;
}

/// Nodes that are marked as done are left out.
NodeResult nearest_of(QueryData& scratch, const Location& from, const NodeFilter& filter,
                      PathOptions options) {
    const MeshData& mesh = *scratch.mesh;
    const AssetData& asset = asset_of(scratch);
    const Location start = up_to_date(mesh, from);
    if (!is_on(mesh, start)) return {};
    options.exact = !filter.by_cost;
    adopt_options(scratch, options, false);
    const float least_cost = options.exact ? 1 : scratch.job.rules->least_cost;
    for (std::uint32_t node = 0; node < scratch.node_marks.size(); ++node) {
        NodeMark& mark = scratch.node_marks[node];
        const Location at = to_location(mesh.node_anchors[node]);
        mark.done = mark.done || !at || !passes(asset, asset.nodes[node], filter);
        mark.distance = plan_length(at.position - start.position) * least_cost;
    }
    NodeResult best{kNone, filter.max_distance};
    for (std::uint32_t node = 0; (node = take_nearest(scratch, best.distance)) != kNone;) {
        if (!is_free(scratch, node, options)) continue;
        const float cost = cost_between(scratch, start, to_location(mesh.node_anchors[node]), best.distance);
        if (cost < best.distance || (cost == best.distance && !best && cost != kForbidden))
            best = {node, cost};
    }
    return best ? best : NodeResult();
}

/// The node whose view stands in for the threat's: the nearest, with those behind a wall counted as further.
std::uint32_t viewpoint(const MeshData& mesh, Vec3 threat) {
    constexpr float kBehindWall = 3;
    const Location ground = find_nearest(mesh, threat, {});
    const AssetData& asset = *mesh.defaults->asset;
    std::uint32_t best = kNone;
    float least = kForbidden;
    for (std::uint32_t node = 0; node < asset.nodes.size(); ++node) {
        const Vec3 position = to_vec(asset.nodes[node].position);
        float distance = length(position - threat);
        if (distance >= least) continue;
        if (ground) {
            const Trace walk =
                trace(mesh, {}, mesh.face(ground.polygon), on_lattice(mesh.to_point(ground.position)),
                      on_lattice(mesh.to_point(position)));
            if (walk.blocked() || std::abs(height_in(walk.face, walk.end) - position.y) > mesh.profile.height)
                distance *= kBehindWall;
        }
        if (distance >= least) continue;
        least = distance;
        best = node;
    }
    return best;
}

}  // namespace

NodeResult Query::nearest_node(const Location& from, const NodeFilter& filter, const PathOptions& options) {
    std::ranges::fill(data_->node_marks, NodeMark());
    return nearest_of(*data_, from, filter, options);
}

NodeResult Query::find_cover(const Location& from, Vec3 threat, const CoverFilter& filter,
                             const PathOptions& options) {
    const AssetData& asset = asset_of(*data_);
    if (!is_position(threat)) return {};
    const std::uint32_t eye = viewpoint(*data_->mesh, threat);
    for (std::uint32_t node = 0; node < data_->node_marks.size(); ++node) {
        const Visibility seen = visibility_between(asset, eye, node);
        const bool hides = seen == Visibility::standing || (seen == Visibility::hidden && !filter.can_fire);
        const bool too_near =
            length(to_vec(asset.nodes[node].position) - threat) < filter.min_threat_distance;
        data_->node_marks[node] = {.done = !hides || too_near};
    }
    return nearest_of(*data_, from, filter.nodes, options);
}

std::uint32_t Query::find_node_route(std::uint32_t from_node, std::uint32_t to_node,
                                     std::span<std::uint32_t> nodes, const PathOptions& options) {
    const MeshData& mesh = *data_->mesh;
    Buffer<NodeMark>& marks = data_->node_marks;
    const auto location = [&](std::uint32_t node) { return to_location(mesh.node_anchors[node]); };
    if (std::max(from_node, to_node) >= marks.size() || !location(from_node)) return 0;
    adopt_options(*data_, options, false);
    const float least_cost = options.exact ? 1 : data_->job.rules->least_cost;
    // A mark's distance includes the straight line to the goal, which makes this A*.
    const auto rest = [&](std::uint32_t node) {
        return plan_length(location(to_node).position - location(node).position) * least_cost;
    };
    std::ranges::fill(marks, NodeMark{.distance = kForbidden});
    marks[from_node].distance = rest(from_node);
    for (std::uint32_t node = 0; (node = take_nearest(*data_, kForbidden)) != to_node;) {
        if (node == kNone) return 0;
        const stored::Range joins = mesh.join_ranges[node];
        for (const std::uint32_t next : mesh.joins.subspan(joins.first, joins.count)) {
            if (marks[next].done || (next != to_node && !is_free(*data_, next, options))) continue;
            const float before = marks[node].distance - rest(node) + rest(next);
            const float distance =
                before + cost_between(*data_, location(node), location(next), marks[next].distance - before);
            if (distance < marks[next].distance) marks[next] = {distance, node};
        }
    }
    std::uint32_t count = 0;
    for (std::uint32_t node = to_node; node != kNone; node = marks[node].parent) ++count;
    for (std::uint32_t node = to_node, at = count; node != kNone; node = marks[node].parent) {
        if (--at < nodes.size()) nodes[at] = node;
    }
    return count;
}

}  // namespace ovenbird::nav
