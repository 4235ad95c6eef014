#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

using format::Point;

/// In doubles, so that a distance of many laps keeps its millimetres.
float within_lap(double distance, float length) {
    if (!std::isfinite(distance)) return 0;
    const double rest = std::fmod(distance, static_cast<double>(length));
    return static_cast<float>(rest < 0 ? rest + length : rest);
}

/// The first of the two points between which a rising field takes a value.
std::uint32_t interval_of(std::span<const Point> points, float Point::* field, float value) {
    std::uint32_t low = 0;
    auto high = static_cast<std::uint32_t>(points.size() - 1);
    while (high - low > 1) {
        const std::uint32_t middle = (low + high) / 2;
        (points[middle].*field <= value ? low : high) = middle;
    }
    return low;
}

float gap_squared(const Point& point, float x, float y) {
    return squared(static_cast<float>(point.x) - x) + squared(static_cast<float>(point.y) - y);
}

inline Foot foot_at(const Spot& spot) {
    Foot foot{spot};
    const Point& from = foot.from[0];
    const Point& to = foot.from[1];
    const float along_x = foot[&Point::along_x];
    const float along_y = foot[&Point::along_y];
    // One step of Newton's method makes it a unit again, as it is nearly one.
    const float stretch = 1.5F - (squared(along_x) + squared(along_y)) / 2;
    foot.along_x = along_x * stretch;
    foot.along_y = along_y * stretch;
    // The arc bulges from its chord by this much.
    const float turn = from.along_x * to.along_y - from.along_y * to.along_x;
    const float bulge = turn * (to.distance - from.distance) * foot.share * (1 - foot.share) / 2;
    foot.x = static_cast<float>(from.x + (to.x - from.x) * foot.share + bulge * foot.along_y);
    foot.y = static_cast<float>(from.y + (to.y - from.y) * foot.share - bulge * foot.along_x);
    return foot;
}

}  // namespace

Line Parts::line(std::span<const Point> points, bool closed, float road_length, const format::Track* track) {
    Line line;
    if (points.empty()) return line;
    line.track_ = track;
    line.points_ = points.data();
    line.count_ = static_cast<std::uint32_t>(points.size());
    line.density_ = static_cast<float>(points.size() - 1) / points.back().distance;
    line.road_length_ = road_length;
    line.closed_ = closed;
    return line;
}

Parts::Place Parts::find(const Line& line, float distance, std::uint32_t guess) {
    guess = distance < line.points_[guess].distance ? guess - 1 : guess + 1;
    if (guess < line.count_ - 1 && distance >= line.points_[guess].distance &&
        distance < line.points_[guess + 1].distance)
        return {guess, distance};
    distance = line.closed_ ? within_lap(distance, line.length()) : bounded(distance, 0, line.length());
    return {interval_of(points(line), &Point::distance, distance), distance};
}

Foot Parts::foot(const Line& line, float distance, std::uint32_t hint) {
    return foot_at(spot(line, distance, hint));
}

Foot Parts::project(const Line& line, float x, float y, float distance, std::uint32_t hint) {
    constexpr int kMaxSteps = 24;
    for (int steps = 1;; ++steps) {
        Foot at = foot_at(spot(line, distance, hint));
        at.beyond = (x - at.x) * at.along_x + (y - at.y) * at.along_y;
        at.offset = (y - at.y) * at.along_x - (x - at.x) * at.along_y;
        const float spacing = at.from[1].distance - at.from[0].distance;
        const bool at_end = !line.closed_ && at.distance == (at.beyond < 0 ? 0 : line.length());
        if (at_end || steps == kMaxSteps) return at;
        // Newton's step, kept short enough that it cannot leave the bend.
        const float curvature = at[&Point::curvature];
        const float step = at.beyond / std::max(0.4F, 1 - curvature * at.offset);
        const float turn = curvature * step;
        distance = at.distance + step;
        if (std::abs(step) < spacing / 2 && std::abs(turn) < 0.01F && distance >= 0 &&
            distance < line.length()) {
            // A step this short follows the arc well enough without another look.
            at.offset -= turn * at.beyond / 2;
            at.beyond = 0;
            at.share = bounded(at.share + step / spacing, 0, 1);
            at.distance = distance;
            at.x += step * at.along_x;
            at.y += step * at.along_y;
            const float along_x = at.along_x;
            at.along_x -= turn * at.along_y;
            at.along_y += turn * along_x;
            return at;
        }
        if (std::abs(step) < 1e-3F * spacing) return at;
        const float most = std::min(16 * spacing, 0.5F / (std::abs(curvature) + 1e-6F));
        distance = at.distance + bounded(step, -most, most);
        hint = at.index;
    }
}

Foot Parts::follow(const Line& line, float x, float y, float distance, std::uint32_t hint) {
    const Foot at = project(line, x, y, distance, hint);
    if (at.clearance() >= 0) return at;
    // Inside a corner tighter than the road is wide, the stretch before it stays nearest for ever unless one
    // looks further. The reach is a few widths, far short of a crossover's loop.
    constexpr int kProbes = 8;
    const float width = at[&Point::room_left] + at[&Point::room_right];
    const float reach = std::min({3 * std::abs(at.offset), 3 * width, line.length() / 8});
    float least = 0.8F * (squared(at.offset) + squared(at.beyond));
    const Point* best = nullptr;
    for (int probe = -kProbes; probe <= kProbes; ++probe) {
        const Point* point =
            spot(line, at.distance + reach * static_cast<float>(probe) / kProbes, at.index).from;
        if (gap_squared(*point, x, y) >= least) continue;
        least = gap_squared(*point, x, y);
        best = point;
    }
    return best == nullptr ? at : project(line, x, y, best->distance, at.index);
}

Foot Parts::search(const Line& line, Vec3 position, float heading) {
    const float along_x = std::cos(heading);
    const float along_y = std::sin(heading);
    const Point* best = line.points_;
    float least = INFINITY;
    for (const Point& point : points(line)) {
        const float against = 1 - (point.along_x * along_x + point.along_y * along_y);
        const float cost = gap_squared(point, position.x, -position.z) + squared(point.z - position.y) +
                           against * squared(point.room_left + point.room_right) / 2;
        if (!(cost < least)) continue;
        least = cost;
        best = &point;
    }
    return project(line, position.x, -position.z, best->distance, 0);
}

float Line::length() const {
    return empty() ? 0 : points_[count_ - 1].distance;
}

Sample Line::sample(double distance) const {
    if (empty()) return {};
    const float within =
        closed_ ? within_lap(distance, length()) : static_cast<float>(std::clamp(distance, 0.0, 1e9));
    const Foot at = Parts::foot(*this, within, 0);
    const float road_distance = at[&Point::road_distance];
    return {.position = {at.x, at[&Point::z], -at.y},
            .distance = at.distance,
            .road_distance = road_length_ > 0 ? within_lap(road_distance, road_length_) : road_distance,
            .heading = std::atan2(at.along_y, at.along_x),
            .curvature = at[&Point::curvature],
            .speed = at[&Point::speed],
            .room_left = at[&Point::room_left],
            .room_right = at[&Point::room_right],
            .bank = at[&Point::bank],
            .slope = at[&Point::slope],
            .grip = at[&Point::grip]};
}

float Line::distance_abreast(double road_distance) const {
    if (empty()) return 0;
    const float first = points_[0].road_distance;
    const float last = points_[count_ - 1].road_distance;
    auto wanted = static_cast<float>(std::clamp(road_distance, -1e9, 1e9));
    if (road_length_ > 0) {
        // Within half a lap of the line's middle, so that a pit lane gives its nearer end.
        const float start = (first + last - road_length_) / 2;
        wanted = start + within_lap(road_distance - start, road_length_);
    }
    const Point* from = points_ + interval_of(Parts::points(*this), &Point::road_distance, wanted);
    const float share =
        (wanted - from[0].road_distance) / std::max(1e-6F, from[1].road_distance - from[0].road_distance);
    return mix(from[0].distance, from[1].distance, bounded(share, 0, 1));
}

Sample Line::point(std::uint32_t index) const {
    return index < count_ ? sample(points_[index].distance) : Sample{};
}

std::array<double, 2> Line::map_point(std::uint32_t index) const {
    if (index >= count_) return {};
    return {points_[index].x + track_->origin_x, points_[index].y + track_->origin_y};
}

}  // namespace ovenbird::race
