// One tick of a scenario: events, senses, decisions, movement, and the record of them.
#include "bakers/behaviour/scenario/stage.h"

#include <algorithm>
#include <numbers>

namespace ovenbird::behaviour {
namespace {

constexpr float kRadians = std::numbers::pi_v<float> / 180;

}  // namespace

float facing_of(Vec3 direction) {
    return std::atan2(-direction.x, -direction.z) / kRadians;
}

Vec3 forward_of(float facing) {
    return {-std::sin(facing * kRadians), 0, -std::cos(facing * kRadians)};
}

Game Stage::game() {
    return {
        .user = this,
        .act = [](void* stage, const Call& call) { return static_cast<Stage*>(stage)->act(call); },
        .offers =
            [](void* stage, AgentIndex agent) {
                return static_cast<Stage*>(stage)->offers(static_cast<std::uint32_t>(agent));
            },
        .visit =
            [](void* stage, AgentIndex agent, NodeIndex node, Outcome outcome) {
                static_cast<Stage*>(stage)->frame_.agents[static_cast<std::size_t>(agent)].visits.push_back(
                    {node, outcome});
            }};
}

/// The baker has checked the values against the keys.
void Stage::assign(std::uint32_t agent, const source::BehaviourBindings& values) {
    const AgentIndex who{agent};
    for (const source::BehaviourBinding& binding : values) {
        const source::BehaviourValue& value = binding.value;
        const KeyIndex target = key(binding.id);
        if (const auto* number = std::get_if<double>(&value))
            population_->set(who, target, static_cast<float>(*number));
        if (const bool* flag = std::get_if<bool>(&value)) population_->set(who, target, *flag ? 1 : 0);
        if (const auto* point = std::get_if<Vec3>(&value)) population_->set_point(who, target, *point);
        if (const auto* choice = std::get_if<std::string>(&value))
            population_->set(who, target,
                             static_cast<float>(asset_->find_choice(target, *choice).value_or(0)));
        if (const auto* other = std::get_if<source::BlackboardRef>(&value)) {
            const KeyIndex from = key(other->key);
            population_->set(who, target, population_->get(who, from));
            if (asset_->key(from).type == KeyType::point)
                population_->set_point(who, target, population_->get_point(who, from));
        }
    }
}

void Stage::move_bodies() {
    for (std::uint32_t agent = 0; agent < bodies_.size(); ++agent) {
        Body& body = bodies_[agent];
        if (std::exchange(body.tagged, false)) {
            population_->restart(AgentIndex{agent}, game());
            ground_->crowd->teleport(body.walker, scenario_.agents[agent].position);
        }
        if (!body.has_wheels || body.mover != NodeIndex::none) continue;
        const Vec3 before = body.chassis.position;
        body.chassis.drive(population_->get(AgentIndex{agent}, key("motor-left")),
                           population_->get(AgentIndex{agent}, key("motor-right")), seconds());
        if (ground_) ground_->crowd->steer(body.walker, (body.chassis.position - before) * (1 / seconds()));
    }
    if (!ground_) return;
    ground_->crowd->update(seconds());
    for (Body& body : bodies_) {
        const crowd::AgentInfo info = ground_->crowd->agent(body.walker);
        body.chassis.position = info.location.position;
        if (body.mover != NodeIndex::none && info.state == crowd::State::running)
            body.chassis.facing = facing_of(info.forward);
    }
}

void Stage::record(std::uint32_t agent) {
    const AgentIndex who{agent};
    const Body& body = bodies_[agent];
    AgentFrame& frame = frame_.agents[agent];
    frame.position = body.chassis.position;
    frame.facing = body.chassis.facing;
    frame.destination = body.destination;
    frame.believed_enemy = body.believed_enemy;
    for (std::uint32_t index = 0; index < asset_->key_count(); ++index)
        frame.blackboard.push_back(population_->get(who, KeyIndex{index}));
    for (const Visit& visit : frame.visits) {
        const NodeInfo node = asset_->node(visit.node);
        if (node.type == NodeType::planner) frame.plans.push_back(population_->plan(who, visit.node));
        if (node.type != NodeType::machine && node.type != NodeType::utility &&
            node.type != NodeType::vehicle)
            continue;
        for (NodeIndex child{static_cast<std::uint32_t>(visit.node) + 1}; child < node.end;
             child = asset_->node(child).end) {
            const float score = population_->score(who, child);
            if (node.type != NodeType::machine || score > 0) frame.scores.push_back({child, score});
            if (population_->suspended(who, child)) frame.suspended.push_back(child);
        }
    }
}

Frame Stage::step() {
    const auto rate = static_cast<double>(scenario_.rate);
    frame_ = {.tick = tick_,
              .time = static_cast<float>((tick_ + 1) / rate),
              .agents = std::vector<AgentFrame>(bodies_.size())};
    for (std::uint32_t agent = 0; agent < bodies_.size(); ++agent) perceive(agent);
    sounds_.clear();
    for (; next_event_ < scenario_.events.size() &&
           scenario_.events[next_event_].time <= static_cast<float>(tick_ / rate);
         ++next_event_) {
        const source::ScenarioEvent& event = scenario_.events[next_event_];
        for (std::uint32_t agent = 0; agent < bodies_.size(); ++agent) {
            if (event.agent.empty() || event.agent == scenario_.agents[agent].id) assign(agent, event.set);
        }
    }
    population_->tick(seconds(), game());
    move_bodies();
    for (std::uint32_t agent = 0; agent < bodies_.size(); ++agent) record(agent);
    for (const TeamFlag& flag : flags_) frame_.flags.push_back(position_of(flag));
    for (const Sound& sound : sounds_) frame_.noises.push_back(sound.noise.position);
    ++tick_;
    return std::move(frame_);
}

std::vector<Likelihood> Stage::occupancy(std::size_t agent) const {
    std::vector<Likelihood> cells;
    if (agent >= bodies_.size() || !bodies_[agent].occupancy || !bodies_[agent].seen.empty()) return cells;
    const std::span<const float> chances = bodies_[agent].occupancy->chances();
    for (std::uint32_t cell = 0; cell < chances.size(); ++cell) {
        if (chances[cell] > 0) cells.push_back({ground_->grid->cell(cell).position, chances[cell]});
    }
    return cells;
}

}  // namespace ovenbird::behaviour
