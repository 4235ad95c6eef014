// Landmarks are spread by taking the farthest polygon each time. Distances from them must be exact, or exact
// searches could not trust them: a wavefront floods the mesh, and drops dominated windows as in Xin and Wang,
// "Improving Chen and Han's Algorithm on the Discrete Geodesic Problem" (ACM TOG 2009).
#include "bakers/nav/asset/landmarks.h"

#include <tbb/task_group.h>

#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/wavefront.h"

namespace ovenbird::nav {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kTolerance = 1e-4;  // In units.
/// A smaller group is searched as fast without landmarks.
constexpr std::uint32_t kLeastPolygons = 16;
constexpr double kMostSteps = 32000;

/// Indices, roughly the least priority first: in buckets about a metre wide. Its users correct a distance
/// that they find too early, so order affects only their speed, and this costs the same at any size of mesh.
class IndexQueue {
public:
    bool empty() const { return size_ == 0; }

    void push(double priority, std::uint32_t index) {
        const std::size_t bucket =
            std::max(static_cast<std::size_t>(std::min(priority / kWidth, kLastBucket)), current_);
        if (bucket >= buckets_.size()) buckets_.resize(bucket * 2 + 1);
        const auto entry = static_cast<std::uint32_t>(entries_.size());
        entries_.push_back({index, kNone});
        Bucket& list = buckets_[bucket];
        (list.first == kNone ? list.first : entries_[list.last].next) = entry;
        list.last = entry;
        ++size_;
    }

    std::uint32_t pop() {
        while (buckets_[current_].first == kNone) ++current_;
        const Entry entry = entries_[buckets_[current_].first];
        buckets_[current_].first = entry.next;
        --size_;
        return entry.index;
    }

private:
    static constexpr double kWidth = 1024;  // Units.
    static constexpr double kLastBucket = 1 << 22;

    struct Bucket {
        std::uint32_t first = kNone;
        std::uint32_t last = kNone;
    };
    struct Entry {
        std::uint32_t index;
        std::uint32_t next;
    };

    std::vector<Bucket> buckets_;
    std::vector<Entry> entries_;
    std::size_t current_ = 0;
    std::size_t size_ = 0;
};

/// The polygons by their number in the whole mesh, and the links that end in each.
struct Layout {
    explicit Layout(const MeshData& data) : mesh(data), first_link_end(data.polygon_count, kNone) {
        for (const TileView& tile : mesh.tiles) {
            for (std::uint32_t index = 0; index < tile.header->polygon_count; ++index) {
                const Face& face = faces.emplace_back(tile, index);
                middles.push_back(middle_of(face));
                std::uint32_t& open = ways.emplace_back();
                for (std::uint32_t edge = 0; edge < face.count; ++edge) {
                    open |= (face.corners[edge].edge != stored::Edge::wall ? 1U : 0U) << edge;
                }
            }
        }
        for (std::uint32_t end = 0; end < mesh.link_ends.size(); ++end) {
            const Location location = to_location(mesh.link_ends[end]);
            LinkEnd& added = link_ends.emplace_back();
            if (!location) continue;
            const Face face = mesh.face(location.polygon);
            added = {strictly_inside(face, mesh.to_point(location.position)), face.id(),
                     std::exchange(first_link_end[face.id()], end)};
        }
    }

    struct LinkEnd {
        Point point;
        std::uint32_t polygon = kNone;
        std::uint32_t next = kNone;
    };

    std::uint32_t group(std::uint32_t polygon) const { return mesh.regions[faces[polygon].region()].group; }

    const MeshData& mesh;
    std::vector<Face> faces;
    std::vector<Point> middles;
    std::vector<std::uint32_t> ways;  ///< Dead ends included.
    std::vector<std::uint32_t> first_link_end;
    std::vector<LinkEnd> link_ends;
};

/// Lowers each polygon's rough distance, from middle to middle, to that from the nearest of `sources`.
void approach(const Layout& layout, const std::vector<std::uint32_t>& sources,
              std::vector<double>& distances) {
    IndexQueue queue;
    for (const std::uint32_t source : sources) queue.push(distances[source] = 0, source);
    while (!queue.empty()) {
        const std::uint32_t polygon = queue.pop();
        const auto step_to = [&](std::uint32_t next) {
            const double distance =
                distances[polygon] + length(layout.middles[next] - layout.middles[polygon]);
            if (distance < distances[next]) queue.push(distances[next] = distance, next);
        };
        const Face& face = layout.faces[polygon];
        for (const stored::Corner& corner : std::span(face.corners, face.count)) {
            if (const Side side = layout.mesh.across(*face.tile, corner))
                step_to(side.tile->first_polygon + side.polygon);
        }
        for (std::uint32_t end = layout.first_link_end[polygon]; end != kNone;
             end = layout.link_ends[end].next) {
            step_to(layout.link_ends[end ^ 1].polygon);
        }
    }
}

/// Calls `found(index, polygons)` for each landmark, with its polygon in each group that gets any. False if
/// no group does.
template <class Found>
bool choose_landmarks(const Layout& layout, const Found& found) {
    const std::uint32_t count = layout.mesh.polygon_count;
    std::vector<std::vector<std::uint32_t>> groups(layout.mesh.profile.island_count);
    for (std::uint32_t polygon = 0; polygon < count; ++polygon)
        groups[layout.group(polygon)].push_back(polygon);
    std::erase_if(groups, [](const auto& group) { return group.size() < kLeastPolygons; });
    if (groups.empty()) return false;

    std::vector<double> distances(count, kInfinity);
    const auto farthest = [&] {
        std::vector<std::uint32_t> chosen;
        for (const auto& group : groups) {
            chosen.push_back(
                std::ranges::max(group, {}, [&](std::uint32_t polygon) { return distances[polygon]; }));
        }
        return chosen;
    };
    approach(layout, farthest(), distances);
    std::vector<std::uint32_t> landmark = farthest();
    found(0, landmark);
    distances.assign(count, kInfinity);
    for (std::size_t index = 1; index < stored::kLandmarkCount; ++index) {
        approach(layout, landmark, distances);
        found(index, landmark = farthest());
    }
    return true;
}

class Flood : Wavefront<Flood> {
public:
    explicit Flood(const Layout& layout)
        : layout_(layout),
          mesh_(layout.mesh),
          distances_(mesh_.vertex_count, kInfinity),
          origins_(mesh_.vertex_count + layout.link_ends.size()),
          waiting_(mesh_.corner_count, kNone) {}

    /// The distance to each vertex from the middle of the source that can reach it.
    [[gnu::flatten]] std::vector<double> run(const std::vector<std::uint32_t>& sources) && {
        for (const std::uint32_t polygon : sources) {
            origins_.emplace_back();
            open_source(static_cast<std::uint32_t>(origins_.size() - 1), polygon, layout_.middles[polygon],
                        0);
        }
        while (!queue_.empty()) {
            const std::uint32_t slot = queue_.pop();
            const Branch branch = branches_[slot];
            branches_[slot].root = kNone;
            free_slots_.push_back(slot);
            if (branch.kind == Branch::Kind::window && is_beaten(rivals_[slot])) continue;
            origin_index_ = branch.root;
            origin_ = origins_[branch.root];
            if (origin_.version == branch.version) spread(branch, eye_ = Eye(origin_.position));
        }
        return std::move(distances_);
    }

private:
    friend Wavefront<Flood>;

    struct Origin {
        Point position;
        double distance = kInfinity;
        std::uint32_t version = 0;
    };

    /// The ends of a window's edge. If one is nearer than its limit, it gives a shorter way to the window's
    /// far side, and so to all of the window.
    struct Rivals {
        struct End {
            std::uint32_t vertex;
            double limit;
        };
        End right;
        End left;
    };

    bool is_beaten(const Rivals& rivals) const {
        return distances_[rivals.right.vertex] < rivals.right.limit ||
               distances_[rivals.left.vertex] < rivals.left.limit;
    }

    std::uint32_t push(double priority, const Branch& branch) {
        if (free_slots_.empty()) {
            free_slots_.push_back(static_cast<std::uint32_t>(branches_.size()));
            branches_.emplace_back();
            rivals_.emplace_back();
        }
        const std::uint32_t slot = free_slots_.back();
        free_slots_.pop_back();
        branches_[slot] = branch;
        queue_.push(priority, slot);
        return slot;
    }

    void open(Branch branch, Point position, double distance) {
        Origin& origin = origins_[branch.root];
        if (distance >= origin.distance - kTolerance) return;
        origin = {position, distance, origin.version + 1};
        branch.version = origin.version;
        push(distance, branch);
    }

    void open_source(std::uint32_t root, std::uint32_t polygon, Point position, double distance) {
        open({.at = layout_.faces[polygon].side(0), .root = root, .kind = Branch::Kind::source}, position,
             distance);
    }

    std::uint32_t ways(const Face& face) const { return layout_.ways[face.id()]; }

    Side passage(const Face& face, std::uint32_t edge) const {
        return mesh_.across(*face.tile, face.corners[edge]);
    }

    /// Elsewhere than in a corridor a window must wait, so that others can dominate or join it.
    static bool hurries(std::uint32_t ways) { return (ways & (ways - 1)) == 0; }

    void on_blocked(Cone, const Opening&) {}

    void on_turn(const Face& face, std::uint32_t corner, Sight direction, Branch::Kind kind) {
        const std::uint32_t vertex = face.tile->first_vertex + face.corners[corner].vertex;
        const double distance = origin_.distance + length(direction);
        if (distance > distances_[vertex] + kTolerance) return;
        open({.cone = {{}, direction}, .at = face.side(corner), .root = vertex, .kind = kind},
             face.point(corner), distance);
    }

    void on_window(Cone cone, Side at, const Opening& opening) {
        const Point right = opening.right.in_units();
        const Point along = opening.left.in_units() - right;
        const double width = length(along);
        const double first = opening.share(cone.right);
        const double last = opening.share(cone.left);
        const double to_first = origin_.distance + length(right + along * first);
        const double to_last = origin_.distance + length(right + along * last);
        const std::uint32_t first_vertex = opening.face.tile->first_vertex;
        const Rivals rivals{
            {first_vertex + opening.right_vertex(), to_last - last * width - kTolerance},
            {first_vertex + opening.left_vertex(), to_first - (1 - first) * width - kTolerance}};
        if (is_beaten(rivals)) return;
        // A vertex in open ground splits a cone. Joining the halves again keeps the flood linear.
        std::uint32_t& slot = waiting_[at.face().corner_id(at.edge)];
        if (slot != kNone) {
            Branch& other = branches_[slot];
            if (other.root == origin_index_ && other.version == origin_.version && other.at == at &&
                other.kind == Branch::Kind::window) {
                if (cross(other.cone.left, cone.right) == 0) {
                    other.cone.left = cone.left;
                    rivals_[slot].right = rivals.right;
                    return;
                }
                if (cross(cone.left, other.cone.right) == 0) {
                    other.cone.right = cone.right;
                    rivals_[slot].left = rivals.left;
                    return;
                }
            }
        }
        slot = push(std::min(to_first, to_last), {cone, at, origin_index_, origin_.version});
        rivals_[slot] = rivals;
    }

    template <class Sees>
    void on_polygon(const Face& face, const Sees& sees) {
        for (std::uint32_t corner = 0; corner < face.count; ++corner) {
            const Sight direction = eye_.to(face, corner);
            double& known = distances_[face.tile->first_vertex + face.corners[corner].vertex];
            if (sees(direction)) known = std::min(known, origin_.distance + length(direction));
        }
        for (std::uint32_t end = layout_.first_link_end[face.id()]; end != kNone;
             end = layout_.link_ends[end].next) {
            const Point entry = layout_.link_ends[end].point;
            const Layout::LinkEnd& exit = layout_.link_ends[end ^ 1];
            if (!sees(eye_.to(entry))) continue;
            open_source(mesh_.vertex_count + (end ^ 1), exit.polygon, exit.point,
                        origin_.distance + length(entry - origin_.position) + length(exit.point - entry));
        }
    }

    const Layout& layout_;
    const MeshData& mesh_;
    std::vector<double> distances_;
    std::vector<Origin> origins_;  ///< Vertices, then link ends, then the sources.
    std::vector<Branch> branches_;
    std::vector<Rivals> rivals_;  ///< Beside each branch that is a window.
    std::vector<std::uint32_t> free_slots_;
    std::vector<std::uint32_t> waiting_;  ///< For each edge, the slot of the last window pushed through it.
    IndexQueue queue_;
    Origin origin_;
    Eye eye_;
    std::uint32_t origin_index_ = 0;
};

}  // namespace

Landmarks bake_landmarks(const MeshData& mesh, const Progress& progress) {
    const Layout layout(mesh);
    std::array<std::vector<double>, stored::kLandmarkCount> distances;
    tbb::task_group floods;
    const bool any =
        choose_landmarks(layout, [&](std::size_t index, const std::vector<std::uint32_t>& sources) {
            floods.run([&, index, sources] {
                if (!progress.cancelled()) distances[index] = Flood(layout).run(sources);
            });
        });
    floods.wait();
    if (!any || progress.cancelled()) return {};

    std::vector<std::uint32_t> groups(mesh.vertex_count);
    for (const Face& face : layout.faces) {
        for (const stored::Corner& corner : std::span(face.corners, face.count)) {
            groups[face.tile->first_vertex + corner.vertex] = layout.group(face.id());
        }
    }
    Landmarks landmarks{std::vector<stored::Distances>(mesh.vertex_count),
                        std::vector(mesh.profile.island_count, 1.0F)};
    for (std::vector<double>& column : distances) {
        for (std::size_t vertex = 0; vertex < column.size(); ++vertex) {
            if (column[vertex] == kInfinity) column[vertex] = 0;
            float& step = landmarks.steps[groups[vertex]];
            step = std::max(step, static_cast<float>(column[vertex] / kMostSteps));
        }
    }
    for (std::size_t vertex = 0; vertex < groups.size(); ++vertex) {
        for (std::size_t index = 0; index < distances.size(); ++index) {
            landmarks.distances[vertex][index] =
                static_cast<std::int16_t>(distances[index][vertex] / landmarks.steps[groups[vertex]]);
        }
    }
    return landmarks;
}

}  // namespace ovenbird::nav
