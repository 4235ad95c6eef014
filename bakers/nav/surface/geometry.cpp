#include "bakers/nav/surface/geometry.h"

#include <numeric>
#include <span>
#include <utility>

#include "bakers/nav/disjoint_sets.h"
#include "bakers/nav/surface/hash.h"
#include "bakers/nav/surface/parallel.h"
#include "bakers/nav/surface/plan.h"

namespace ovenbird::nav {
namespace {

using surface::Id;
using surface::kNone;

using Triangles = std::span<const Scene::Triangle>;

/// Gives each corner of each triangle a number that is the same for all corners at one place.
std::vector<std::uint32_t> weld(std::span<const Vec3> vertices, Triangles triangles) {
    std::vector<std::uint32_t> corners(3 * triangles.size());
    std::uint32_t low = triangles[0].corners[0];
    std::uint32_t high = low;
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            corners[3 * i + j] = triangles[i].corners[j];
            low = std::min(low, triangles[i].corners[j]);
            high = std::max(high, triangles[i].corners[j]);
        }
    }
    const std::span<const Vec3> own = vertices.subspan(low, high - low + 1);
    const std::size_t mask = std::bit_ceil(2 * own.size()) - 1;
    // Hashing all first lets the processor fetch several slots at once.
    std::vector<std::uint32_t> welded(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        const Vec3 place = own[i] + Vec3{};  // Turns -0 into 0.
        welded[i] =
            surface::mix(surface::word_of(place.x, place.z), std::bit_cast<std::uint32_t>(place.y)) & mask;
    }
    std::vector<Id> table(mask + 1, kNone);
    std::vector<Vec3> places;
    places.reserve(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        std::size_t slot = welded[i];
        while (table[slot] != kNone && places[table[slot]] != own[i]) {
            slot = (slot + 1) & mask;
        }
        if (table[slot] == kNone) {
            table[slot] = static_cast<Id>(places.size());
            places.push_back(own[i]);
        }
        welded[i] = table[slot];
    }
    for (std::uint32_t& corner : corners) {
        corner = welded[corner - low];
    }
    return corners;
}

/// Finds the watertight parts of one object. Triangles that meet in pairs form sheets, and sheets that meet
/// at busier edges form shells.
class ShellFinder {
public:
    ShellFinder(std::span<const Vec3> vertices, Triangles triangles)
        : vertices_(vertices), triangles_(triangles), sets_(triangles.size()), open_(triangles.size()) {
        sort_sides(weld(vertices, triangles));
        join_sheets();
        drop_open_sheets();
        join_shells();
    }

    void measure(std::span<float> volumes) {
        bool any_closed = false;
        for (Id triangle = 0; triangle < std::ssize(triangles_); ++triangle) {
            any_closed |= root(triangle) == triangle && open_[triangle] == 0;
        }
        if (!any_closed) {
            return;
        }
        std::vector<double> sums(triangles_.size());
        for (Id triangle = 0; triangle < std::ssize(triangles_); ++triangle) {
            if (const Id shell = root(triangle); open_[shell] == 0) {
                const Vec3 origin = vertices_[triangles_[shell].corners[0]];
                const auto corner = [&](int i) {
                    return vertices_[triangles_[triangle].corners[i]] - origin;
                };
                const float volume = dot(corner(0), cross(corner(1), corner(2))) / 6;
                sums[shell] += volume;
                volumes[shell] += std::abs(volume);
            }
        }
        // A two-sided surface is watertight, but its two volumes cancel. Roots come before their triangles.
        for (Id triangle = 0; triangle < std::ssize(triangles_); ++triangle) {
            const Id shell = root(triangle);
            volumes[triangle] = shell != triangle ? volumes[shell]
                                : std::abs(sums[shell]) > 1e-5 * volumes[shell]
                                    ? static_cast<float>(sums[shell])
                                    : 0;
        }
    }

private:
    /// Sheets that only hold each other up fall one pass at a time. Any left after these fail in join_shells.
    static constexpr int kMostPasses = 32;

    /// A triangle's edge, filed under its lower end.
    struct Side {
        std::uint32_t higher_end;
        std::uint32_t triangle : 31;
        std::uint32_t rising : 1;
    };

    void sort_sides(std::span<const std::uint32_t> corners) {
        const auto for_each_side = [&](auto visit) {
            for (std::uint32_t triangle = 0; triangle < triangles_.size(); ++triangle) {
                const std::uint32_t* own = &corners[3 * std::size_t{triangle}];
                if (own[0] != own[1] && own[1] != own[2] && own[2] != own[0]) {
                    for (int a = 2, b = 0; b < 3; a = b++) {
                        visit(std::min(own[a], own[b]),
                              Side{std::max(own[a], own[b]), triangle, own[a] < own[b]});
                    }
                }
            }
        };
        starts_.resize(std::ranges::max(corners) + 2);
        for_each_side([&](std::uint32_t lower_end, Side) { ++starts_[lower_end]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        sides_.resize(starts_.back());
        for_each_side([&](std::uint32_t lower_end, Side side) { sides_[--starts_[lower_end]] = side; });
    }

    void join_sheets() {
        for (std::size_t vertex = 0; vertex + 1 < starts_.size(); ++vertex) {
            const auto end = sides_.begin() + starts_[vertex + 1];
            auto first = sides_.begin() + starts_[vertex];
            std::sort(first, end, [](Side a, Side b) { return a.higher_end < b.higher_end; });
            for (auto last = first; first != end; first = last) {
                while (++last != end && last->higher_end == first->higher_end) {
                }
                if (last - first == 1) {
                    open_[root(first->triangle)] = 1;
                } else if (last - first == 2 && first[0].rising != first[1].rising) {
                    join(first[0].triangle, first[1].triangle);
                } else {
                    busy_edges_.emplace_back(first, last);
                }
            }
        }
    }

    /// How many sides of sheets that are not open run each way along an edge.
    std::array<int, 2> uses(std::span<const Side> edge) {
        std::array<int, 2> counts{};
        for (const Side side : edge) {
            counts[side.rising] += 1 - open_[root(side.triangle)];
        }
        return counts;
    }

    /// A floor that shares edges with a crate must not make the crate look open.
    void drop_open_sheets() {
        bool dropped = true;
        for (int pass = 0; pass < kMostPasses && std::exchange(dropped, false); ++pass) {
            for (const std::span<const Side> edge : busy_edges_) {
                if (const auto [falling, rising] = uses(edge); (falling == 0) != (rising == 0)) {
                    dropped = true;
                    for (const Side side : edge) {
                        open_[root(side.triangle)] = 1;
                    }
                }
            }
        }
    }

    void join_shells() {
        std::vector<Id> leaking;
        for (const std::span<const Side> edge : busy_edges_) {
            Id first = kNone;
            for (const Side side : edge) {
                if (open_[root(side.triangle)] == 0) {
                    first = first == kNone ? side.triangle : first;
                    join(first, side.triangle);
                }
            }
            if (const auto [falling, rising] = uses(edge); falling != rising) {
                leaking.push_back(first);
            }
        }
        for (const Id triangle : leaking) {
            open_[root(triangle)] = 1;
        }
    }

    Id root(Id triangle) { return static_cast<Id>(sets_.find(triangle)); }

    void join(Id a, Id b) {
        const auto [first, second] = std::minmax({root(a), root(b)});
        sets_.join(first, second);
        open_[first] |= open_[second];
    }

    std::span<const Vec3> vertices_;
    Triangles triangles_;
    SetJoiner sets_;
    std::vector<std::uint8_t> open_;  ///< For roots.
    std::vector<std::uint32_t> starts_;
    std::vector<Side> sides_;
    std::vector<std::span<const Side>> busy_edges_;
};

}  // namespace

void Geometry::find_shells() const {
    std::call_once(shells_found_, [&] {
        shell_volumes_.resize(scene_.triangles.size());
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
    });
}

}  // namespace ovenbird::nav
