// Writes what each agent senses into whichever of the built-in keys its source declares.
#include <algorithm>

#include "bakers/behaviour/scenario/stage.h"

namespace ovenbird::behaviour {
namespace {

constexpr float kFar = 1000;

}  // namespace

std::vector<source::BehaviourKey> built_in_keys() {
    std::vector<source::BehaviourKey> keys;
    const auto add = [&](KeyType type, std::initializer_list<const char*> ids) {
        for (const char* id : ids)
            keys.push_back({.id = id, .type = type, .input = !std::string_view(id).starts_with("motor")});
    };
    add(KeyType::flag, {"sees-enemy", "hears-noise", "carrying-flag", "own-flag-taken", "enemy-flag-taken"});
    add(KeyType::number, {"enemy-distance", "enemy-memory", "home-distance", "enemy-flag-distance",
                          "captures", "light-left", "light-right", "motor-left", "motor-right"});
    add(KeyType::point, {"position", "home", "enemy-position", "noise-position", "own-flag", "enemy-flag"});
    return keys;
}

KeyIndex Stage::key(std::string_view id) const {
    const auto found = keys_.find(id);
    if (found != keys_.end()) return found->second;
    return id.ends_with(".x") ? key(id.substr(0, id.size() - 2)) : KeyIndex::none;
}

KeyIndex Stage::sensed_key(std::string_view id) const {
    const auto found = sensed_keys_.find(id);
    return found == sensed_keys_.end() ? KeyIndex::none : found->second;
}

void Stage::tell(std::uint32_t agent, std::string_view id, float value) {
    population_->set(AgentIndex{agent}, sensed_key(id), value);
}

void Stage::tell(std::uint32_t agent, std::string_view id, Vec3 point) {
    population_->set_point(AgentIndex{agent}, sensed_key(id), point);
}

void Stage::tell_fact(std::uint32_t agent, std::string_view relation, std::uint32_t who, bool holds,
                      Audience audience) {
    const std::array fields{static_cast<float>(who)};
    const auto change = holds ? &Population::assert_fact : &Population::retract_fact;
    ((*population_).*change)(AgentIndex{agent}, asset_->find_relation(relation), fields, audience);
}

void Stage::look(std::uint32_t agent) {
    Body& body = bodies_[agent];
    Ground& ground = *ground_;
    const senses::Observer observer{
        ground.crowd->agent(body.walker).location,
        forward_of(body.chassis.facing),
        {.range = scenario_.senses.sight, .angle = scenario_.senses.field_of_view}};
    const auto distance_to = [&](std::uint32_t other) {
        return length(bodies_[other].chassis.position - body.chassis.position);
    };
    const std::vector<std::uint32_t> before = std::exchange(body.seen, {});
    for (std::uint32_t other = 0; other < bodies_.size(); ++other) {
        if (bodies_[other].team != body.team &&
            ground.senses->see(observer, bodies_[other].chassis.position) > 0)
            body.seen.push_back(other);
    }
    std::ranges::stable_sort(body.seen, {}, distance_to);
    for (const std::uint32_t other : before) {
        if (std::ranges::count(body.seen, other) == 0) tell_fact(agent, "sees", other, false, Audience::self);
    }
    body.memory.update(seconds());
    for (const std::uint32_t other : body.seen) {
        tell_fact(agent, "sees", other, true, Audience::self);
        body.memory.notice(other, bodies_[other].chassis.position,
                           ground.crowd->agent(bodies_[other].walker).velocity);
    }

    const senses::Recollection* enemy = body.memory.all().empty() ? nullptr : &body.memory.all().front();
    if (!body.seen.empty() && body.memory.recall(body.seen.front()) != nullptr)
        enemy = body.memory.recall(body.seen.front());
    body.believed_enemy.reset();
    if (enemy != nullptr) {
        const nav::Location reckoned = senses::reckon(ground.mesh, *enemy, 1, &*ground.overlay);
        body.believed_enemy = reckoned ? reckoned.position : enemy->position;
        tell(agent, "enemy-position", *body.believed_enemy);
    }
    tell(agent, "sees-enemy", body.seen.empty() ? 0.0F : 1.0F);
    tell(agent, "enemy-distance",
         enemy != nullptr ? length(*body.believed_enemy - body.chassis.position) : kFar);
    tell(agent, "enemy-memory", enemy != nullptr ? enemy->confidence : 0);

    if (enemy == nullptr) return body.occupancy.reset();
    if (!body.occupancy && ground.grid) {
        if (auto made = senses::OccupancyMap::create(*ground.grid)) body.occupancy.emplace(*std::move(made));
    }
    if (!body.occupancy) return;
    if (!body.seen.empty()) {
        body.occupancy->place(enemy->position, enemy->velocity);
    } else {
        body.occupancy->spread(seconds(), bodies_[enemy->target].chassis.speed, &*ground.overlay);
        body.occupancy->look(*ground.senses, observer);
    }
}

void Stage::listen(std::uint32_t agent) {
    float loudest = 0;
    for (const Sound& sound : sounds_) {
        if (sound.team == bodies_[agent].team) continue;
        const float loudness =
            ground_
                ? ground_->senses->hear(ground_->crowd->agent(bodies_[agent].walker).location, sound.noise)
                      .loudness
                : 1 - length(sound.noise.position - bodies_[agent].chassis.position) / sound.noise.range;
        if (!(loudness > loudest)) continue;
        loudest = loudness;
        tell(agent, "noise-position", sound.noise.position);
    }
    tell(agent, "hears-noise", loudest > 0 ? 1.0F : 0.0F);
}

void Stage::watch_flags(std::uint32_t agent) {
    const Body& body = bodies_[agent];
    tell(agent, "captures", static_cast<float>(body.score));
    tell(agent, "carrying-flag", std::ranges::count(flags_, agent, &TeamFlag::carrier) > 0 ? 1.0F : 0.0F);
    for (const TeamFlag& flag : flags_) {
        const bool own = flag.team == body.team;
        tell(agent, own ? "own-flag" : "enemy-flag", position_of(flag));
        tell(agent, own ? "own-flag-taken" : "enemy-flag-taken", flag.carrier == kNobody ? 0.0F : 1.0F);
        if (!own) tell(agent, "enemy-flag-distance", length(position_of(flag) - body.chassis.position));
    }
}

void Stage::perceive(std::uint32_t agent) {
    const Body& body = bodies_[agent];
    tell(agent, "position", body.chassis.position);
    tell(agent, "home", body.home);
    tell(agent, "home-distance", length(body.home - body.chassis.position));
    std::map<std::string, std::array<float, 2>> readings;
    for (const source::ScenarioStimulus& stimulus : scenario_.stimuli) {
        const std::array<float, 2> reading = body.chassis.sense(stimulus.position, stimulus.reach);
        for (std::size_t side = 0; side < 2; ++side) readings[stimulus.kind][side] += reading[side];
    }
    for (const auto& [kind, reading] : readings) {
        tell(agent, kind + "-left", reading[0]);
        tell(agent, kind + "-right", reading[1]);
    }
    if (ground_) look(agent);
    listen(agent);
    if (!flags_.empty()) watch_flags(agent);
}

std::span<const Offer> Stage::offers(std::uint32_t agent) {
    free_offers_.clear();
    if (!ground_) return {};
    for (Offer offer : ground_->offers) {
        offer.distance = length(ground_->asset.node(offer.object).position - bodies_[agent].chassis.position);
        if (ground_->claims->is_free(offer.object, agent)) free_offers_.push_back(offer);
    }
    return free_offers_;
}

}  // namespace ovenbird::behaviour
