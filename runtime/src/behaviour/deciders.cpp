// State machines, utility, production rules and Braitenberg vehicles.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/src/behaviour/minds.h"

namespace ovenbird::behaviour {

using format::Node;
using format::Transition;

float Turn::consider(format::Range considerations, bool least) const {
    float total = 1;
    for (const format::Consideration& each : part(tables_.considerations, considerations)) {
        const float value = saturate(tables_.through(each.curve, values_[each.key]));
        total = least ? std::min(total, value) : total * value;
    }
    return total;
}

/// The strongest that may be taken, and of equals the first. One that is not fuzzy has the degree 1.
const Transition* Turn::choose_transition(std::uint32_t machine, std::uint32_t state) {
    std::uint32_t* const own = words(state);
    const Transition* chosen = nullptr;
    float strongest = 0;
    float fuzziest = 0;
    for (const std::uint32_t owner : {machine, state}) {
        for (const Transition& each : part(tables_.transitions, nodes_[owner].items)) {
            const auto mode = static_cast<TransitionMode>(each.mode);
            if (mode == TransitionMode::go && owner == machine && each.to == state) continue;
            if (mode == TransitionMode::push && (each.to == state || words(each.to)[kSuspended] != 0))
                continue;
            if (mode == TransitionMode::pop && own[kBelow] == 0) continue;
            // A trigger has a bit for success and one for failure, as kEnded does.
            if (each.on != 0 && (each.on & own[kEnded]) == 0) continue;
            if (now_ - own[kEntered] < each.after || !holds(each.condition)) continue;
            const float degree = consider(each.fuzzy, true);
            if (each.fuzzy.count > 0) fuzziest = std::max(fuzziest, degree);
            if (degree <= strongest) continue;
            const float expected = degree * each.rate * seconds_;
            // Close to 1 - exp(-expected), and the same on every platform.
            const float chance = 1 - 1 / (1 + expected * (1 + expected / 2));
            if (each.rate > 0 ? minds_.agents[agent_].random.uniform() >= chance : degree < each.threshold)
                continue;
            chosen = &each;
            strongest = degree;
        }
    }
    own[kDegree] = as_word(fuzziest);
    return chosen;
}

/// Gives the state that runs next. The stack is a list through the states, so it has no limit.
std::uint32_t Turn::follow(const Transition& transition, std::uint32_t state) {
    const auto mode = static_cast<TransitionMode>(transition.mode);
    const std::uint32_t target = mode == TransitionMode::pop ? words(state)[kBelow] : transition.to;
    std::uint32_t below = state;
    const bool resumes = words(target)[kSuspended] != 0;
    if (mode == TransitionMode::push) {
        halt(state, true);
        words(state)[kSuspended] = 1;
    } else {
        do {
            const std::uint32_t left = std::exchange(below, words(below)[kBelow]);
            halt(left);
        } while (resumes && below != target && below != 0);
    }
    words(target)[kSuspended] = 0;
    if (!resumes) {
        words(target)[kBelow] = below;
        words(target)[kEntered] = now_;
    }
    return target;
}

Outcome Turn::machine(std::uint32_t index) {
    std::uint32_t& state = *words(index);
    if (state == 0) {
        state = index + 1;
        words(state)[kEntered] = now_;
    }
    if (const Transition* taken = choose_transition(index, state)) {
        if (taken->mode >= index_of(TransitionMode::succeed)) {
            halt(index);
            return taken->mode == index_of(TransitionMode::succeed) ? Outcome::success : Outcome::failure;
        }
        state = follow(*taken, state);
    }
    std::uint32_t& ended = words(state)[kEnded];
    if (ended == 0) {
        const Outcome outcome = state + 1 < nodes_[state].end ? tick(state + 1) : Outcome::success;
        if (outcome != Outcome::running) ended = 1U << index_of(outcome);
    }
    return report(state, Outcome::running);
}

/// The worth of the best smart object, which goes in the option's second word.
float Turn::score_objects(std::uint32_t option) {
    if (game_.offers == nullptr) return 0;
    const float falloff = tables_.reaches[nodes_[option].number].falloff;
    const std::span<const Offer> offers = game_.offers(game_.user, AgentIndex{agent_});
    float best = 0;
    float worth = 0;
    for (std::size_t at = 0; at < offers.size(); ++at) {
        const Offer& offer = offers[at];
        for (const format::Motive& motive : tables_.motives) {
            if (motive.key != index_of(offer.motive)) continue;
            const float level = values_[motive.key];
            const float urgency =
                motive.urgency.count == 0 ? 1 - level : tables_.through(motive.urgency, level);
            worth += urgency * (saturate(level + offer.amount) - level);
        }
        if (at + 1 < offers.size() && offers[at + 1].object == offer.object) continue;
        worth /= 1 + falloff * std::max(offer.distance, 0.0F);
        if (worth > best) {
            best = worth;
            words(option)[1] = offer.object;
        }
        worth = 0;
    }
    return best;
}

Outcome Turn::utility(std::uint32_t index) {
    const Node& node = nodes_[index];
    std::uint32_t& running = words(index)[0];
    std::uint32_t& next_thought = words(index)[1];
    if (running == 0 || is_due(next_thought)) {
        next_thought = now_ + node.number;
        for (const std::uint32_t child : children(index)) {
            const Node& option = nodes_[child];
            const bool objects = option.number != format::kNone;
            float score = holds(option.condition) ? option.value * consider(option.items) : 0;
            // An object in use keeps its score, or the agent would leave as soon as it began to help.
            if (score > 0 && objects)
                score = child == running ? as_float(*words(child)) : score * score_objects(child);
            *words(child) = as_word(score);
        }
    }
    while (true) {
        std::uint32_t best = 0;
        float highest = 0;
        for (const std::uint32_t child : children(index)) {
            const float score = as_float(*words(child)) * (child == running ? 1 + node.value : 1);
            if (!(score > highest)) continue;
            best = child;
            highest = score;
        }
        if (running != 0 && running != best) halt(running);
        if (best != 0 && best != running && nodes_[best].number != format::kNone)
            minds_.write(agent_, tables_.reaches[nodes_[best].number].key,
                         static_cast<float>(words(best)[1]));
        const Outcome outcome = best == 0 ? Outcome::failure : tick(best);
        running = outcome == Outcome::running ? best : 0;
        if (best == 0 || outcome != Outcome::failure) return outcome;
        *words(best) = 0;
    }
}

bool Turn::fire(std::uint32_t index) {
    const Node& node = nodes_[index];
    const format::Rule& rule = tables_.rules[node.number];
    const bool allowed = holds(node.condition);
    // Without patterns, it fires each time that its condition turns true.
    const bool spent = rule.terminal == format::kNone && std::exchange(*words(index), allowed ? 1 : 0) != 0;
    if (!allowed || spent) return false;
    Row row{};
    if (rule.terminal != format::kNone && !minds_.network.take(agent_, rule.terminal, row)) return false;
    apply(node.items, &row, false);
    for (const format::Deed& deed : part(tables_.deeds, rule.deeds)) {
        Fact fact{.relation = deed.relation};
        for (std::uint32_t field = 0; field < tables_.relations[deed.relation].keys.count; ++field)
            fact.fields[field] = read(deed.fields[field], &row);
        minds_.change_fact(agent_, fact, static_cast<Audience>(deed.audience), deed.asserts != 0);
    }
    return true;
}

Outcome Turn::rules(std::uint32_t index) {
    constexpr std::uint32_t kMostFirings = 256;
    const std::uint32_t count = nodes_[index].number;
    std::uint32_t& running = *words(index);
    Outcome outcome = Outcome::failure;
    for (std::uint32_t left = count == 0 ? kMostFirings : std::min(count, kMostFirings); left > 0; --left) {
        std::uint32_t fired = 0;
        for (const std::uint32_t rule : children(index)) {
            const bool must_wait = rule + 1 < nodes_[rule].end && running != 0 && rule >= running;
            if (must_wait || !fire(rule)) continue;
            fired = rule;
            break;
        }
        if (fired == 0) break;
        if (fired + 1 == nodes_[fired].end) {
            outcome = report(fired, Outcome::success);
            continue;
        }
        if (running != 0) halt(running);
        running = fired;
    }
    if (running == 0) return outcome;
    outcome = tick(running);
    if (outcome != Outcome::running) running = 0;
    return outcome;
}

Outcome Turn::vehicle(std::uint32_t index) {
    const auto input = [&](const Node& node) {
        float sum = 0;
        for (const format::Wire& wire : part(tables_.wires, node.items))
            sum += wire.weight * tables_.through(wire.curve, as_float(*words(wire.from)));
        return sum;
    };
    for (const std::uint32_t child : children(index)) {
        if (type_of(nodes_[child]) == NodeType::sensor)
            *words(child) = as_word(values_[nodes_[child].number]);
    }
    // Units switch together, each on the others' signals of the tick before, so a loop of them is a memory.
    for (const std::uint32_t child : children(index)) {
        const Node& node = nodes_[child];
        if (type_of(node) == NodeType::unit) words(child)[1] = as_word(input(node) >= node.value ? 1 : 0);
    }
    for (const std::uint32_t child : children(index)) {
        if (type_of(nodes_[child]) == NodeType::unit) words(child)[0] = words(child)[1];
    }
    for (const std::uint32_t child : children(index)) {
        const Node& node = nodes_[child];
        if (type_of(node) == NodeType::motor) {
            const float drive = node.value + input(node);
            *words(child) = as_word(saturate(drive) - saturate(-drive));
            minds_.write(agent_, node.number, as_float(*words(child)));
        }
        if (as_float(*words(child)) != 0) report(child, Outcome::running);
    }
    return Outcome::running;
}

namespace {

constexpr float kRadians = std::numbers::pi_v<float> / 180;

Vec3 direction(float degrees) {
    return {-std::sin(degrees * kRadians), 0, -std::cos(degrees * kRadians)};
}

}  // namespace

std::array<float, 2> Chassis::sense(Vec3 source, float reach) const {
    constexpr float kOutward = 45;
    const Vec3 offset = source - position;
    const float distance = plan_length(offset);
    if (!(distance > 0)) return {1, 1};
    const float strength = saturate(reach * reach / (reach * reach + distance * distance));
    const auto read = [&](float degrees) {
        return strength * saturate((1 + dot(direction(degrees), offset) / distance) / 2);
    };
    return {read(facing + kOutward), read(facing - kOutward)};
}

void Chassis::drive(float left_motor, float right_motor, float seconds) {
    const float turn = (right_motor - left_motor) * speed / width * seconds / kRadians;
    position = position + direction(facing + turn / 2) * ((left_motor + right_motor) / 2 * speed * seconds);
    facing = std::remainder(facing + turn, 360.0F);
}

}  // namespace ovenbird::behaviour
