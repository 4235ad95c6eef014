#include "bakers/nav/surface/geometry.h"

#include <numeric>
#include <span>
#include <utility>

#include "bakers/nav/surface/hash.h"
#include "bakers/nav/surface/parallel.h"
#include "bakers/nav/surface/plan.h"

namespace ovenbird::nav {
namespace {

using surface::Id;
using surface::kNone;

/// Finds the watertight parts of one object. Side 3t + i runs from corner i of triangle t to the next.
class ShellFinder {
public:
    ShellFinder(std::span<const Vec3> vertices, std::span<const Scene::Triangle> triangles) {
        weld(vertices, triangles);
        gather_edges();
        peel_open_surfaces();
    }

    void measure(std::span<float> volumes) {
        if (std::ranges::find(peeled_, 0) == peeled_.end()) {
            return;
        }
        parents_.resize(places_.size());
        std::iota(parents_.begin(), parents_.end(), 0);
        for (std::size_t side = 0; side < starts_.size(); side += 3) {
            if (!peeled_[side / 3]) {
                parents_[root(starts_[side + 1])] = root(starts_[side]);
                parents_[root(starts_[side + 2])] = root(starts_[side]);
            }
        }
        struct Shell {
            double volume = 0;
            double unsigned_volume = 0;
            bool open = false;
        };
        std::vector<Shell> shells(places_.size());
        for (std::size_t side = 0; side < starts_.size(); side += 3) {
            if (peeled_[side / 3]) {
                continue;
            }
            const Id part = root(starts_[side]);
            const auto corner = [&](int i) { return places_[starts_[side + i]] - places_[part]; };
            const double volume = dot(corner(0), cross(corner(1), corner(2))) / 6.0;
            shells[part].volume += volume;
            shells[part].unsigned_volume += std::abs(volume);
            for (std::size_t i = side; i < side + 3; ++i) {
                shells[part].open |= edges_[edge_of_[i]].uses[0] != edges_[edge_of_[i]].uses[1];
            }
        }
        for (std::size_t triangle = 0; triangle < volumes.size(); ++triangle) {
            const Shell& shell = shells[root(starts_[3 * triangle])];
            // A two-sided surface is watertight, but its two volumes cancel.
            if (!peeled_[triangle] && !shell.open && std::abs(shell.volume) > 1e-5 * shell.unsigned_volume) {
                volumes[triangle] = static_cast<float>(shell.volume);
            }
        }
    }

private:
    struct Edge {
        std::uint64_t ends;
        Id next_in_bucket;
        Id first_side = kNone;
        std::array<std::uint32_t, 2> uses{};  ///< In each direction.
    };

    void weld(std::span<const Vec3> vertices, std::span<const Scene::Triangle> triangles) {
        std::uint32_t low = triangles[0].corners[0];
        std::uint32_t high = low;
        for (const Scene::Triangle& triangle : triangles) {
            low = std::min(low, std::ranges::min(triangle.corners));
            high = std::max(high, std::ranges::max(triangle.corners));
        }
        std::vector<Id> welded(high - low + 1, kNone);
        std::vector<Id> table(std::bit_ceil(2 * std::min(welded.size(), 3 * triangles.size())), kNone);
        places_.reserve(table.size() / 2);
        starts_.reserve(triangles.size() * 3);
        for (const Scene::Triangle& triangle : triangles) {
            for (const std::uint32_t corner : triangle.corners) {
                if (welded[corner - low] == kNone) {
                    welded[corner - low] =
                        find_place(vertices[corner] + Vec3{}, table);  // Adding turns -0 into 0.
                }
                starts_.push_back(welded[corner - low]);
            }
        }
    }

    Id find_place(Vec3 place, std::span<Id> table) {
        std::size_t slot =
            surface::mix(surface::word_of(place.x, place.z), std::bit_cast<std::uint32_t>(place.y));
        for (;; ++slot) {
            Id& found = table[slot & (table.size() - 1)];
            if (found == kNone) {
                found = static_cast<Id>(places_.size());
                places_.push_back(place);
            }
            if (places_[found] == place) {
                return found;
            }
        }
    }

    Id end_of(std::size_t side) const { return starts_[side % 3 == 2 ? side - 2 : side + 1]; }
    int direction_of(std::size_t side) const { return starts_[side] < end_of(side) ? 0 : 1; }

    void gather_edges() {
        std::vector<Id> buckets(std::bit_ceil(starts_.size()), kNone);
        edge_of_.resize(starts_.size());
        next_side_.resize(starts_.size());
        peeled_.resize(starts_.size() / 3);
        edges_.reserve(starts_.size());
        for (std::size_t first = 0; first < starts_.size(); first += 3) {
            const std::array corners{starts_[first], starts_[first + 1], starts_[first + 2], starts_[first]};
            if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
                peeled_[first / 3] = 1;
                continue;
            }
            for (std::size_t i = 0; i < 3; ++i) {
                const auto [low, high] = std::minmax(corners[i], corners[i + 1]);
                const std::uint64_t ends = surface::word_of(low, high);
                // Neighbouring edges get neighbouring buckets, which the cache likes.
                Id& bucket = buckets[(4 * std::size_t(high) + 5 * std::size_t(low)) & (buckets.size() - 1)];
                Id edge = bucket;
                while (edge != kNone && edges_[edge].ends != ends) {
                    edge = edges_[edge].next_in_bucket;
                }
                if (edge == kNone) {
                    edge = static_cast<Id>(edges_.size());
                    edges_.push_back({ends, std::exchange(bucket, edge)});
                }
                edge_of_[first + i] = edge;
                next_side_[first + i] = std::exchange(edges_[edge].first_side, static_cast<Id>(first + i));
                ++edges_[edge].uses[corners[i] == low ? 0 : 1];
            }
        }
    }

    /// A floor that shares vertices with a crate must not make the crate look open.
    void peel_open_surfaces() {
        std::vector<Id> open;
        for (Id edge = 0; edge < std::ssize(edges_); ++edge) {
            if (edges_[edge].uses[0] == 0 || edges_[edge].uses[1] == 0) {
                open.push_back(edge);
            }
        }
        while (!open.empty()) {
            Id side = std::exchange(edges_[open.back()].first_side, kNone);
            open.pop_back();
            for (; side != kNone; side = next_side_[side]) {
                if (std::exchange(peeled_[side / 3], 1) == 1) {
                    continue;
                }
                for (Id own = side - side % 3; own < side - side % 3 + 3; ++own) {
                    if (--edges_[edge_of_[own]].uses[direction_of(own)] == 0) {
                        open.push_back(edge_of_[own]);
                    }
                }
            }
        }
    }

    Id root(Id place) {
        while (parents_[place] != place) {
            place = parents_[place] = parents_[parents_[place]];
        }
        return place;
    }

    std::vector<Vec3> places_;
    std::vector<Id> parents_;
    std::vector<Id> starts_;
    std::vector<Id> edge_of_;
    std::vector<Id> next_side_;  ///< Of the same edge.
    std::vector<Edge> edges_;
    std::vector<std::uint8_t> peeled_;
};

}  // namespace

Geometry::Geometry(Scene scene) : scene_(std::move(scene)), shell_volumes_(scene_.triangles.size()) {
    std::vector<std::size_t> starts{0};
    starts.insert(starts.end(), scene_.object_starts.begin(), scene_.object_starts.end());
    starts.push_back(scene_.triangles.size());
    surface::for_each_in_parallel(starts.size() - 1, [&](std::size_t object) {
        const std::size_t count = starts[object + 1] - starts[object];
        if (count >= 4) {
            ShellFinder(scene_.vertices, std::span(scene_.triangles).subspan(starts[object], count))
                .measure(std::span(shell_volumes_).subspan(starts[object], count));
        }
    });
}

}  // namespace ovenbird::nav
