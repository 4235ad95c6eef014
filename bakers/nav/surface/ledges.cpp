#include <tuple>

#include "bakers/nav/surface/obstacles.h"

namespace ovenbird::nav::surface {
namespace {

/// Grid lines cross a straight edge at least this often, in units.
constexpr double kCrossingGap = 1.42 * kCell;

/// Where a grid line leaves the ground over the edge of a face.
struct Brink {
    Id face;
    Id edge;
    double along;  ///< Units from the edge's start.
    Id floor;
};

/// The edge of a face, measured from its start.
class Rim {
public:
    Rim(const Face& face, Id edge)
        : face_(face),
          start_(face.at[edge]),
          length_(distance(start_, face.at[(edge + 1) % 3])),
          heading_((Vec2(face.at[(edge + 1) % 3]) - start_) * (1 / length_)) {}

    double along(Vec2 point) const { return std::clamp(dot(point - start_, heading_), 0.0, length_); }
    Vec2 at(double along) const { return start_ + heading_ * along; }

    /// How far a ledge that is known at `from` goes on in the given sense, before the next grid line.
    double extend(Probe& probe, float climb, double from, double sense) const {
        double to = std::clamp(from + sense * kCrossingGap, 0.0, length_);
        if (std::abs(to - from) <= 2 * kPrecision || drops(probe, climb, to - sense * kPrecision)) {
            return to;
        }
        while (std::abs(to - from) > 2 * kPrecision) {
            const double middle = (from + to) / 2;
            (drops(probe, climb, middle) ? from : to) = middle;
        }
        return (from + to) / 2;
    }

    /// Whether the ground goes on after a gap that links have bridged.
    bool borders_crack(Probe& probe, const Rules& rules, double along) const {
        return probe
            .stand(outside(along, 0.7 * rules.detail), face_.hit_height(rounded(at(along))), rules.climb)
            .has_value();
    }

    /// Whether the ground ends against something, such as a steep bank, and not at a drop.
    bool rises_beyond(Probe& probe, float height, double along) const {
        const float y = face_.hit_height(rounded(at(along)));
        return std::ranges::any_of(
            probe.layers_at(outside(along, kCell / 4.0), y, y + height), [&](const Layer& layer) {
                return layer.y < y + height &&
                       layer.y >
                           y + (layer.obstruction == Obstruction::obstacle ? -kSameHeight : kSameHeight);
            });
    }

private:
    static constexpr double kPrecision = 16;

    Point outside(double along, double by) const { return rounded(at(along) - to_the_left(heading_) * by); }

    bool drops(Probe& probe, float climb, double along) const {
        return !probe.stand(outside(along, 3), face_.hit_height(rounded(at(along))), climb);
    }

    const Face& face_;
    Vec2 start_;
    double length_;
    Vec2 heading_;
};

void add_run(const Patch& patch, std::span<const Brink> run, Probe& probe, Clearance& clearance) {
    const Rules& rules = patch.rules;
    const Rim rim(patch.faces[run[0].face], run[0].edge);
    if (run.size() <= 2 && rim.borders_crack(probe, rules, run[0].along)) {
        return;
    }
    const bool bank =
        rules.radius != rules.drop_margin && rim.rises_beyond(probe, rules.height, run[run.size() / 2].along);
    std::vector<Id> feet;
    feet.reserve(run.size());
    for (const Brink& brink : run) {
        feet.push_back(brink.floor);
    }
    clearance.add({{rim.at(rim.extend(probe, rules.climb, run.front().along, -1)),
                    rim.at(rim.extend(probe, rules.climb, run.back().along, 1))},
                   bank ? rules.radius : rules.drop_margin,
                   bank ? Obstruction::too_steep : Obstruction::near_drop},
                  feet);
}

}  // namespace

void add_ledges(const Ground& ground, std::span<const Break> breaks, Clearance& clearance) {
    Probe& probe = ground.probe();
    const Patch& patch = ground.patch();
    // A row of points stands for a curve, so they grow enough to cover the gaps between them.
    const double point_radius = std::sqrt(patch.rules.radius * patch.rules.radius + 0.25 * kCell * kCell);
    std::vector<Brink> brinks;
    for (const auto& [id, direction] : breaks) {
        const Id margin = clearance.margin_of(id);
        if (margin != kNone && (clearance.margins()[margin].walled >> direction & 1) != 0) {
            continue;
        }
        const Floor& floor = ground[id];
        if (floor.face == kNone) {
            const Vec2 end = moved(floor.point(), direction, kCell / 2);
            clearance.add({{end, end}, patch.rules.drop_margin, Obstruction::near_drop}, {&id, 1});
            continue;
        }
        const Walk walk = probe.walk(floor.point(), floor.face, direction, kCell);
        const std::int32_t reach = walk.arrived ? kCell / 2 : walk.distance;
        const Vec2 end = moved(floor.point(), direction, reach);
        clearance.limit_reach(id, direction, static_cast<float>(reach));
        if (walk.edge == kNone) {
            clearance.add({{end, end}, point_radius, Obstruction::too_low}, {&id, 1});
        } else {
            brinks.push_back({walk.face, walk.edge, Rim(patch.faces[walk.face], walk.edge).along(end), id});
        }
    }
    std::ranges::sort(brinks, {},
                      [](const Brink& b) { return std::tuple(b.face, b.edge, b.along, b.floor); });
    for (std::size_t first = 0, end = 1; first < brinks.size(); ++end) {
        if (end == brinks.size() || brinks[end].face != brinks[first].face ||
            brinks[end].edge != brinks[first].edge ||
            brinks[end].along - brinks[end - 1].along > kCrossingGap + 4) {
            add_run(patch, std::span(brinks).subspan(first, end - first), probe, clearance);
            first = end;
        }
    }
}

}  // namespace ovenbird::nav::surface
