#include "bakers/nav/surface/height_error.h"

namespace ovenbird::nav::surface {
namespace {

/// In metres.
constexpr float kLevelTolerance = 0.012F;
/// How far, in metres, the ramp over a step may reach onto level ground.
constexpr double kRampReach = 0.3;
/// Vertices keep this many units from each other and from the outline.
constexpr double kSpacing = 0.25 * kCell;

}  // namespace

HeightError::HeightError(const Triangulation& mesh, const Ground& ground) : mesh_(mesh), ground_(ground) {
    const Rules& rules = ground.patch().rules;
    const int rings = round_down(kRampReach / (rules.grid.unit * kCell) + 0.5) - 1;
    std::vector<Id> uneven;
    if (!ground.uneven_links().empty()) {
        tolerances_.assign(ground.size(), std::min(kLevelTolerance, rules.height_tolerance));
        level_until_.resize(ground.size());
        for (Id floor = ground.size() - 1; floor >= 0; --floor) {
            const Id next = ground[floor].links[0];
            level_until_[floor] =
                next > floor && ground[next].y == ground[floor].y ? level_until_[next] : floor;
        }
    }
    for (const auto [id, other] : ground.uneven_links()) {
        const Floor& floor = ground[id];
        if (std::abs(ground[other].y - floor.y) < 1e-4F) {
            continue;
        }
        if (floor.face == ground[other].face) {
            tolerances_[id] = std::max(tolerances_[id], rules.height_tolerance);
            tolerances_[other] = std::max(tolerances_[other], rules.height_tolerance);
            continue;
        }
        const double near = ground.extended(other, floor.point()) - floor.y;
        const double far = ground[other].y - ground.extended(id, ground[other].point());
        const double step = near * far > 0 ? std::min(std::abs(near), std::abs(far)) : 0;
        const float tolerance =
            std::max(rules.height_tolerance, static_cast<float>(0.8 * step * rules.detail / kCell));
        const Point middle{(floor.x + ground[other].x) * (kCell / 2),
                           (floor.z + ground[other].z) * (kCell / 2)};
        for (const Id end : {id, other}) {
            const Face* face = ground[end].face == kNone ? nullptr : &ground.patch().faces[ground[end].face];
            // A level floor stays exact if it goes on for a whole detail towards the step.
            if (rules.detail == kCell || face == nullptr || face->low != face->high ||
                !holds(face->at, middle)) {
                tolerances_[end] = std::max(tolerances_[end], tolerance);
                if (rings > 0) {
                    uneven.push_back(end);
                }
            }
        }
    }
    std::vector<std::pair<Id, float>> ring;
    for (int i = 0; i < rings; ++i) {
        ring.clear();
        for (const Id floor : uneven) {
            for (const Id other : ground[floor].links) {
                if (other != kNone) {
                    ring.emplace_back(other, tolerances_[floor]);
                }
            }
        }
        uneven.clear();
        for (const auto& [floor, tolerance] : ring) {
            if (tolerances_[floor] < tolerance) {
                tolerances_[floor] = tolerance;
                uneven.push_back(floor);
            }
        }
    }
}

std::optional<Point> HeightError::worst_on_edge(Id edge) const {
    const Vertex& a = mesh_.vertex(mesh_.start(edge));
    const Vertex& b = mesh_.vertex(mesh_.end(edge));
    const std::int32_t samples = tolerances_.empty() ? 0 : round_up(distance(a.at, b.at) / kCell);
    std::optional<Point> worst;
    double excess = 0;
    Id floor = a.floor;
    for (std::int32_t i = 1; i < samples; ++i) {
        const double share = static_cast<double>(i) / samples;
        const Point point = rounded(lerp(a.at, b.at, share));
        const Spot spot = ground_.spot(floor, point);
        floor = spot.floor;
        const double error = std::abs(a.y + (b.y - a.y) * share - spot.y) - tolerances_[floor];
        if (error > excess) {
            excess = error;
            worst = point;
        }
    }
    return worst;
}

bool HeightError::crowded(Id triangle, Point point) const {
    for (Id edge = 3 * triangle; edge < 3 * triangle + 3; ++edge) {
        const double apart = mesh_.fixed(edge) ? mesh_.segment(edge).squared_distance_to(point)
                                               : squared_distance(mesh_.at(edge), point);
        if (apart < kSpacing * kSpacing) {
            return true;
        }
    }
    return false;
}

std::optional<Vertex> HeightError::worst_in_triangle(Id triangle) const {
    if (tolerances_.empty()) {
        return std::nullopt;
    }
    const std::array<Point, 3> corners = mesh_.points(triangle);
    const Vertex* top = &mesh_.vertex(mesh_.start(3 * triangle));
    for (Id edge = 3 * triangle + 1; edge < 3 * triangle + 3; ++edge) {
        top = mesh_.at(edge).z < top->at.z ? &mesh_.vertex(mesh_.start(edge)) : top;
    }
    const auto rise_to = [&](Id corner) {
        return mesh_.vertex(mesh_.start(3 * triangle + corner)).y - top->y;
    };
    const Vec2 per_cell = gradient(corners, rise_to(1) - rise_to(0), rise_to(2) - rise_to(0), kCell);
    const bool level = per_cell.x == 0 && per_cell.z == 0;
    Id row_start = top->floor;
    Id worst = kNone;
    double excess = 0;
    for_each_node_row(corners, ground_.nodes(), [&](std::int32_t z, std::int32_t first, std::int32_t last) {
        row_start = ground_.follow(row_start, {first, z});
        if (ground_[row_start].node() != Point{first, z}) {
            return;
        }
        double y = top->y +
                   (per_cell.x * (first * kCell - top->at.x) + per_cell.z * (z * kCell - top->at.z)) / kCell;
        if (level && ground_[row_start].y == top->y && ground_[level_until_[row_start]].x >= last) {
            return;
        }
        Id floor = row_start;
        for (std::int32_t x = first; x <= last && floor != kNone;
             ++x, y += per_cell.x, floor = ground_[floor].links[0]) {
            const double error = std::abs(y - ground_[floor].y) - tolerances_[floor];
            if (error > excess && !crowded(triangle, ground_[floor].point())) {
                excess = error;
                worst = floor;
            }
        }
    });
    return worst == kNone ? std::nullopt
                          : std::optional(Vertex{ground_[worst].point(), ground_[worst].y, worst});
}

}  // namespace ovenbird::nav::surface
