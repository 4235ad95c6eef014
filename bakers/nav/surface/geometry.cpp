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
        Id first_side = kNone;
        std::array<std::uint32_t, 2> uses{};  ///< In each direction.
    };

    /// Open addressing: gives the slot of the entry that `matches` accepts, or an empty one.
    template <class Matches>
    Id& slot_for(std::uint64_t hash, Matches matches) {
        std::size_t slot = hash & (table_.size() - 1);
        while (table_[slot] != kNone && !matches(table_[slot])) {
            slot = (slot + 1) & (table_.size() - 1);
        }
        return table_[slot];
    }

    void weld(std::span<const Vec3> vertices, std::span<const Scene::Triangle> triangles) {
        table_.assign(std::bit_ceil(triangles.size() * 4), kNone);
        starts_.reserve(triangles.size() * 3);
        for (const Scene::Triangle& triangle : triangles) {
            for (const std::uint32_t corner : triangle.corners) {
                const Vec3 place = vertices[corner] + Vec3{};  // Turns -0 into 0.
                const std::uint64_t hash =
                    surface::mix(surface::word_of(place.x, place.z), std::bit_cast<std::uint32_t>(place.y));
                Id& slot = slot_for(hash, [&](Id other) { return places_[other] == place; });
                if (slot == kNone) {
                    slot = static_cast<Id>(places_.size());
                    places_.push_back(place);
                }
                starts_.push_back(slot);
            }
        }
    }

    Id end_of(std::size_t side) const { return starts_[side % 3 == 2 ? side - 2 : side + 1]; }
    int direction_of(std::size_t side) const { return starts_[side] < end_of(side) ? 0 : 1; }

    void gather_edges() {
        std::ranges::fill(table_, kNone);
        edge_of_.resize(starts_.size());
        next_side_.resize(starts_.size());
        peeled_.resize(starts_.size() / 3);
        edges_.reserve(starts_.size());
        for (std::size_t side = 0; side < starts_.size(); ++side) {
            const Id* corners = &starts_[side - side % 3];
            if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
                peeled_[side / 3] = 1;
                continue;
            }
            const std::uint64_t ends = surface::word_of(std::min(starts_[side], end_of(side)),
                                                        std::max(starts_[side], end_of(side)));
            Id& slot = slot_for(surface::mix(0, ends), [&](Id other) { return edges_[other].ends == ends; });
            if (slot == kNone) {
                slot = static_cast<Id>(edges_.size());
                edges_.push_back({ends});
            }
            edge_of_[side] = slot;
            next_side_[side] = std::exchange(edges_[slot].first_side, static_cast<Id>(side));
            ++edges_[slot].uses[direction_of(side)];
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

    std::vector<Id> table_;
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
