// Chooses the path and a speed limit: behind, beside and past other cars, and through the pit lane.
#include "runtime/src/race/turn.h"

namespace ovenbird::race {
namespace {

using format::Point;

// Times are for the default car.
constexpr float kHeadway = 0.15F;
constexpr float kAttackWithin = 0.6F;
constexpr float kLaneHold = 1.5F;
constexpr float kElbowRoom = 0.5F;      // In widths.
constexpr float kShiftGrip = 0.35F;     // The share of grip for moving sideways.
constexpr float kGentleBraking = 0.5F;  // The share for slowing to something ahead.

float speed_to_reach(float speed, float braking, float metres) {
    return std::sqrt(std::max(0.0F, squared(speed) + 2 * kGentleBraking * braking * metres));
}

}  // namespace

void Turn::plan(std::span<const Rival> nearby) {
    if (self_.pit_ != Driver::Pit::no) use_pit_lane();
    race(nearby);
    if (!in_pit() && !line().closed() && self_.tracker_.laps() > 0) {
        speed_limit_ = 0;
        self_.activity_ = Activity::stopped;
    }
    move_shift();
}

void Turn::use_pit_lane() {
    using Pit = Driver::Pit;
    const Line& lane = self_.class_.line(Route::pit);
    const auto switch_line = [&](Pit pit, float distance) {
        self_.pit_ = pit;
        self_.lane_ = 0;
        look(distance);
        self_.shift_ = foot_.offset;
        self_.shift_rate_ = across_;
    };
    if (in_pit()) {
        self_.activity_ = Activity::pitting;
        if (self_.pit_wait_ > 0) {
            const float to_box = self_.pit_box_ - foot_.distance;
            speed_limit_ = speed_to_reach(0, grip_.braking / 2, to_box);
            if (to_box < car_.length / 4 && speed_ < creep_ / 5) {
                speed_limit_ = 0;
                self_.pit_wait_ -= seconds_;
                self_.activity_ = Activity::stopped;
            }
        } else if (foot_.distance >= lane.length()) {
            switch_line(Pit::no, self_.class_.line().distance_abreast(self_.tracker_.distance()));
        }
        return;
    }
    const Point& entry = Parts::points(lane).front();
    const float entry_distance = line().distance_abreast(entry.road_distance);
    const float to_go = shorter_way(entry_distance - foot_.distance, line().closed() ? line().length() : 0);
    const float limit = speed_to_reach(entry.speed, grip_.braking, to_go);
    if (self_.pit_ == Pit::wanted) {
        // Too late to slow down or to cross the road, and it waits for the next lap.
        const bool in_time = speed_ < limit && to_go > beat_ * speed_;
        const bool near =
            speed_ > speed_to_reach(entry.speed, grip_.braking, std::max(0.0F, to_go - 3 * beat_ * speed_)) ||
            to_go < 4 * beat_ * speed_;
        if (!in_time || !near) return;
        self_.pit_ = Pit::entering;
    }
    self_.activity_ = Activity::pitting;
    if (to_go <= 0) return switch_line(Pit::inside, 0);
    speed_limit_ = limit;
    const Foot at = Parts::project(line(), static_cast<float>(entry.x), static_cast<float>(entry.y),
                                   entry_distance, foot_.index);
    int nearest = 0;
    for (const int side : {1, -1}) {
        if (std::abs(lane_at(at, side).offset - at.offset) <
            std::abs(lane_at(at, nearest).offset - at.offset))
            nearest = side;
    }
    if (can_change_to(nearest)) change_to(nearest);
    if (to_go < 2 * beat_ * speed_) wanted_shift_ = at.offset - lane_at(at, self_.lane_).offset;
}

std::optional<Turn::Seen> Turn::see(const Rival& rival) const {
    const float apart =
        shorter_way(rival.road_distance - self_.tracker_.distance(), Parts::lap_length(line()));
    const float horizon = 4 * car_.length + speed_ * (beat_ + speed_ / (2 * kGentleBraking * grip_.braking));
    if (!(apart < horizon && apart > -4 * car_.length - 0.5F * beat_ * speed_) || !is_sane(rival.position) ||
        !is_sane(rival.velocity) || rival.position == state_.position) {
        return std::nullopt;
    }
    const Foot at =
        Parts::project(line(), rival.position.x, -rival.position.z, foot_.distance + apart, foot_.index);
    return Seen{.spot = at,
                .ahead = shorter_way(at.distance - foot_.distance, line().closed() ? line().length() : 0) +
                         at.beyond - foot_.beyond,
                .offset = at.offset,
                .speed = rival.velocity.x * at.along_x - rival.velocity.z * at.along_y,
                .drift = -rival.velocity.z * at.along_x - rival.velocity.x * at.along_y,
                .reach = (car_.length + bounded(rival.length, 0, 1e3F)) / 2,
                .breadth = (car_.width + bounded(rival.width, 0, 1e3F)) / 2};
}

void Turn::keep_behind(const Seen& rival) {
    const float beside = rival.offset - foot_.offset;
    const float soon = beside + (rival.drift - across_) * 0.6F * beat_;
    const float needed = rival.breadth + 0.5F * kElbowRoom * car_.width;
    if (std::min(beside, soon) > needed || std::max(beside, soon) < -needed) return;
    const float speed = std::max(0.0F, rival.speed);
    const float gap = rival.ahead - rival.reach;
    // Behind a stopped car it leaves room to steer round, and creeps on from there.
    const float wanted_gap = speed < creep_ ? car_.length : 0.3F * car_.length + kHeadway * beat_ * speed;
    // A car that must brake for a corner will be slower than it is now.
    const float next = lane_at(ahead(rival.ahead + 0.3F * beat_ * speed), 0).target /
                       std::max(creep_, lane_at(rival.spot, 0).target);
    float limit = speed_to_reach(speed * std::min(1.0F, next), grip_.braking, gap - wanted_gap);
    if (speed < creep_ && gap > 0.15F * car_.length && !in_pit()) limit = std::max(limit, creep_);
    if (limit >= speed_limit_) return;
    speed_limit_ = limit;
    blocked_ = speed < creep_ / 5;
    if (limit < speed_ + creep_ && self_.activity_ == Activity::racing) self_.activity_ = Activity::following;
}

void Turn::keep_clear(const Seen& rival, int side) {
    const float clear = rival.breadth + kElbowRoom * car_.width;
    const float soon = rival.offset + rival.drift * 0.4F * beat_;
    if (side > 0) {
        rightmost_ = std::max(rightmost_, std::max(rival.offset, soon) + clear);
    } else {
        leftmost_ = std::min(leftmost_, std::min(rival.offset, soon) - clear);
    }
}

int Turn::passing_side(const Seen& rival) const {
    const float needed = rival.breadth + (0.5F + kElbowRoom) * car_.width;
    const float left = rival.spot[&Point::room_left] - rival.offset;
    const float right = rival.spot[&Point::room_right] + rival.offset;
    if (left < needed && right < needed) return 0;
    if (left < needed || right < needed) return left > right ? 1 : -1;
    if (self_.lane_ != 0) return self_.lane_;
    const float beside = foot_.offset - rival.offset;
    if (std::abs(beside) > rival.breadth) return beside > 0 ? 1 : -1;
    // The side that the racing line is not about to sweep across.
    const Spot later = ahead(rival.ahead + 2 * beat_ * rival.speed);
    return left + later[&Point::room_left] > right + later[&Point::room_right] ? 1 : -1;
}

bool Turn::can_change_to(int lane) const {
    if (lane == self_.lane_) return true;
    const format::Lane here = lane_at(foot_, lane);
    if (speed_ > 1.04F * here.target + creep_ / 2) return false;
    // The move needs spare grip for as long as it lasts.
    const float push = kShiftGrip * grip_.lateral;
    const float crossing = here.offset - foot_.offset + (along_ * here.turn - across_) * beat_;
    const float lasts = 2 * std::sqrt(std::abs(crossing) / push);
    if (std::abs(crossing) < 0.3F * car_.width) return true;
    for (const float share : {0.0F, 0.5F, 1.0F}) {
        const format::Lane then = lane_at(ahead(share * lasts * speed_), lane);
        const float speed = std::min(then.target * pace_, speed_ + share * lasts * push);
        if (squared(speed) * std::abs(then.curvature) > 0.7F * grip_.lateral) return false;
    }
    return true;
}

void Turn::change_to(int lane) {
    self_.lane_hold_ = kLaneHold * beat_;
    const format::Lane next = lane_at(foot_, lane);
    self_.shift_ += lane_.offset - next.offset;
    self_.shift_rate_ += along_ * (lane_.turn - next.turn);
    self_.lane_ = static_cast<std::int8_t>(lane);
    lane_ = next;
}

void Turn::race(std::span<const Rival> nearby) {
    int room_side = 0;  // Away from the nearest car alongside.
    int attack_side = 0;
    float nearest_alongside = INFINITY;
    float nearest_ahead = INFINITY;
    bool crowded = false;
    for (const Rival& other : nearby) {
        const std::optional<Seen> rival = see(other);
        if (!rival) continue;
        if (rival->ahead > 0.5F * rival->reach) keep_behind(*rival);
        const float room =
            rival->offset > 0 ? rival->spot[&Point::room_left] : rival->spot[&Point::room_right];
        if (in_pit() || std::abs(rival->offset) > room + 2 * rival->breadth) continue;
        const float beside = foot_.offset - rival->offset;
        const float closing = along_ - rival->speed;
        const float soon = rival->ahead - closing * beat_;
        const bool stalled =
            rival->speed < 0.25F * lane_at(rival->spot, 0).target && rival->speed < along_ + creep_ / 2;
        const bool overlapping = std::min(rival->ahead, soon) < 1.5F * rival->reach &&
                                 std::max(rival->ahead, soon) > -2.5F * rival->reach;
        if (std::abs(rival->ahead) < rival->reach || (overlapping && std::abs(beside) > rival->breadth)) {
            const int side = beside > 0 ? 1 : -1;
            keep_clear(*rival, side);
            crowded = true;
            if (stalled || std::abs(beside) >= nearest_alongside) continue;
            nearest_alongside = std::abs(beside);
            room_side = side;
        } else if (rival->ahead > 0 && rival->ahead < nearest_ahead) {
            const bool quicker = rival->speed < 0.985F * pace_ * lane_at(rival->spot, 0).target;
            const bool close =
                rival->ahead < 2 * rival->reach + (kAttackWithin * speed_ + 3 * closing) * beat_;
            if (!close || !(quicker || self_.lane_ != 0)) continue;
            nearest_ahead = rival->ahead;
            attack_side = passing_side(*rival);
            if (stalled && attack_side != 0) keep_clear(*rival, attack_side);
        }
    }
    self_.lane_hold_ -= seconds_;
    if (self_.pit_ >= Driver::Pit::entering) return;
    if (room_side != 0) {
        change_to(room_side);
        self_.activity_ =
            self_.activity_ == Activity::following ? Activity::following : Activity::giving_room;
    } else if (attack_side != 0) {
        if ((attack_side == self_.lane_ || self_.lane_hold_ <= 0) && can_change_to(attack_side))
            change_to(attack_side);
        if (self_.lane_ != 0) self_.activity_ = Activity::overtaking;
    } else if (self_.lane_ != 0 && self_.lane_hold_ <= 0 && !crowded && can_change_to(0)) {
        change_to(0);
    }
}

void Turn::move_shift() {
    float offset = lane_.offset + wanted_shift_;
    if (rightmost_ > leftmost_) {
        offset = (rightmost_ + leftmost_) / 2;
    } else {
        offset = bounded(offset, rightmost_, leftmost_);
    }
    if (offset != lane_.offset) {
        const float keep = 0.6F * car_.width;
        offset =
            std::max(keep - foot_[&Point::room_right], std::min(offset, foot_[&Point::room_left] - keep));
    }
    const float to_go = offset - lane_.offset - self_.shift_;
    const float push = kShiftGrip * grip_.lateral;
    const float ease = std::max(0.5F * beat_, 2 * seconds_);
    const float rate = std::min({std::abs(to_go) / ease, std::sqrt(push * std::abs(to_go)), 0.6F * speed_});
    const float bend = squared(speed_) * lane_.curvature - kGravity * foot_[&Point::bank];
    const float most = std::max(0.95F * grip_.lateral, std::abs(bend) + 0.03F * grip_.lateral);
    shift_acceleration_ =
        bounded((std::copysign(rate, to_go) - self_.shift_rate_) / std::max(ease / 3, seconds_),
                std::max(-push, -most - bend), std::min(push, most - bend));
    self_.shift_ += (self_.shift_rate_ + shift_acceleration_ * seconds_ / 2) * seconds_;
    self_.shift_rate_ += shift_acceleration_ * seconds_;
}

}  // namespace ovenbird::race
