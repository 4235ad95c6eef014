#include "bakers/nav/level/validation.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/nav/level/explain.h"
#include "bakers/nav/level/plan_view.h"
#include "bakers/nav/level/reach.h"

namespace ovenbird::nav {
namespace {

/// For each profile. More would bury the other findings.
constexpr std::size_t kMostIslands = 20;
/// Each costs a part of a tile's bake, and new art can leave thousands of nodes adrift.
constexpr std::size_t kMostExplainedNodes = 200;

class Validator {
public:
    Validator(const Subject& subject, const Progress& progress, const Reporter& reporter)
        : subject_(subject),
          level_(subject.level),
          bake_(subject.bake),
          progress_(progress),
          reporter_(reporter) {
        for (std::size_t profile = 0; profile < bake_.profiles.size(); ++profile)
            reach_.emplace_back(bake_, profile);
    }

    void run() {
        check_seeds();
        for (std::uint32_t node = 0; node < bake_.nodes.size() && !progress_.cancelled(); ++node)
            check_node(node);
        for (const source::Join& join : level_.joins) check_join(join);
        for (const source::Area& area : level_.areas) check_volume("area", area.id, area.shape, area.blocked);
        for (const source::Gate& gate : level_.gates) check_volume("gate", gate.id, gate.shape, false);
        for (std::size_t profile = 0; profile < reach_.size() && !progress_.cancelled(); ++profile) {
            const std::string& id = bake_.profiles[profile].id;
            check_links(profile);
            check_islands(profile);
            check_doorways(profile);
            for (const source::Patrol& patrol : level_.patrols) {
                if (is_for(patrol.profiles, id)) check_patrol(profile, patrol);
            }
            for (const source::Assertion& assertion : level_.assertions) {
                if (is_for(assertion.profiles, id) && !progress_.cancelled())
                    check_assertion(profile, assertion);
            }
        }
    }

private:
    /// Names the profile where there are several.
    std::string for_profile(std::size_t profile) const {
        return level_.profiles.size() > 1 ? fmt::format(" for \"{}\"", bake_.profiles[profile].id) : "";
    }

    std::string off_mesh(std::size_t profile, Vec3 point) const {
        return fmt::format("is off the navmesh{}: {}", for_profile(profile),
                           explain(bake_, profile, point).sentence);
    }

    Location location_of(std::size_t profile, std::string_view node) const {
        const auto found = subject_.resolved.node_index.find(node);
        if (found == subject_.resolved.node_index.end()) return {};
        return reach_[profile].mesh().node_location(found->second);
    }

    void check_seeds() const {
        for (std::uint32_t seed = 0; seed < level_.seeds.size(); ++seed) {
            const auto& [id, position] = level_.seeds[seed];
            const auto misses = [&](const BakedProfile& profile) {
                return std::ranges::binary_search(profile.report.loose_seeds, seed);
            };
            if (std::ranges::all_of(bake_.profiles, misses))
                reporter_.warn("seed.off-mesh", id,
                               fmt::format("the seed \"{}\" {}", id, off_mesh(0, position)), position);
        }
    }

    /// A node may be off the mesh by its own radius and may float, but may not be in a wall or under the
    /// floor.
    bool fits(std::size_t profile, std::uint32_t index) const {
        constexpr float kOnMesh = 0.01F;
        const source::Node& node = bake_.nodes[index];
        const SurfaceSettings& agent = bake_.profiles[profile].settings;
        const Location at = reach_[profile].mesh().node_location(index);
        const Vec3 shift = at.position - node.position;
        if (!at || shift.y > agent.climb + agent.cell_height) return false;
        if (plan_length(shift) <= kOnMesh) return true;
        const Vec3 lift = kUp * ((agent.climb + agent.height) / 2);
        return plan_length(shift) <= node.radius + agent.cell_size / 2 &&
               !subject_.triangles.hit(at.position + lift, at.position + lift - flat(shift));
    }

    void check_node(std::uint32_t index) {
        const source::Node& node = bake_.nodes[index];
        std::vector<std::size_t> missed;
        for (std::size_t profile = 0; profile < reach_.size(); ++profile) {
            if (!is_for(node.profiles, bake_.profiles[profile].id)) continue;
            if (!fits(profile, index)) {
                missed.push_back(profile);
            } else if (node.profiles.empty()) {
                return;
            }
        }
        if (node.profiles.empty()) {
            // A profile that is not being baked may have it.
            if (reach_.size() < level_.profiles.size()) return;
            missed.resize(1);
        }
        for (const std::size_t profile : missed) {
            const SpotReport spot = ++nodes_explained_ <= kMostExplainedNodes
                                        ? explain(bake_, profile, node.position)
                                        : SpotReport{};
            if (spot.obstruction == Obstruction::inside_solid) {
                reporter_.warn("node.in-wall", node.id,
                               fmt::format("the node \"{}\" is {}", node.id, spot.sentence), node.position);
                return;
            }
            reporter_.warn(
                "node.off-mesh", node.id,
                fmt::format("the node \"{}\" is off the navmesh{}{}{}", node.id, for_profile(profile),
                            spot.sentence.empty() ? "" : ": ", spot.sentence),
                node.position);
        }
    }

    void check_join(const source::Join& join) {
        std::optional<Vec3> middle;
        for (std::size_t profile = 0; profile < reach_.size(); ++profile) {
            const Location from = location_of(profile, join.from);
            const Location to = location_of(profile, join.to);
            if (!from || !to) continue;
            if (reach_[profile].reachable(from, to) && (!join.two_way || reach_[profile].reachable(to, from)))
                return;
            middle = (from.position + to.position) * 0.5F;
        }
        if (middle)
            reporter_.warn("join.no-path", join.id,
                           fmt::format("there is no path from \"{}\" to \"{}\"{}", join.from, join.to,
                                       join.two_way ? " and back" : ""),
                           middle);
    }

    /// Blocked ground has no mesh to look for, so there the art is asked.
    void check_volume(std::string_view kind, const std::string& id, const source::Prism& shape,
                      bool blocked) const {
        if (shape.outline.size() < 3 || shape.top <= shape.bottom) return;
        const Box box = bounds_of(shape);
        const Snap snap{plan_length(box.max - box.min) / 2, (box.max.y - box.min.y) / 2};
        bool touches = false;
        if (blocked) subject_.triangles.visit(box, [&](const auto&) { touches = true; });
        for (const Reach& reach : reach_) touches = touches || reach.nearest(centre_of(box), snap);
        if (touches) return;
        reporter_.warn(fmt::format("{}.no-ground", kind), id,
                       fmt::format("the {} \"{}\" covers no walkable ground", kind, id), centre_of(box));
    }

    void check_links(std::size_t profile) const {
        for (const ProfileReport::LooseLink& loose : bake_.profiles[profile].report.loose_links) {
            const source::Link& link = *subject_.resolved.links[loose.link];
            const auto report = [&](std::string_view end, Vec3 point) {
                reporter_.warn(
                    "link.loose-end", link.id,
                    fmt::format("the {} of the link \"{}\" {}", end, link.id, off_mesh(profile, point)),
                    point);
            };
            if (loose.from_loose) report("start", link.from);
            if (loose.to_loose) report("end", link.to);
        }
    }

    void check_patrol(std::size_t profile, const source::Patrol& patrol) {
        const auto check_leg = [&](const std::string& from, const std::string& to) {
            const auto& known = subject_.resolved.node_index;
            if (from == to || !known.contains(from) || !known.contains(to)) return;
            if (reach_[profile].reachable(location_of(profile, from), location_of(profile, to))) return;
            reporter_.warn("patrol.no-path", patrol.id,
                           fmt::format("the patrol \"{}\" has no path from \"{}\" to \"{}\"{}", patrol.id,
                                       from, to, for_profile(profile)),
                           bake_.nodes[known.at(from)].position);
        };
        const auto& stops = patrol.stops;
        for (std::size_t stop = 1; stop < stops.size(); ++stop) {
            check_leg(stops[stop - 1].node, stops[stop].node);
            if (patrol.mode == source::Patrol::Mode::back_and_forth)
                check_leg(stops[stop].node, stops[stop - 1].node);
        }
        if (patrol.mode == source::Patrol::Mode::loop && !stops.empty())
            check_leg(stops.back().node, stops.front().node);
    }

    void check_islands(std::size_t profile) const {
        const std::vector<bool> reached = reach_[profile].islands_reached();
        std::vector<std::uint32_t> lost;
        for (std::uint32_t island = 0; island < reached.size(); ++island) {
            if (!reached[island]) lost.push_back(island);
        }
        if (lost.empty()) return;
        const Mesh mesh = reach_[profile].mesh();
        const std::vector<float> sizes = island_sizes(mesh);
        std::ranges::stable_sort(lost, std::greater{}, [&](std::uint32_t island) { return sizes[island]; });
        std::vector<PolygonRef> sample(reached.size());
        for_each_polygon(mesh,
                         [&](PolygonRef polygon, const PolygonInfo& info) { sample[info.island] = polygon; });
        for (std::size_t rank = 0; rank < std::min(lost.size(), kMostIslands); ++rank) {
            const bool more = rank + 1 == kMostIslands && lost.size() > kMostIslands;
            reporter_.warn(
                "island.unreached", "",
                fmt::format("no spawn reaches an island of {:.1f} m²{}{}; link it, or prune it with a seed",
                            sizes[lost[rank]], for_profile(profile),
                            more ? fmt::format(", nor {} smaller ones", lost.size() - kMostIslands) : ""),
                centre_of(mesh, sample[lost[rank]]).position);
        }
    }

    /// Any two crates make a narrow gap, so only one that is a gate or the only way through is reported.
    void check_doorways(std::size_t profile) const {
        const BakedProfile& baked = bake_.profiles[profile];
        const Reach& reach = reach_[profile];
        const Snap snap{baked.settings.cell_size, baked.settings.height / 2};
        std::vector<Vec3> reported;
        for (const Doorway& doorway : subject_.doorways[profile]) {
            const auto is_near = [&](Vec3 other) {
                return length(other - doorway.centre) < doorway.width + 1.5F;
            };
            const Location before = reach.nearest(doorway.before, snap);
            if (!before || std::ranges::any_of(reported, is_near)) continue;
            const Location beyond = reach.nearest(doorway.beyond, snap);
            const source::Gate* gate = gate_at(doorway);
            if (beyond && reach.mesh().connected(before.polygon, beyond.polygon)) {
                if (gate == nullptr || reach.nearest(doorway.centre, snap)) continue;
            }
            const auto is_nook = [&](const auto& island) {
                return island.too_small && is_near(island.position);
            };
            if (is_blocked(baked, doorway) || std::ranges::any_of(baked.report.pruned, is_nook)) continue;
            reported.push_back(doorway.centre);
            const float needed = 2 * baked.settings.radius;
            reporter_.warn(
                "doorway.too-narrow", gate != nullptr ? gate->id : "",
                fmt::format("a doorway {:.2f} m wide is too narrow for \"{}\", which needs {}{:.2f} m",
                            doorway.width, baked.id, doorway.width < needed ? "over " : "up to ",
                            doorway.width < needed ? needed : needed + baked.settings.cell_size),
                doorway.centre);
        }
    }

    /// Whether a prism holds any of the way through.
    static bool is_across(const source::Prism& shape, const Doorway& doorway) {
        constexpr int kSteps = 16;
        const Vec3 start = doorway.centre - flat(doorway.beyond - doorway.centre) * 0.5F + kUp * 0.05F;
        for (int step = 0; step <= kSteps; ++step) {
            if (contains(shape, start + flat(doorway.beyond - start) * (static_cast<float>(step) / kSteps)))
                return true;
        }
        return false;
    }

    const source::Gate* gate_at(const Doorway& doorway) const {
        const auto found = std::ranges::find_if(
            level_.gates, [&](const auto& gate) { return is_across(gate.shape, doorway); });
        return found == level_.gates.end() ? nullptr : &*found;
    }

    bool is_blocked(const BakedProfile& profile, const Doorway& doorway) const {
        return std::ranges::any_of(level_.areas, [&](const source::Area& area) {
            return area.blocked && is_for(area.profiles, profile.id) && is_across(area.shape, doorway);
        });
    }

    void check_assertion(std::size_t profile, const source::Assertion& assertion) {
        Reach& reach = reach_[profile];
        const auto set_gates = [&](bool open) {
            for (const std::string& gate : assertion.closed)
                reach.set_gate_open(bake_.opened->find_gate(gate), open);
        };
        const auto fail = [&](const std::string& cause, Vec3 position) {
            reporter_.error(
                "assertion.failed", assertion.id,
                fmt::format("the assertion \"{}\" fails{}: {}", assertion.id, for_profile(profile), cause),
                position);
        };
        const auto fail_at_end = [&](std::string_view end, Vec3 point) {
            fail(fmt::format("its {} is off the navmesh: {}", end, explain(bake_, profile, point).sentence),
                 point);
        };
        const Snap snap = snap_for(bake_.profiles[profile].settings);
        const Location from = reach.nearest(assertion.from, snap);
        const Location to = reach.nearest(assertion.to, snap);
        set_gates(false);
        const bool reachable = reach.reachable(from, to);
        if (!from) {
            fail_at_end("start", assertion.from);
        } else if (assertion.expect == source::Assertion::Expect::unreachable) {
            if (reachable)
                fail(fmt::format("there is a path of {:.1f} m", reach.distance(from, to).value_or(0)),
                     assertion.to);
            // Pruned ground is rightly unreachable, but a point in the air proves nothing.
            if (!to && explain(bake_, profile, assertion.to).obstruction == Obstruction::no_ground)
                fail_at_end("end", assertion.to);
        } else if (!to) {
            fail_at_end("end", assertion.to);
        } else if (!reachable) {
            fail("there is no path", assertion.to);
        } else if (assertion.max_length) {
            const std::optional<float> shortest = reach.distance(from, to);
            if (!shortest) fail("its length could not be measured", assertion.to);
            if (shortest > assertion.max_length)
                fail(fmt::format("the shortest path is {:.2f} m, over the {} m allowed", *shortest,
                                 *assertion.max_length),
                     assertion.to);
        }
        set_gates(true);
    }

    const Subject& subject_;
    const source::Level& level_;
    const LevelBake& bake_;
    const Progress& progress_;
    const Reporter& reporter_;
    std::vector<Reach> reach_;
    std::size_t nodes_explained_ = 0;
};

}  // namespace

void validate(const Subject& subject, const Progress& progress, const Reporter& reporter) {
    Validator(subject, progress, reporter).run();
}

}  // namespace ovenbird::nav
