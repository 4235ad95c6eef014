#include "samples/game/guards.h"

#include <algorithm>

namespace orchard {
namespace {

using behaviour::AgentIndex;
using behaviour::Outcome;

constexpr std::array<std::string_view, 6> kDutyIds{"patrol", "fight",  "run-for-cover",
                                                   "crouch", "search", "recover"};
constexpr float kReach = 0.55F;  // Of an apple.
constexpr float kShoveReach = 1.3F;

}  // namespace

Guards::Guards(const Assets& assets, Yard& yard)
    : assets_(assets),
      yard_(yard),
      minds_(must(behaviour::Population::create(assets.duties), "minds")),
      learner_(must(rules::Learner::create(assets.tactics), "learner")),
      senses_(must(senses::Senses::create(assets.level, yard.mesh, {.overlay = &yard.gates}), "senses")),
      query_(must(nav::Query::create(yard.mesh), "query")),
      claims_(must(nav::Claims::create(assets.level), "claims")) {
    for (std::uint32_t route = 0; route < assets.level.route_count(); ++route) {
        const Vec3 post = assets.level.node(assets.level.route(route).stops.front().node).position;
        guards_.push_back(
            {route, must(yard.crowd.add(post, {.max_speed = 3.8F, .max_acceleration = 20}), "guard")});
        minds_.add(assets.duties.find_behaviour("guard"));
    }
}

void Guards::update() {
    const Vec3 player = yard_.position(yard_.player);
    for (Guard& guard : guards_) {
        const crowd::AgentInfo body = yard_.crowd.agent(guard.body);
        senses::Sight sight = kGuardSight;
        if (guard.duty != Duty::patrol || guard.just_hit) sight.all_round = sight.range = kThrowRange;
        const bool sees = senses_.see({body.location, body.forward, sight}, player) > 0;
        guard.unseen_seconds = sees ? 0 : guard.unseen_seconds + kFrame;
        if (sees) guard.last_seen = player;
        const auto tell = [&](std::string_view key, bool value) {
            minds_.set(AgentIndex{guard.route}, assets_.duties.find_key(key), value ? 1 : 0);
        };
        tell("sees-player", sees);
        tell("stung", std::exchange(guard.just_hit, false) && guard.health == kGuardHealth / 2);
        tell("knocked-out", guard.health <= 0);
    }
    minds_.tick(kFrame, {this, [](void* self, const behaviour::Call& call) {
                             return static_cast<Guards*>(self)->act(call);
                         }});
}

Outcome Guards::act(const behaviour::Call& call) {
    Guard& guard = guards_[static_cast<std::size_t>(call.agent)];
    if (call.phase == behaviour::Phase::abort) return Outcome::failure;
    guard.duty_seconds += call.seconds;
    if (call.phase == behaviour::Phase::update) return is_done(guard) ? Outcome::success : Outcome::running;
    const auto found = std::ranges::find(kDutyIds, assets_.duties.action(call.action).id);
    if (found == kDutyIds.end()) return Outcome::failure;
    guard.duty = static_cast<Duty>(found - kDutyIds.begin());
    guard.duty_seconds = 0;
    return begin(guard) ? Outcome::running : Outcome::failure;
}

bool Guards::begin(Guard& guard) {
    crowd::Crowd& crowd = yard_.crowd;
    if (guard.duty != Duty::crouch) claims_.release_all(guard.route);
    crowd.stop(guard.body);
    switch (guard.duty) {
        case Duty::patrol:
            learn(guard);
            guard.health = kGuardHealth;
            return crowd.patrol(guard.body, guard.route, {.speed = 1.5F}) == Status::ok;
        case Duty::fight:
            if (!guard.script)
                guard.script = learner_.draw(assets_.tactics.find_rulebase("guard"), yard_.random);
            guard.next_move = 0.2F;
            return true;
        case Duty::run_for_cover:
            guard.cover = query_
                              .find_cover(crowd.agent(guard.body).location, guard.last_seen,
                                          {.nodes = {.type = "cover", .max_distance = 12}},
                                          {.overlay = &yard_.gates, .claims = &claims_, .owner = guard.route})
                              .node;
            return claims_.claim(guard.cover, guard.route) &&
                   crowd.move_to(guard.body, yard_.level.node(guard.cover).position) == Status::ok;
        case Duty::search:
            return crowd.move_to(guard.body, guard.last_seen, {.speed = 2.5F}) == Status::ok;
        case Duty::recover:
            learn(guard);
            return true;
        case Duty::crouch:
            return true;
    }
    return false;
}

bool Guards::is_done(Guard& guard) {
    const bool arrived = yard_.crowd.agent(guard.body).state == crowd::State::arrived;
    switch (guard.duty) {
        case Duty::patrol:
            return false;
        case Duty::fight:
            fight(guard);
            return guard.unseen_seconds > 1;
        case Duty::run_for_cover:
        case Duty::search:
            return arrived || guard.duty_seconds > 5;
        case Duty::crouch:
            // Cover that the player has walked round is none.
            return guard.duty_seconds > (guard.unseen_seconds > 0 ? 2.5F : 0.3F);
        case Duty::recover:
            if (guard.duty_seconds > 10) guard.health = kGuardHealth;
            return guard.health > 0;
    }
    return true;
}

void Guards::fight(Guard& guard) {
    guard.next_move -= kFrame;
    if (guard.next_move > 0 || !guard.script) return;
    const Vec3 here = yard_.position(guard.body);
    const crowd::AgentInfo player = yard_.crowd.agent(yard_.player);
    const float distance = length(guard.last_seen - here);
    const Vec3 towards = direction_of(guard.last_seen - here);
    const bool incoming = std::ranges::any_of(yard_.apples, [&](const Apple& apple) {
        return apple.thrower == yard_.player &&
               dot(direction_of(here - apple.position), apple.velocity) > 0.95F * kAppleSpeed;
    });
    const std::array facts{distance, incoming ? 1.0F : 0.0F};  // In the order of the source's variables.
    const std::optional<rules::Option> move =
        guard.script->choose(facts, [](const rules::Option&) { return true; });
    if (!move) return;
    guard.rule = move->rule;
    guard.next_move = 0.5F;
    yard_.crowd.stop(guard.body);
    const std::string_view action = assets_.tactics.action(move->action).id;
    if (action == "throw") {
        const Vec3 slip{yard_.random.uniform(-1, 1), 0, yard_.random.uniform(-1, 1)};
        yard_.throw_apple(guard.body, guard.last_seen + player.velocity * (distance / kAppleSpeed) +
                                          slip * (0.08F * distance));
        guard.next_move = 1;
    } else if (action == "charge" && length(player.location.position - here) < kShoveReach) {
        --yard_.player_health;
        ++guard.hits_dealt;
        guard.next_move = 1;
    } else if (action == "charge") {
        yard_.crowd.move_to(guard.body, guard.last_seen, {.stand_off = 0.9F});
    } else if (action == "dodge") {
        yard_.crowd.steer(guard.body,
                          Vec3{towards.z, 0, -towards.x} * (yard_.random.below(2) == 0 ? 4.0F : -4.0F));
    } else if (action == "back-off") {
        yard_.crowd.steer(guard.body, towards * -2.5F);
    }
}

void Guards::learn(Guard& guard) {
    if (!guard.script) return;
    const float dealt = std::min(1.0F, static_cast<float>(guard.hits_dealt) / 2);
    const float kept = static_cast<float>(guard.health) / kGuardHealth;
    learner_.update(*guard.script, 0.75F * dealt + 0.25F * kept);
    learner_.record_result(yard_.player_health <= 0);
    guard.script.reset();
    guard.rule = rules::RuleIndex::none;
    guard.hits_dealt = 0;
    ++fights_;
}

bool Guards::catch_apple(const Apple& apple) {
    const auto reaches = [&](crowd::AgentId body) {
        return length(yard_.position(body) - apple.position) < kReach;
    };
    for (Guard& guard : guards_) {
        if (apple.thrower == guard.body && reaches(yard_.player)) {
            --yard_.player_health;
            ++guard.hits_dealt;
            return true;
        }
        if (apple.thrower == yard_.player && guard.health > 0 && reaches(guard.body)) {
            --guard.health;
            guard.just_hit = true;
            guard.last_seen = yard_.position(yard_.player);
            return true;
        }
    }
    return false;
}

void Guards::stand_down() {
    for (Guard& guard : guards_) {
        learn(guard);
        minds_.restart(AgentIndex{guard.route});
    }
}

}  // namespace orchard
