// Local avoidance. A walker tries a fan of directions and takes the one that is free for longest without
// straying far, after Moussaid, Helbing and Theraulaz (2011). That alone can jam, so there is a right of way,
// passed on from body to body as in Okumura and others' priority inheritance (2019).
#include "runtime/src/crowd/data.h"
#include "runtime/src/crowd/footing.h"

namespace ovenbird::crowd {
namespace {

constexpr std::uint32_t kWays = 12;
using Fan = std::array<float, kWays>;
// 0, then 9, 20, 34, 52 and 76 degrees to the right and the left, and 90 to the right.
constexpr Fan kCosines{1,        0.98769F, 0.98769F, 0.93969F, 0.93969F, 0.82904F,
                       0.82904F, 0.61566F, 0.61566F, 0.24192F, 0.24192F, 0};
constexpr Fan kSines{0,         0.15643F, -0.15643F, 0.34202F, -0.34202F, 0.55919F,
                     -0.55919F, 0.78801F, -0.78801F, 0.97030F, -0.97030F, 1};

// Seconds.
constexpr float kHorizon = 1.2F;
constexpr float kHeadway = 0.25F;  // That it keeps before a collision.
constexpr float kRankAfter = 2;    // Of lag, before other walkers must give way to it.
// Distances between centres, in the sum of two radii.
constexpr float kComfort = 1.12F;  // At which it likes to pass.
constexpr float kShoulder = 0.8F;  // At which it tries to, once it insists.
constexpr float kTouching = 1.15F;
// What a direction gains, where 1 is a free way as far as the horizon.
constexpr float kKeepRight = 0.06F;
constexpr float kKeepLane = 0.2F;
constexpr float kKeepGoing = 0.15F;
// Shares of its speed.
constexpr float kCreep = 0.4F;  // When every way is shut.
constexpr float kQueueCreep = 0.02F;
constexpr float kYieldSpeed = 0.6F;
// Body::lane.
constexpr float kLaneRise = 4;  // In a second.
constexpr float kLaneFall = 0.8F;
constexpr float kLanePassedBack = 0.95F;
constexpr float kLaneForEach = 0.2F;  // Who comes the other way.
constexpr float kLaneTangent = 0.9F;  // Of the angle by which it then bears right.

constexpr std::uint8_t kHops = 5;
constexpr float kWedgedHops = 30;
constexpr std::uint32_t kMaxThreats = 16;

/// A body to keep clear of, as seen from the one who steers.
struct Threat {
    Flat offset;
    Flat velocity;
    float clearance;  ///< The square of the distance, less that of the width to pass at.
};

Rank rank_of(const Body& body, std::uint32_t index) {
    if (body.role != Role::walker) return kNoRank;
    // Among those with one ticket, all who go one way rank alike.
    const auto bearing = static_cast<std::uint32_t>((dot(body.course, Flat{0.8F, 0.6F}) + 1.5F) * 4);
    return Rank{body.ticket} << 32 | bearing << 24 | index;
}

class Steering {
public:
    Steering(CrowdData& crowd, std::uint32_t index)
        : crowd_(crowd),
          index_(index),
          body_(crowd.bodies[index]),
          speed_(length(body_.wish)),
          direction_(speed_ > 0 ? body_.wish * (1 / speed_) : Flat()),
          rank_(rank_of(body_, index)) {}

    /// The velocity that it would like.
    Flat run() {
        const bool is_free = body_.role == Role::walker || body_.role == Role::stander;
        if (is_free) body_.blocker = kNone;
        body_.bumped = kNone;
        body_.queued = false;
        look_around(is_free);
        body_.yields = pusher_ != kNoRank;
        body_.lane = std::clamp(std::min(lane_, 1.0F), body_.lane - crowd_.step * kLaneFall,
                                body_.lane + crowd_.step * kLaneRise);
        if (!is_free) {
            body_.shove =
                body_.role == Role::driven || body_.course != Flat() ? body_.course : unit(body_.velocity);
            body_.rank = 0;
            body_.hops = kHops;
            return body_.wish;
        }
        if (body_.yields) {
            body_.shove = unit(escape_);
            body_.rank = pusher_;
            body_.hops = hops_;
            return body_.shove * (body_.max_speed * (hurries_ ? 1 : kYieldSpeed));
        }
        body_.hops = static_cast<std::uint8_t>(kHops + kWedgedHops * body_.wedged);
        body_.shove = body_.role == Role::walker && !body_.queued ? direction_ : Flat();
        body_.rank = body_.lag > kRankAfter || (body_.insists && body_.rank == rank_) ? rank_ : kNoRank - 1;
        if (body_.role == Role::stander) return body_.blocker == kNone ? body_.wish : Flat();
        if (const std::optional<Flat> round = circle()) return *round;
        if (body_.lane > 0)
            direction_ = unit(direction_ +
                              right_of(direction_) * (kLaneTangent * body_.lane *
                                                      std::min(body_.distance / (8 * body_.radius), 1.0F)));
        return threat_count_ > 0 ? dodge() : direction_ * speed_;
    }

private:
    void look_around(bool is_free) {
        const float own_travel =
            (length(body_.velocity) + body_.max_acceleration * crowd_.step) * crowd_.step;
        const float around = body_.radius * (2 * kTouching - 1) + 2 * own_travel;
        const float ahead =
            body_.role == Role::walker
                ? std::min({speed_ * kHorizon, 7 * body_.radius, body_.distance}) * body_.sight / 2
                : 0;
        std::uint32_t seen = 0;
        const Flat at = body_.at();
        crowd_.grid.each_near(at + direction_ * ahead, around + ahead, [&](std::uint32_t index) {
            const Body& other = crowd_.bodies[index];
            if (index == index_ || other.role == Role::absent || !body_.shares_floor(other)) return;
            ++seen;
            const Flat offset = other.at() - at;
            const float distance = length(offset);
            const float width = body_.radius + other.radius;
            if (distance < width * 1.1F + 2 * own_travel) list_contact(index, other);
            if (is_free) meet(index, other, offset, distance, width);
        });
        body_.sight = std::clamp(body_.sight * (seen > 9 ? 0.85F : 1.1F), 0.15F, 1.0F);
        if (is_free && !body_.firm) watch_traffic();
    }

    /// The faster of two lists their contact, since it looks further.
    void list_contact(std::uint32_t index, const Body& other) {
        const bool is_faster = std::pair(dot(body_.velocity, body_.velocity), index_) >
                               std::pair(dot(other.velocity, other.velocity), index);
        if (is_faster && crowd_.contact_count < crowd_.contacts.size())
            crowd_.contacts[crowd_.contact_count++] = {index_, index};
    }

    void meet(std::uint32_t index, const Body& other, Flat offset, float distance, float width) {
        const bool same_way = dot(body_.course, other.course) > 0.2F && other.role == Role::walker;
        const float lead = dot(offset, body_.course + other.course);
        const bool follows_me = same_way && (lead < 0 || (lead == 0 && index > index_));
        const bool is_ahead = dot(offset, direction_) > 0.5F * distance;
        if (distance < width * kTouching) {
            if (same_way) body_.ticket = std::min(body_.ticket, other.ticket);
            if (other.settled && dot(offset, direction_) > 0) body_.bumped = index;
            if (is_ahead && !body_.queued) {
                body_.blocker = index;
                body_.queued = same_way && !follows_me && !other.yields;
            }
            if (!body_.firm) consider_yielding(other, offset, distance, same_way, follows_me);
        }
        if (body_.role != Role::walker || follows_me) return;
        if (same_way) {
            lane_ = std::max(lane_, other.lane * kLanePassedBack - 0.01F);
        } else if (dot(body_.course, other.course) < -0.5F && dot(offset, body_.course) > 0 &&
                   cross(body_.course, offset) > -width * 0.7F) {
            lane_ += kLaneForEach + body_.lag;
        }
        const bool gives_way =
            !other.firm && (other.role == Role::stander || (!same_way && rank_of(other, index) > rank_));
        if (body_.insists && gives_way) return;
        const bool stands_firm = other.firm && other.velocity == Flat() && other.course == Flat();
        if (stands_firm && distance < width * 1.5F && dot(offset, direction_) > 0.1F * distance &&
            distance - width < firm_gap_) {
            firm_gap_ = distance - width;
            toward_firm_ = unit(offset);
        }
        const float pass =
            std::min(width * (body_.insists && !other.firm ? kShoulder : kComfort), (width + distance) / 2);
        const Threat threat{offset, other.velocity, std::max(distance * distance - pass * pass, 0.0F)};
        if (threat_count_ < kMaxThreats) {
            threats_[threat_count_++] = threat;
        } else if (Threat& last = *std::ranges::max_element(threats_, {}, &Threat::clearance);
                   threat.clearance < last.clearance) {
            last = threat;
        }
    }

    void consider_yielding(const Body& other, Flat offset, float distance, bool same_way, bool follows_me) {
        if (other.hops == 0 || -dot(offset, other.shove) <= 0.2F * distance) return;
        if (body_.role == Role::walker) {
            const bool outranked =
                same_way ? (other.yields || other.insists) && !follows_me : other.rank < rank_;
            if (!outranked || (other.yields && dot(body_.course, other.shove) > 0.5F)) return;
        }
        // Whoever passed a shove on must not be shoved back by it.
        if (body_.yields && other.yields && other.rank == body_.rank && other.hops <= body_.hops) return;
        yield(other, offset * (-1 / distance));
    }

    /// Mostly sideways, and by preference to the pusher's left, since the pusher keeps right.
    void yield(const Body& other, Flat away) {
        constexpr float kRetreat = 0.2F;
        const Flat aside =
            right_of(other.shove) * (cross(other.shove, away) > (other.rank == 0 ? 0 : 0.35F) ? 1 : -1);
        escape_ += aside + away * kRetreat;
        if (other.rank >= pusher_) return;
        pusher_ = other.rank;
        hops_ = other.hops > 0 ? other.hops - 1 : 0;
    }

    /// Steps out of the lane of an obstacle or a vehicle that is coming.
    void watch_traffic() {
        const Motion& motion = crowd_.motions[index_];
        if (motion.menace == kNone) return;
        const Body& other = crowd_.bodies[motion.menace];
        yield(other, unit(body_.at() - other.at()));
        hurries_ = true;
    }

    /// The fan sees no way out of the corner between a firm body and a wall. So one who is held up there
    /// follows the body's outline, and tries the other way when that is shut too.
    std::optional<Flat> circle() {
        constexpr float kCircleAfter = 1;
        float& side = body_.circling;
        if (toward_firm_ == Flat() || (side == 0 && (body_.lag < kCircleAfter || body_.queued))) {
            side = 0;
            return std::nullopt;
        }
        if (side == 0) side = cross(toward_firm_, direction_) < 0 ? -1 : 1;
        const float sign = side < 0 ? -1 : 1;
        const Flat along = right_of(toward_firm_) * sign;
        side = dot(body_.velocity, along) > speed_ / 8 ? sign : side - sign * crowd_.step;
        if (side * sign <= 0) side = -sign;
        return unit(along + toward_firm_ * (firm_gap_ / body_.radius)) * (speed_ * kYieldSpeed);
    }

    /// Seconds until it meets a threat in each direction, or the horizon.
    Fan times_to_collision(const Fan& x, const Fan& z, float horizon) const {
        Fan times;
        times.fill(horizon);
        for (const Threat threat : std::span(threats_).first(threat_count_)) {
            for (std::uint32_t way = 0; way < kWays; ++way) {
                const float closing_x = x[way] * speed_ - threat.velocity.x;
                const float closing_z = z[way] * speed_ - threat.velocity.z;
                const float toward = closing_x * threat.offset.x + closing_z * threat.offset.z;
                const float root =
                    toward * toward - (closing_x * closing_x + closing_z * closing_z) * threat.clearance;
                const float time = threat.clearance / (std::abs(toward) + std::sqrt(std::abs(root)) + 1e-9F);
                times[way] = (toward > 0) & (root > 0) & (time < times[way]) ? time : times[way];
            }
        }
        return times;
    }

    Flat dodge() const {
        if (speed_ == 0) return {};
        const float horizon = std::clamp(body_.distance / speed_, kHeadway / 4, kHorizon);
        Fan x;
        Fan z;
        for (std::uint32_t way = 0; way < kWays; ++way) {
            x[way] = direction_.x * kCosines[way] - direction_.z * kSines[way];
            z[way] = direction_.z * kCosines[way] + direction_.x * kSines[way];
        }
        Fan times = times_to_collision(x, z, horizon);
        if (times[0] == horizon) return direction_ * speed_;

        const Flat going = body_.velocity * (kKeepGoing / body_.max_speed);
        const float per_second = 1 / horizon;
        std::uint32_t best = 0;
        // Walls are looked for only in the direction that wins.
        for (int walls = 0;; ++walls) {
            Fan gains;
            for (std::uint32_t way = 0; way < kWays; ++way) {
                gains[way] = times[way] * per_second + kCosines[way] +
                             (kKeepRight + kKeepLane * body_.lane) * kSines[way] + going.x * x[way] +
                             going.z * z[way];
            }
            best = static_cast<std::uint32_t>(std::ranges::max_element(gains) - gains.begin());
            if (best < 3 || walls == 2) break;
            const float reach = std::min(times[best] * speed_, 2 * body_.radius);
            const std::optional<Wall> wall =
                wall_before(crowd_.mesh, body_, body_.at() + Flat{x[best], z[best]} * reach);
            if (!wall) break;
            for (std::uint32_t way = 1; way < kWays; ++way) {
                const float closing = -dot(Flat{x[way], z[way]}, wall->normal) * speed_;
                if (closing > 0 && kSines[way] * kSines[best] > 0)
                    times[way] = std::min(times[way], wall->distance / closing);
            }
        }
        const float least = body_.queued ? kQueueCreep : kCreep;
        const float share = std::max(times[best] / std::min(kHeadway, horizon), least);
        return Flat{x[best], z[best]} * (speed_ * std::min(share, 1.0F));
    }

    CrowdData& crowd_;
    std::uint32_t index_;
    Body& body_;
    float speed_;
    Flat direction_;
    Rank rank_;
    float lane_ = 0;
    Flat toward_firm_;  ///< The nearest firm body that stands in its way.
    float firm_gap_ = nav::kForbidden;
    Flat escape_;
    Rank pusher_ = kNoRank;
    std::uint8_t hops_ = 0;
    bool hurries_ = false;
    std::uint32_t threat_count_ = 0;
    std::array<Threat, kMaxThreats> threats_;
};

/// Marks those in the lane ahead of a body that will not go round them.
void warn_lane(CrowdData& crowd, std::uint32_t index) {
    const Body& body = crowd.bodies[index];
    const float lane = length(body.velocity) * kHorizon;
    if (body.shove == Flat()) return;
    crowd.grid.each_near(
        body.at() + body.shove * (lane / 2), body.radius * kTouching + lane / 2, [&](std::uint32_t at) {
            const Body& other = crowd.bodies[at];
            const Flat offset = other.at() - body.at();
            const float width = (body.radius + other.radius) * kComfort;
            const float ahead = dot(offset, body.shove);
            const bool flees = other.role == Role::walker &&
                               dot(other.wish, body.shove) >= length(body.velocity) && other.wish != Flat();
            if (ahead > 0 && ahead < lane + width && std::abs(cross(body.shove, offset)) < width && !flees &&
                body.shares_floor(other))
                crowd.motions[at].menace = index;
        });
}

}  // namespace

void avoid(CrowdData& crowd) {
    crowd.contact_count = 0;
    for (std::uint32_t index = 0; index < crowd.limit; ++index) {
        const Role role = crowd.bodies[index].role;
        if (role == Role::driven || (role == Role::carried && crowd.agents[index].is_obstacle))
            warn_lane(crowd, index);
    }
    for (const BodyGrid::Entry& entry : crowd.grid.entries()) {
        const Body& body = crowd.bodies[entry.index];
        Motion& motion = crowd.motions[entry.index];
        const Flat wanted = Steering(crowd, entry.index).run();
        const bool is_free = body.role == Role::walker || body.role == Role::stander;
        motion.steered =
            is_free ? body.velocity + capped(wanted - body.velocity, body.max_acceleration * crowd.step)
                    : wanted;
        motion.menace = kNone;
    }
}

}  // namespace ovenbird::crowd
