// Chooses the path and a speed limit: behind, beside and past other cars, and through the pit lane.
#include "runtime/src/race/turn.h"

namespace ovenbird::race {
namespace {

using format::Point;

// Times are for the default car.
constexpr float kHeadway = 0.15F;
constexpr float kAttackWithin = 0.6F;
constexpr float kLaneHold = 1.5F;
constexpr float kLeastEdge = 0.003F;  // In lap time, to be worth passing.
constexpr float kYieldingPace = 0.95F;
constexpr float kElbowRoom = 0.5F;  // In widths.
constexpr float kEdgeRoom = 0.6F;
constexpr float kShiftGrip = 0.35F;     // The share of grip for moving sideways.
constexpr float kGentleBraking = 0.5F;  // The share for slowing to something ahead.

float speed_to_reach(float speed, float braking, float metres) {
    return std::sqrt(std::max(0.0F, squared(speed) + 2 * kGentleBraking * braking * metres));
}

}  // namespace

void Turn::plan(std::span<const Rival> nearby) {
    if (self_.pit_ != Driver::Pit::no) use_pit_lane();
    self_.lane_hold_ -= seconds_;
    self_.next_look_ -= seconds_;
    if (self_.next_look_ <= 0) {
        self_.next_look_ = std::max(0.0F, self_.next_look_ + kSecondsBetweenLooks * beat_);
        race(nearby);
    }
    speed_limit_ = std::min(speed_limit_, outlook_.speed_limit);
    pace_ *= outlook_.pace;
    if (self_.activity_ == Activity::racing) self_.activity_ = outlook_.activity;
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
        outlook_ = {};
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
        const bool within =
            speed_ > speed_to_reach(entry.speed, grip_.braking, std::max(0.0F, to_go - 3 * beat_ * speed_)) ||
            to_go < 4 * beat_ * speed_;
        if (!in_time || !within) return;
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
    // Far enough to slow to its speed along the road, even if it is sliding or about to brake.
    const float along =
        0.8F * std::max(0.0F, dot(rival.velocity, state_.velocity)) / std::max(speed_, creep_);
    const float slowing =
        std::max(0.0F, squared(speed_) - squared(along)) / (2 * kGentleBraking * grip_.braking);
    const float horizon = 4 * car_.length + 0.6F * speed_ * beat_ + slowing;
    if (!(apart < horizon && apart > -4 * car_.length - 0.5F * beat_ * speed_) || !is_sane(rival.position) ||
        !is_sane(rival.velocity) || rival.position == state_.position) {
        return std::nullopt;
    }
    const Foot at =
        Parts::project(line(), rival.position.x, -rival.position.z, foot_.distance + apart, foot_.index);
    const format::Lane lane = lane_at(at, self_.lane_);
    const float speed = rival.velocity.x * at.along_x - rival.velocity.z * at.along_y;
    const float across = -rival.velocity.z * at.along_x - rival.velocity.x * at.along_y;
    return Seen{.spot = at,
                .ahead = shorter_way(at.distance - foot_.distance, line().closed() ? line().length() : 0) +
                         at.beyond - foot_.beyond,
                .offset = at.offset,
                .beside = (at.offset - lane.offset) - (foot_.offset - lane_.offset),
                .drift = (across - speed * lane.turn) - (across_ - along_ * lane_.turn),
                .speed = speed,
                .reach = (car_.length + bounded(rival.length, 0, 1e3F)) / 2,
                .breadth = (car_.width + bounded(rival.width, 0, 1e3F)) / 2,
                .edge = rival.lap_time > 0 ? 1 - self_.class_.lap_time() / (pace_ * rival.lap_time) : 0,
                .known = rival.lap_time > 0};
}

void Turn::keep_behind(const Seen& rival) {
    const float soon = rival.beside + rival.drift * 0.6F * beat_;
    const float needed = rival.breadth + 0.5F * kElbowRoom * car_.width;
    if (std::min(rival.beside, soon) > needed || std::max(rival.beside, soon) < -needed) return;
    const float speed = std::max(0.0F, rival.speed);
    const float gap = rival.ahead - rival.reach;
    // Behind a stopped car it leaves room to steer round, and creeps on from there.
    const float wanted_gap = speed < creep_ ? car_.length : 0.3F * car_.length + kHeadway * beat_ * speed;
    // A car that must brake for a corner will be slower than it is now.
    const float next = lane_at(ahead(rival.ahead + 0.3F * beat_ * speed), 0).target /
                       std::max(creep_, lane_at(rival.spot, 0).target);
    float limit = speed_to_reach(speed * std::min(1.0F, next), grip_.braking, gap - wanted_gap);
    if (speed < creep_ && gap > 0.15F * car_.length && !in_pit()) limit = std::max(limit, creep_);
    if (limit >= outlook_.speed_limit) return;
    outlook_.speed_limit = limit;
    outlook_.blocked = speed < creep_ / 5;
    if (limit < speed_ + creep_) outlook_.activity = Activity::following;
}

void Turn::keep_clear(const Seen& rival, int side) {
    const float clear = rival.breadth + kElbowRoom * car_.width;
    const float now = foot_.offset - lane_.offset + rival.beside;
    const float soon = now + (rival.drift + self_.shift_rate_) * 0.4F * beat_;
    if (side > 0) {
        outlook_.rightmost = std::max(outlook_.rightmost, std::max(now, soon) + clear);
    } else {
        outlook_.leftmost = std::min(outlook_.leftmost, std::min(now, soon) - clear);
    }
}

int Turn::passing_side(const Seen& rival) const {
    const float needed = rival.breadth + (0.5F + kElbowRoom) * car_.width;
    const float left = rival.spot[&Point::room_left] - rival.offset;
    const float right = rival.spot[&Point::room_right] + rival.offset;
    if (left < needed && right < needed) return 0;
    if (left < needed || right < needed) return left > right ? 1 : -1;
    if (std::abs(rival.beside) > rival.breadth) return rival.beside < 0 ? 1 : -1;
    return -keeping_side(rival.spot, rival.offset);
}

int Turn::keeping_side(const Spot& spot, float offset) const {
    // The half of the road that a car is in and, if it follows the racing line, soon will be.
    const Spot later = Parts::spot(line(), spot.distance + beat_ * speed_, spot.index);
    const float left = spot[&Point::room_left] - offset + later[&Point::room_left] / 2;
    return left < spot[&Point::room_right] + offset + later[&Point::room_right] / 2 ? 1 : -1;
}

bool Turn::can_change_to(int lane) const {
    if (lane == self_.lane_) return true;
    const format::Lane here = lane_at(foot_, lane);
    if (speed_ > 1.04F * here.target + creep_ / 2) return false;
    // The move needs spare grip for as long as it lasts.
    const float push = kShiftGrip * grip_.lateral;
    const float apart = here.offset - foot_.offset;
    const float crossing =
        std::max(std::abs(apart), std::abs(apart + (along_ * here.turn - across_) * beat_));
    const float lasts = 2 * std::sqrt(crossing / push);
    if (crossing < 0.5F * car_.width) return true;
    for (const float share : {0.0F, 0.5F, 1.0F}) {
        const format::Lane then = lane_at(ahead(share * lasts * speed_), lane);
        const float speed = std::min(then.target * pace_ * outlook_.pace, speed_ + share * lasts * push);
        if (squared(speed) * std::abs(then.curvature) > (lane == 0 ? 0.7F : 0.9F) * grip_.lateral)
            return false;
    }
    return true;
}

void Turn::change_to(int lane) {
    self_.lane_hold_ = kLaneHold * beat_;
    const format::Lane next = lane_at(foot_, lane);
    for (float* shift : {&self_.shift_, &outlook_.leftmost, &outlook_.rightmost})
        *shift += lane_.offset - next.offset;
    self_.shift_rate_ += along_ * (lane_.turn - next.turn);
    self_.lane_ = static_cast<std::int8_t>(lane);
    lane_ = next;
}

void Turn::weigh(const Seen& rival, Wishes& wishes) {
    const float room = rival.offset > 0 ? rival.spot[&Point::room_left] : rival.spot[&Point::room_right];
    if (std::abs(rival.offset) > room + 2 * rival.breadth) return;
    const float usual = lane_at(rival.spot, 0).target;
    const float closing = along_ - rival.speed;
    const float soon = rival.ahead - closing * beat_;
    const bool stalled = rival.speed < 0.25F * usual && rival.speed < along_ + creep_ / 2;
    const bool abreast = std::abs(rival.beside) > rival.breadth;
    const bool overlapping =
        std::min(rival.ahead, soon) < 1.5F * rival.reach && std::max(rival.ahead, soon) > -2.5F * rival.reach;
    const int away = rival.beside < 0 ? 1 : -1;
    const float within = 2 * rival.reach + kAttackWithin * speed_ * beat_;
    if (rival.edge > kLeastEdge && abreast && rival.ahead > -2.5F * rival.reach && rival.ahead < within)
        wishes.passing = true;
    if (rival.edge < -kLeastEdge && abreast && rival.ahead < rival.reach && rival.ahead > -within && !stalled)
        wishes.outpaced = true;
    if (std::abs(rival.ahead) < rival.reach || (overlapping && abreast)) {
        keep_clear(rival, away);
        wishes.crowded = true;
        if (stalled || std::abs(rival.beside) >= wishes.nearest_alongside) return;
        wishes.nearest_alongside = std::abs(rival.beside);
        wishes.room_side = away;
    } else if (rival.ahead > 0) {
        // Whatever its lap time, a car may be in trouble.
        const bool quicker = rival.known
                                 ? rival.edge > kLeastEdge || (rival.speed < 0.6F * usual && closing > creep_)
                                 : rival.speed < 0.985F * pace_ * usual || self_.lane_ != 0;
        if (!(quicker || stalled) ||
            rival.ahead > std::min(wishes.nearest_ahead, within + 3 * closing * beat_))
            return;
        wishes.nearest_ahead = rival.ahead;
        wishes.attack_side = passing_side(rival);
        if (stalled && wishes.attack_side != 0) keep_clear(rival, wishes.attack_side);
    } else if (rival.edge < -kLeastEdge && -rival.ahead < std::min(within, wishes.nearest_behind)) {
        wishes.nearest_behind = -rival.ahead;
        wishes.yield_side = abreast            ? away
                            : self_.lane_ != 0 ? self_.lane_
                                               : keeping_side(foot_, foot_.offset);
    }
}

void Turn::race(std::span<const Rival> nearby) {
    outlook_ = {};
    Wishes wishes;
    for (const Rival& other : nearby) {
        const std::optional<Seen> rival = see(other);
        if (!rival) continue;
        if (rival->ahead > 0.5F * rival->reach) keep_behind(*rival);
        if (!in_pit()) weigh(*rival, wishes);
    }
    if (self_.pit_ >= Driver::Pit::entering) return;
    // Two that both lifted side by side would block the road.
    if (!wishes.passing && (wishes.outpaced || (wishes.yield_side != 0 && self_.lane_ == 0)))
        outlook_.pace = kYieldingPace;
    Activity& activity = outlook_.activity;
    if (wishes.room_side != 0) {
        change_to(wishes.room_side);
        activity = wishes.outpaced || wishes.yield_side != 0 ? Activity::giving_room : Activity::overtaking;
    } else {
        const int side = wishes.attack_side != 0 ? wishes.attack_side : wishes.yield_side;
        const bool free = side == self_.lane_ || (self_.lane_hold_ <= 0 && (side != 0 || !wishes.crowded));
        if (free && (side != 0 || self_.lane_ != 0) && can_change_to(side)) change_to(side);
        if (side != 0 && side == self_.lane_)
            activity = wishes.attack_side != 0 ? Activity::overtaking : Activity::giving_room;
    }
}

void Turn::stay_on_road(float& acceleration) {
    // A shift that fits here may not fit where the line itself nears the edge.
    const float keep = kEdgeRoom * car_.width;
    const float wanted = acceleration;
    for (const float beats : {1.5F, 0.9F, 0.45F}) {
        const float seconds = beats * beat_;
        const Spot then = ahead(along_ * seconds);
        const float lane = lane_at(then, self_.lane_).offset;
        const float coasting = self_.shift_ + self_.shift_rate_ * seconds;
        const float left = std::max(0.0F, then[&Point::room_left] - keep - lane) - coasting;
        const float right = std::min(0.0F, keep - then[&Point::room_right] - lane) - coasting;
        acceleration = bounded(acceleration, 2 * right / squared(seconds), 2 * left / squared(seconds));
    }
    // Where that takes more grip than the bend leaves, only less speed will do.
    const float needed = squared(speed_) * lane_.curvature - kGravity * foot_[&Point::bank] + acceleration;
    if (acceleration != wanted && needed * (acceleration - wanted) > 0 &&
        std::abs(needed) > 0.9F * grip_.lateral)
        speed_limit_ = std::min(
            speed_limit_,
            std::max(creep_, speed_ * std::max(0.85F, std::sqrt(0.9F * grip_.lateral / std::abs(needed)))));
}

void Turn::move_shift() {
    float wanted = outlook_.rightmost > outlook_.leftmost
                       ? (outlook_.rightmost + outlook_.leftmost) / 2
                       : bounded(wanted_shift_, outlook_.rightmost, outlook_.leftmost);
    const float keep = kEdgeRoom * car_.width;
    wanted = bounded(wanted, std::min(0.0F, keep - foot_[&Point::room_right] - lane_.offset),
                     std::max(0.0F, foot_[&Point::room_left] - keep - lane_.offset));
    const float to_go = wanted - self_.shift_;
    const float push = kShiftGrip * grip_.lateral;
    const float ease = std::max(0.5F * beat_, 2 * seconds_);
    const float rate = std::min({std::abs(to_go) / ease, std::sqrt(push * std::abs(to_go)), 0.6F * speed_});
    const float bend = squared(speed_) * lane_.curvature - kGravity * foot_[&Point::bank];
    const float most = std::max(0.95F * grip_.lateral, std::abs(bend) + 0.03F * grip_.lateral);
    float acceleration =
        bounded((std::copysign(rate, to_go) - self_.shift_rate_) / std::max(ease / 3, seconds_), -push, push);
    const bool shifted = std::abs(self_.shift_) + std::abs(wanted) > 0.05F * car_.width;
    if (shifted && !in_pit() && self_.tracker_.on_road() && speed_ > 2 * creep_) stay_on_road(acceleration);
    shift_acceleration_ = bounded(acceleration, -most - bend, most - bend);
    self_.shift_ += (self_.shift_rate_ + shift_acceleration_ * seconds_ / 2) * seconds_;
    self_.shift_rate_ += shift_acceleration_ * seconds_;
}

}  // namespace ovenbird::race
