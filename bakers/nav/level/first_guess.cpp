// Each type of proposal scores candidates on the navmesh, then takes the best that keep their distance.
#include "bakers/nav/level/first_guess.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "bakers/nav/level/plan_view.h"
#include "bakers/nav/level/reach.h"
#include "bakers/nav/level/triangle_index.h"

namespace ovenbird::nav {
namespace {

constexpr std::string_view kJumpType = "jump";
constexpr float kWallStep = 0.75F;
constexpr float kElbowRoom = 1.5F;   ///< From a node of any type.
constexpr float kStorey = 2;         ///< Points further apart in height never crowd each other.
constexpr float kLeastIsland = 10;   ///< Worth a proposal when no spawn says what is in play. In m².
constexpr float kLeastShortcut = 3;  ///< How many times longer than a jump the walk must be.

/// Points that others must keep a distance from.
class Spacing {
public:
    explicit Spacing(float distance) : distance_(std::max(distance, 0.1F)) {}

    void add(Vec3 point) { cells_.emplace(cell_of(point), point); }

    bool crowds(Vec3 point) const {
        const auto [x, z] = cell_of(point);
        for (std::int32_t row = x - 1; row <= x + 1; ++row) {
            const auto end = cells_.upper_bound({row, z + 1});
            for (auto other = cells_.lower_bound({row, z - 1}); other != end; ++other) {
                const Vec3 apart = other->second - point;
                if (plan_length(apart) < distance_ && std::abs(apart.y) < kStorey) return true;
            }
        }
        return false;
    }

private:
    std::pair<std::int32_t, std::int32_t> cell_of(Vec3 point) const {
        return {static_cast<std::int32_t>(std::floor(point.x / distance_)),
                static_cast<std::int32_t>(std::floor(point.z / distance_))};
    }

    float distance_;
    std::multimap<std::pair<std::int32_t, std::int32_t>, Vec3> cells_;
};

struct Candidate {
    float score = 0;
    Location at;
    Vec3 toward;           ///< Of cover.
    std::string_view tag;  ///< Of cover.
    Location landing;      ///< Of a jump.
};

/// To the centimetre, for a tidy file.
Vec3 rounded(Vec3 point) {
    const auto round = [](float value) { return static_cast<float>(std::round(value * 100.0) / 100) + 0.0F; };
    return {round(point.x), round(point.y), round(point.z)};
}

class Guesser {
public:
    Guesser(const source::Level& level, const LevelBake& bake, const GuessOptions& options)
        : level_(level),
          bake_(bake),
          options_(options),
          agent_(bake.profiles[options.profile].settings),
          reach_(bake, options.profile),
          triangles_(bake.meshes),
          in_play_(reach_.islands_reached()) {
        if (in_play_.empty()) {
            for (const float size : island_sizes(reach_.mesh())) in_play_.push_back(size >= kLeastIsland);
        }
        source::for_each_list(level, [&](std::string_view, const auto& list) {
            for (const auto& element : list) {
                if constexpr (requires { element.guess; }) {
                    if (element.guess.pending) continue;
                }
                ids_.insert(element.id);
            }
        });
        for (const source::Node& node : bake.nodes) all_nodes_.add(node.position);
        for (const source::Rejection& rejection : level.rejected) {
            if (rejection.type != kJumpType) all_nodes_.add(rejection.position);
        }
    }

    std::optional<Proposals> run(Progress& progress) {
        const Mesh mesh = reach_.mesh();
        for_each_polygon(mesh, [&](PolygonRef polygon, const PolygonInfo& info) {
            const double done = static_cast<double>(polygon.tile) / mesh.tile_count();
            if (in_play_[info.island] && info.gate == kNone && progress.report("first guess", done))
                survey(polygon, info);
        });
        if (progress.cancelled()) return std::nullopt;
        Proposals proposals;
        propose_nodes(source::kCoverType, covers_, proposals);
        propose_nodes(source::kWaypointType, waypoints_, proposals);
        propose_jumps(proposals);
        return proposals;
    }

private:
    void survey(PolygonRef polygon, const PolygonInfo& info) {
        const Mesh mesh = reach_.mesh();
        consider_waypoint(centre_of(mesh, polygon));
        for (std::uint32_t index = 0; index < info.corner_count; ++index) {
            const CornerInfo corner = mesh.corner(polygon, index);
            const Vec3 next = mesh.corner(polygon, (index + 1) % info.corner_count).position;
            if (corner.neighbour.tile != kNone) {
                consider_waypoint(grounded(mesh, polygon, (corner.position + next) * 0.5F));
                continue;
            }
            for (const WallSample& sample : sample_wall(corner.position, next, kWallStep)) {
                // A little inward, so that it is still on the mesh when rounded.
                const Location at =
                    reach_.raycast({sample.position, polygon}, sample.position - sample.outward * 0.05F).end;
                consider_cover(at, sample);
                consider_jump(at, sample);
            }
        }
    }

    /// The middle of a room or a street scores best, and open country least.
    void consider_waypoint(const Location& at) {
        constexpr float kSlant = 0.70710678F;
        constexpr std::array<Vec3, 4> kLines{
            {{1, 0, 0}, {0, 0, 1}, {kSlant, 0, kSlant}, {kSlant, 0, -kSlant}}};

        const float sight = 2 * options_.spacing;
        float clearance = sight;
        for (const Vec3 line : kLines) {
            for (const float way : {sight, -sight})
                clearance = std::min(
                    clearance,
                    plan_length(reach_.raycast(at, at.position + line * way).end.position - at.position));
        }
        if (clearance >= agent_.cell_size)
            waypoints_.push_back({clearance > 0.99F * sight ? 0 : clearance, at});
    }

    /// Cover hides a crouching agent, and can be fired over or around.
    void consider_cover(const Location& at, const WallSample& wall) {
        const Vec3 ahead = wall.outward * (agent_.radius + agent_.cell_size + 0.3F);
        const auto hidden = [&](float height, float aside) {
            const Vec3 eye = at.position + kUp * (height * agent_.height) + turned(wall.outward) * aside;
            return triangles_.hit(eye, eye + ahead).has_value();
        };
        constexpr float kCrouched = 0.42F;
        constexpr float kStanding = 0.85F;
        constexpr float kShoulder = 0.25F;
        constexpr float kLean = 1.1F;
        if (!hidden(kCrouched, 0) || !hidden(kCrouched, kShoulder) || !hidden(kCrouched, -kShoulder) ||
            !hidden(kCrouched / 2, 0))
            return;
        const auto can_lean = [&](float aside) {
            return !hidden(kStanding, aside) &&
                   !reach_.raycast(at, at.position + turned(wall.outward) * aside).blocked;
        };
        const float central = std::min(wall.to_end, 1.0F);
        if (!hidden(kStanding, 0)) {
            covers_.push_back({2 + central, at, wall.outward, "low"});
        } else if (can_lean(kLean) || can_lean(-kLean)) {
            covers_.push_back({central, at, wall.outward, "high"});
        }
    }

    void consider_jump(const Location& at, const WallSample& wall) {
        const Vec3 over =
            at.position + wall.outward * (agent_.drop_margin + agent_.radius + 2 * agent_.cell_size);
        const Vec3 knee = kUp * std::min(agent_.climb, 0.4F);
        const Vec3 head = kUp * (0.9F * agent_.height);
        if (triangles_.is_barred(at.position + knee, over + head)) return;
        const std::optional<Vec3> ground = triangles_.hit(over + head, over - kUp * options_.max_drop);
        if (!ground || at.position.y - ground->y <= agent_.climb) return;
        const Location landing = reach_.nearest(*ground, {agent_.cell_size, agent_.cell_height + 0.1F});
        if (landing)
            jumps_.push_back(
                {.score = std::min(wall.to_end, options_.spacing / 2), .at = at, .landing = landing});
    }

    /// From the place alone, so that two designers' runs merge.
    std::string free_id(std::string_view type, Vec3 at) {
        std::uint32_t hash = 0;
        for (const float value : {at.x, at.y, at.z})
            hash = (hash + static_cast<std::uint32_t>(std::lround(value * 100))) * 0x9E3779B1U;
        for (hash >>= 12;; ++hash) {
            const auto [id, is_new] = ids_.insert(fmt::format("{}-{:05x}", type, hash));
            if (is_new) return *id;
        }
    }

    /// Starts from all that the designer has decided about a type.
    template <class Element>
    Spacing decided(std::string_view type, const std::vector<Element>& placed,
                    Vec3 Element::* position) const {
        Spacing spacing(options_.spacing);
        for (const source::Rejection& rejection : level_.rejected) {
            if (rejection.type == type) spacing.add(rejection.position);
        }
        for (const Element& element : placed) {
            if (element.guess.pending) continue;
            if (element.type == type) spacing.add(element.*position);
            if (element.guess.at && element.type == type) spacing.add(*element.guess.at);
        }
        return spacing;
    }

    void propose_nodes(std::string_view type, std::vector<Candidate>& candidates, Proposals& proposals) {
        Spacing spacing = decided(type, bake_.nodes, &source::Node::position);
        std::ranges::stable_sort(candidates, std::greater{}, &Candidate::score);
        std::size_t count = 0;
        for (const Candidate& candidate : candidates) {
            const Vec3 at = rounded(candidate.at.position);
            if (spacing.crowds(at) || all_nodes_.crowds(at)) continue;
            if (++count > options_.limit) return;
            spacing.add(at);
            all_nodes_.add(at);
            source::Node node{.id = free_id(type, at),
                              .type = std::string(type),
                              .position = at,
                              .facing = facing_of(candidate.toward),
                              .guess = {true, at}};
            if (!candidate.tag.empty()) node.tags.emplace_back(candidate.tag);
            proposals.nodes.push_back(std::move(node));
        }
    }

    void propose_jumps(Proposals& proposals) {
        Spacing spacing = decided(kJumpType, level_.links, &source::Link::from);
        source::ProfileIds profiles;
        if (level_.profiles.size() > 1) profiles.push_back(bake_.profiles[options_.profile].id);
        std::ranges::stable_sort(jumps_, std::greater{}, &Candidate::score);
        for (const Candidate& jump : jumps_) {
            if (proposals.links.size() == options_.limit) return;
            const Vec3 from = rounded(jump.at.position);
            if (spacing.crowds(from)) continue;
            const std::optional<float> walk = reach_.distance(jump.at, jump.landing);
            if (walk && *walk < kLeastShortcut * length(jump.landing.position - from)) continue;
            spacing.add(from);
            proposals.links.push_back({.id = free_id(kJumpType, from),
                                       .type = std::string(kJumpType),
                                       .from = from,
                                       .to = rounded(jump.landing.position),
                                       .profiles = profiles,
                                       .guess = {true, from}});
        }
    }

    const source::Level& level_;
    const LevelBake& bake_;
    const GuessOptions& options_;
    const SurfaceSettings& agent_;
    Reach reach_;
    TriangleIndex triangles_;
    std::vector<bool> in_play_;  ///< By island.
    std::set<std::string> ids_;
    Spacing all_nodes_{kElbowRoom};
    std::vector<Candidate> waypoints_;
    std::vector<Candidate> covers_;
    std::vector<Candidate> jumps_;
};

}  // namespace

std::optional<Proposals> first_guess(const source::Level& level, const LevelBake& bake, Progress& progress,
                                     const GuessOptions& options) {
    if (!bake.opened || options.profile >= bake.profiles.size()) return Proposals{};
    return Guesser(level, bake, options).run(progress);
}

}  // namespace ovenbird::nav
