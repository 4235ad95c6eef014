#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

using format::Point;

constexpr float kGrassGrip = 0.6F;
constexpr float kGrassRolling = 1;

Surface surface_at(const Foot& at) {
    const float bank = at[&Point::bank];
    const float fall = bank == 0 ? 0 : std::tan(bank);  // To the left.
    const float slope = at[&Point::slope];
    // The verge is level.
    const float offset = bounded(at.offset, -at[&Point::room_right], at[&Point::room_left]);
    const Vec3 up{-slope * at.along_x - fall * at.along_y, 1, slope * at.along_y - fall * at.along_x};
    return {.height = at[&Point::z] - offset * fall,
            .normal = up * (1 / length(up)),
            .dip = at[&Point::dip],
            .grip = at[&Point::grip]};
}

bool is_beside(const Line& pit, const Foot& at) {
    if (pit.empty()) return false;
    const Point& entry = Parts::points(pit).front();
    const float half = (Parts::points(pit).back().road_distance - entry.road_distance) / 2;
    return at.clearance() < entry.room_left &&
           std::abs(shorter_way(at.distance - entry.road_distance - half, Parts::lap_length(pit))) <= half;
}

}  // namespace

Tracker::Tracker(const CarClass& car_class, double travelled)
    : road_(car_class.road()), pit_(car_class.line(Route::pit)) {
    if (!(std::abs(travelled) < 1e9 * road_.length())) travelled = 0;
    const Sample start = road_.sample(travelled);
    distance_ = start.distance;
    if (road_.closed())
        turns_ = static_cast<std::int32_t>(std::round((travelled - distance_) / road_.length()));
    settle(start.position, distance_);
}

double Tracker::travelled() const {
    return static_cast<double>(turns_) * road_.length() + distance_;
}

void Tracker::update(Vec3 position) {
    if (!is_sane(position)) return;
    const float before = distance_;
    settle(position, distance_ + stride_);
    const float most = 4 * road_.length() / static_cast<float>(road_.point_count());
    stride_ = bounded(shorter_way(distance_ - before, Parts::lap_length(road_)), -most, most);
}

void Tracker::relocate(Vec3 position, float heading) {
    if (is_sane(position)) settle(position, Parts::search(road_, position, heading).distance);
}

void Tracker::settle(Vec3 position, float distance) {
    const Foot at = Parts::follow(road_, position.x, -position.z, distance, hint_);
    const float length = road_.length();
    if (road_.closed()) {
        const float moved = at.distance - distance_;
        turns_ += (moved < -length / 2 ? 1 : 0) - (moved > length / 2 ? 1 : 0);
        if (turns_ > 0) laps_ = std::max(laps_, static_cast<std::uint32_t>(turns_));
    } else if (at.distance >= length - 0.01F * (at.from[1].distance - at.from[0].distance)) {
        laps_ = 1;
    }
    hint_ = at.index;
    distance_ = at.distance;
    offset_ = at.offset;
    clearance_ = at.clearance();
    surface_ = surface_at(at);
    in_pit_lane_ = false;
    if (is_beside(pit_, at)) {
        const Foot lane = Parts::project(pit_, position.x, -position.z, pit_.distance_abreast(distance_), 0);
        if (std::abs(lane.beyond) < lane[&Point::room_left] && lane.clearance() > clearance_) {
            in_pit_lane_ = clearance_ < 0 && lane.clearance() >= 0;
            clearance_ = lane.clearance();
        }
        if (in_pit_lane_) surface_ = surface_at(lane);
    }
    if (clearance_ >= 0) return;
    // The wheels leave the road one after another.
    const float width = at[&Point::room_left] + at[&Point::room_right];
    const float grass = bounded(-clearance_ / (0.1F * width), 0, 1);
    surface_.grip *= mix(1, kGrassGrip, grass);
    surface_.rolling = kGrassRolling * grass;
}

}  // namespace ovenbird::race
