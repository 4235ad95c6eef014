#include "runtime/src/nav/outlook.h"

#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/trace.h"

namespace ovenbird::nav {
namespace {

/// Of a metre in a forbidden zone that the agent stands in: enough to leave by nearly the shortest way.
constexpr float kEscapeCost = 100;

/// The octagon around a circle.
Zone zone_of(const MeshData& mesh, const Avoided& avoided) {
    constexpr double kHalfSide = 0.41421356237309503;
    const Place& place = avoided.place;
    Zone zone{.count = 8,
              .low = place.centre.y - place.vertical,
              .high = place.centre.y + place.vertical,
              .asked_cost = avoided.extra_cost};
    Point out{std::max(place.radius / mesh.profile.unit, 1.0), 0};
    for (std::size_t corner = 0; corner < 8; corner += 2) {
        const Point left{-out.z, out.x};
        zone.corners[corner] = mesh.to_point(place.centre) + out - left * kHalfSide;
        zone.corners[corner + 1] = mesh.to_point(place.centre) + out + left * kHalfSide;
        out = left;
    }
    return zone;
}

Zone zone_of(const MeshData& mesh, const Leg& leg) {
    const Point from = mesh.to_point(leg.from);
    const Point to = mesh.to_point(leg.to);
    const Point along = (to - from) * (leg.width / 2 / mesh.profile.unit / std::max(length(to - from), 1.0));
    const Point left{-along.z, along.x};
    // Just short of where another floor could be.
    const float vertical = mesh.profile.height * 0.9F;
    return {.corners = {from - left, to - left, to + left, from + left},
            .count = length(to - from) >= 1 ? 4U : 0U,
            .low = std::min(leg.from.y, leg.to.y) - vertical,
            .high = std::max(leg.from.y, leg.to.y) + vertical,
            .asked_cost = leg.extra_cost};
}

/// The shares of a segment between which it is in the zone, seen from above.
std::pair<double, double> clip(const Zone& zone, Point from, Point to) {
    double first = 0;
    double last = 1;
    Point a = zone.corners[zone.count - 1];
    for (const Point b : std::span(zone.corners.data(), zone.count)) {
        const double before = cross(b - a, from - a);
        const double after = cross(b - a, to - a);
        if (before <= 0 && after <= 0) return {1, 0};
        if (before < 0) first = std::max(first, before / (before - after));
        if (after < 0) last = std::min(last, before / (before - after));
        a = b;
    }
    return {first, last};
}

bool is_near(const Zone& zone, Point a, Point b, Point c) {
    return std::max({a.x, b.x, c.x}) > zone.least.x && std::min({a.x, b.x, c.x}) < zone.most.x &&
           std::max({a.z, b.z, c.z}) > zone.least.z && std::min({a.z, b.z, c.z}) < zone.most.z;
}

}  // namespace

void Outlook::add_zone(Zone zone, bool exact) {
    if (zone.count == 0 || (exact && zone.asked_cost != kForbidden)) return;
    zone.least = zone.most = zone.corners[0];
    for (const Point corner : std::span(zone.corners.data(), zone.count)) {
        zone.least = {std::min(zone.least.x, corner.x), std::min(zone.least.z, corner.z)};
        zone.most = {std::max(zone.most.x, corner.x), std::max(zone.most.z, corner.z)};
    }
    zones_[zone_count_++] = zone;
}

bool Outlook::adopt(const MeshData& mesh, const PathOptions& options) {
    const AssetData* asset = mesh.defaults->asset;
    mesh_ = &mesh;
    zone_count_ = 0;
    has_one_ways_ = false;
    knowledge_ = options.knowledge != nullptr && options.knowledge->data().asset == asset
                     ? &options.knowledge->data()
                     : nullptr;
    bool differs = false;
    for (std::size_t area = 0; area < asset->areas.size(); ++area) {
        const AreaBelief& belief = areas_[area] =
            knowledge_ != nullptr ? knowledge_->areas[area] : AreaBelief();
        has_one_ways_ |= belief.is_one_way();
        differs |= belief.known == 0 || belief.cost != 0;
    }
    if (knowledge_ != nullptr) {
        for (const Avoided& avoided : knowledge_->avoided.items())
            add_zone(zone_of(mesh, avoided), options.exact);
    }
    if (options.claims != nullptr && options.claims->data().asset == asset) {
        for (const Leg& leg : options.claims->data().legs.items()) {
            if (leg.owner != options.owner) add_zone(zone_of(mesh, leg), options.exact);
        }
    }
    return differs || has_tolls();
}

bool Outlook::apply_costs(const OverlayData& world, OverlayData& own) const {
    bool copied = false;
    for (std::size_t area = 0; area < world.asset->areas.size(); ++area) {
        if (areas_[area].cost == 0 || world.area_costs[area] == kForbidden) continue;
        if (!std::exchange(copied, true)) copy_overlay(world, own);
        own.area_costs[area] = areas_[area].cost;
    }
    if (copied) summarise_costs(own);
    return copied;
}

bool Outlook::holds(const Zone& zone, Vec3 position) const {
    const Point point = mesh_->to_point(position);
    return position.y >= zone.low && position.y <= zone.high && clip(zone, point, point).second > 0;
}

void Outlook::start(const Face& face, Vec3 position, Stamp stamp) {
    constexpr double kClearance = 4;  // Units.
    stamp_ = stamp;
    spot_count_ = 0;
    notes[face.id()] = {stamp, 0, true};
    const Point here = strictly_inside(face, mesh_->to_point(position));
    for (Zone& zone : std::span(zones_.data(), zone_count_)) {
        const bool inside = holds(zone, position) || holds(zone, mesh_->to_world(here, position.y));
        zone.extra_cost = zone.asked_cost == kForbidden && inside ? kEscapeCost : zone.asked_cost;
        const float reach =
            zone.high - zone.low + static_cast<float>(length(zone.most - zone.least) * mesh_->profile.unit);
        for (std::uint32_t corner = 0; corner < zone.count; ++corner) {
            const Point tip = zone.corners[corner];
            const auto away_from = [&](std::uint32_t step) {
                const Point away = tip - zone.corners[(corner + step) % zone.count];
                return away * (kClearance / length(away));
            };
            const Point point = tip + away_from(1) + away_from(zone.count - 1);
            const Location found =
                find_nearest(*mesh_, mesh_->to_world(point, (zone.low + zone.high) / 2), {0, reach});
            if (!found) continue;
            const Face home = mesh_->face(found.polygon);
            PolygonNote& noted = note(home);
            spots_[spot_count_++] = {strictly_inside(home, point), home.side(0), noted.spot - 1U};
            noted.spot = static_cast<std::uint16_t>(spot_count_);
        }
    }
}

double Outlook::toll(const Face& face, Point from, Point to) const {
    static constexpr double kGraze = 0.25;  // Units.
    double sum = 0;
    for (const Zone& zone : std::span(zones_.data(), zone_count_)) {
        if (!is_near(zone, from, to, to)) continue;
        const auto [first, last] = clip(zone, from, to);
        const double inside = (last - first) * length(to - from);
        if (!(inside > kGraze)) continue;
        // Only the mesh tells which floor the walk is on there.
        const Trace middle = trace(*mesh_, {}, face, from, to, (first + last) / 2);
        const float y = height_in(middle.face, middle.end);
        if (y >= zone.low && y <= zone.high) sum += inside * zone.extra_cost;
    }
    return sum;
}

bool Outlook::bars(Vec3 position) const {
    return std::ranges::any_of(std::span(zones_.data(), zone_count_), [&](const Zone& zone) {
        return zone.extra_cost == kForbidden && holds(zone, position);
    });
}

bool Outlook::is_ordinary(const Face& face, Point a, Point b, Point c) const {
    return knows_area(face) && !areas_[face.polygon().area].is_one_way() &&
           std::ranges::none_of(std::span(zones_.data(), zone_count_),
                                [&](const Zone& zone) { return is_near(zone, a, b, c); });
}

}  // namespace ovenbird::nav
