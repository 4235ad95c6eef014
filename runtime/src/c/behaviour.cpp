#include <ovenbird/behaviour.h>
#include <ovenbird/c/behaviour.h>

#include "runtime/src/c/bridge.h"

using namespace ovenbird;
using namespace ovenbird::behaviour;

struct ob_behaviour : c::Handle<Asset> {};
struct ob_population : c::Handle<Population> {
    ob_behaviour_game game{};
    Buffer<ob_offer> given_offers{};
    Buffer<Offer> offers{};

    const Asset& asset() const { return static_cast<const ob_behaviour*>(parent.get())->value; }
};

namespace {

Outcome act(void* user, const Call& call) {
    const auto& population = *static_cast<const ob_population*>(user);
    const auto first = static_cast<uint32_t>(population.asset().action(call.action).first);
    const auto count = static_cast<uint32_t>(call.arguments.size());
    std::array<float, kMaxArguments> arguments;
    std::array<uint32_t, kMaxArguments> keys;
    for (uint32_t at = 0; at < count; ++at) {
        arguments[at] = call.arguments[at];
        keys[at] = static_cast<uint32_t>(call.keys[at]);
        if (at < 2 || population.asset().key(KeyIndex{first + at - 2}).type != KeyType::point) continue;
        const ob_vec3 point = population.out(Vec3{arguments[at - 2], arguments[at - 1], arguments[at]});
        arguments[at - 2] = point.x;
        arguments[at - 1] = point.y;
        arguments[at] = point.z;
    }
    const ob_behaviour_call out{static_cast<uint32_t>(call.agent),
                                static_cast<uint32_t>(call.action),
                                static_cast<uint32_t>(call.node),
                                static_cast<ob_phase>(call.phase),
                                call.seconds,
                                count,
                                arguments.data(),
                                keys.data()};
    const ob_outcome outcome = population.game.act(population.game.user, &out);
    return outcome == OB_SUCCESS || outcome == OB_RUNNING ? static_cast<Outcome>(outcome) : Outcome::failure;
}

std::span<const Offer> offers(void* user, AgentIndex agent) {
    auto& population = *static_cast<ob_population*>(user);
    const auto capacity = static_cast<uint32_t>(population.offers.size());
    const uint32_t given = population.game.offers(population.game.user, static_cast<uint32_t>(agent),
                                                  population.given_offers.begin(), capacity);
    const std::span all(population.offers.begin(), given < capacity ? given : capacity);
    for (std::size_t at = 0; at < all.size(); ++at) {
        const ob_offer& offer = population.given_offers[at];
        all[at] = {offer.object, KeyIndex{offer.motive}, offer.amount, population.in(offer.distance)};
    }
    return all;
}

void visit(void* user, AgentIndex agent, NodeIndex node, Outcome outcome) {
    const ob_behaviour_game& game = static_cast<const ob_population*>(user)->game;
    game.visit(game.user, static_cast<uint32_t>(agent), static_cast<uint32_t>(node),
               static_cast<ob_outcome>(outcome));
}

Game game_of(ob_population* population) {
    const ob_behaviour_game& game = population->game;
    return {population, game.act != nullptr ? act : nullptr, game.offers != nullptr ? offers : nullptr,
            game.visit != nullptr ? visit : nullptr};
}

std::span<const float> fields_in(const float* fields, uint32_t count) {
    return {fields, fields == nullptr ? 0 : count};
}

}  // namespace

ob_status ob_behaviour_open(const void* bytes, size_t size, const ob_options* options, ob_behaviour** asset) {
    return c::open(bytes, size, options, asset);
}

void ob_behaviour_close(ob_behaviour* asset) {
    c::release(asset);
}

uint32_t ob_behaviour_count(const ob_behaviour* asset, ob_behaviour_list list) {
    switch (asset == nullptr ? -1 : list) {
        case OB_BEHAVIOUR_KEYS:
            return asset->value.key_count();
        case OB_BEHAVIOUR_ACTIONS:
            return asset->value.action_count();
        case OB_BEHAVIOUR_RELATIONS:
            return asset->value.relation_count();
        case OB_BEHAVIOUR_BEHAVIOURS:
            return asset->value.behaviour_count();
        case OB_BEHAVIOUR_NODES:
            return asset->value.node_count();
        default:
            return 0;
    }
}

uint32_t ob_behaviour_find(const ob_behaviour* asset, ob_behaviour_list list, const char* id) {
    const uint32_t count = id == nullptr ? 0 : ob_behaviour_count(asset, list);
    for (uint32_t index = 0; index < count; ++index) {
        if (c::text_in(id) == ob_behaviour_id(asset, list, index)) return index;
    }
    return OB_NONE;
}

const char* ob_behaviour_id(const ob_behaviour* asset, ob_behaviour_list list, uint32_t index) {
    switch (index < ob_behaviour_count(asset, list) ? list : -1) {
        case OB_BEHAVIOUR_KEYS:
            return c::text_out(asset->value.key(KeyIndex{index}).id);
        case OB_BEHAVIOUR_ACTIONS:
            return c::text_out(asset->value.action(ActionIndex{index}).id);
        case OB_BEHAVIOUR_RELATIONS:
            return c::text_out(asset->value.relation(RelationIndex{index}).id);
        case OB_BEHAVIOUR_BEHAVIOURS:
            return c::text_out(asset->value.behaviour(BehaviourIndex{index}).id);
        case OB_BEHAVIOUR_NODES:
            return c::text_out(asset->value.node(NodeIndex{index}).id);
        default:
            return "";
    }
}

uint32_t ob_behaviour_parameter(const ob_behaviour* asset, ob_behaviour_list list, uint32_t index,
                                uint32_t position) {
    Signature signature;
    if (asset != nullptr && list == OB_BEHAVIOUR_ACTIONS) signature = asset->value.action(ActionIndex{index});
    if (asset != nullptr && list == OB_BEHAVIOUR_RELATIONS)
        signature = asset->value.relation(RelationIndex{index});
    return position < signature.count ? static_cast<uint32_t>(signature.first) + position : OB_NONE;
}

uint32_t ob_behaviour_find_choice(const ob_behaviour* asset, uint32_t key, const char* id) {
    return asset == nullptr ? OB_NONE
                            : asset->value.find_choice(KeyIndex{key}, c::text_in(id)).value_or(OB_NONE);
}

const char* ob_behaviour_choice(const ob_behaviour* asset, uint32_t key, uint32_t position) {
    return asset == nullptr ? "" : c::text_out(asset->value.choice(KeyIndex{key}, position));
}

ob_status ob_population_create(const ob_behaviour* asset, const ob_population_options* options,
                               ob_population** population) {
    const ob_population_options given = options != nullptr ? *options : ob_population_options{};
    const auto pick = [](uint32_t wanted, uint32_t otherwise) { return wanted != 0 ? wanted : otherwise; };
    constexpr Limits kUsual;
    const Limits limits{pick(given.agents, kUsual.agents),
                        pick(given.teams, kUsual.teams),
                        pick(given.facts, kUsual.facts),
                        pick(given.matches, kUsual.matches),
                        pick(given.plan_states, kUsual.plan_states),
                        pick(given.plan_budget, kUsual.plan_budget),
                        given.seed};
    const ob_status status = c::create(
        asset, population, [&] { return Population::create(asset->value, limits, asset->allocator); });
    if (status != OB_OK) return status;
    ob_population& made = **population;
    made.game = given.game;
    const uint32_t room = given.game.offers != nullptr ? pick(given.offers, 256) : 0;
    if (made.given_offers.allocate(made.allocator, room) && made.offers.allocate(made.allocator, room))
        return OB_OK;
    c::release(std::exchange(*population, nullptr));
    return OB_OUT_OF_MEMORY;
}

void ob_population_destroy(ob_population* population) {
    c::release(population);
}

ob_status ob_population_add(ob_population* population, uint32_t behaviour, uint32_t team, uint32_t* agent) {
    if (agent != nullptr) *agent = OB_NONE;
    if (population == nullptr || agent == nullptr || behaviour >= population->asset().behaviour_count())
        return OB_INVALID_ARGUMENT;
    *agent = static_cast<uint32_t>(population->value.add(BehaviourIndex{behaviour}, team));
    return *agent != OB_NONE ? OB_OK : OB_NOT_POSSIBLE;
}

void ob_population_remove(ob_population* population, uint32_t agent) {
    if (population != nullptr) population->value.remove(AgentIndex{agent}, game_of(population));
}

void ob_population_restart(ob_population* population, uint32_t agent) {
    if (population != nullptr) population->value.restart(AgentIndex{agent}, game_of(population));
}

float ob_population_get(const ob_population* population, uint32_t agent, uint32_t key) {
    return population == nullptr ? 0 : population->value.get(AgentIndex{agent}, KeyIndex{key});
}

ob_status ob_population_set(ob_population* population, uint32_t agent, uint32_t key, float value) {
    return population != nullptr && population->value.set(AgentIndex{agent}, KeyIndex{key}, value)
               ? OB_OK
               : OB_INVALID_ARGUMENT;
}

ob_vec3 ob_population_get_point(const ob_population* population, uint32_t agent, uint32_t key) {
    return population == nullptr
               ? ob_vec3{}
               : population->out(population->value.get_point(AgentIndex{agent}, KeyIndex{key}));
}

ob_status ob_population_set_point(ob_population* population, uint32_t agent, uint32_t key, ob_vec3 point) {
    return population != nullptr &&
                   population->value.set_point(AgentIndex{agent}, KeyIndex{key}, population->in(point))
               ? OB_OK
               : OB_INVALID_ARGUMENT;
}

ob_status ob_population_set_fact(ob_population* population, uint32_t agent, uint32_t relation,
                                 const float* fields, uint32_t field_count, ob_audience audience,
                                 bool holds) {
    if (population == nullptr || audience < OB_FOR_SELF || audience > OB_FOR_EVERYONE)
        return OB_INVALID_ARGUMENT;
    const auto change = holds ? &Population::assert_fact : &Population::retract_fact;
    return c::code((population->value.*change)(AgentIndex{agent}, RelationIndex{relation},
                                               fields_in(fields, field_count),
                                               static_cast<Audience>(audience)));
}

bool ob_population_knows(const ob_population* population, uint32_t agent, uint32_t relation,
                         const float* fields, uint32_t field_count) {
    return population != nullptr && population->value.knows(AgentIndex{agent}, RelationIndex{relation},
                                                            fields_in(fields, field_count));
}

void ob_population_tick(ob_population* population, float seconds) {
    if (population != nullptr) population->value.tick(seconds, game_of(population));
}

void ob_population_begin_frame(ob_population* population) {
    if (population != nullptr) population->value.begin_frame();
}

ob_outcome ob_population_tick_agent(ob_population* population, uint32_t agent, float seconds) {
    if (population == nullptr) return OB_FAILURE;
    return static_cast<ob_outcome>(
        population->value.tick_agent(AgentIndex{agent}, seconds, game_of(population)));
}

float ob_population_score(const ob_population* population, uint32_t agent, uint32_t node) {
    return population == nullptr ? 0 : population->value.score(AgentIndex{agent}, NodeIndex{node});
}

ob_status ob_population_plan(const ob_population* population, uint32_t agent, uint32_t planner,
                             uint32_t* steps, uint32_t capacity, uint32_t* count) {
    if (population == nullptr) return OB_INVALID_ARGUMENT;
    const Plan plan = population->value.plan(AgentIndex{agent}, NodeIndex{planner});
    return c::fill(steps, capacity, count, plan.size - plan.position,
                   [&](uint32_t index) { return static_cast<uint32_t>(plan.steps[plan.position + index]); });
}

ob_status ob_population_save(const ob_population* population, void* bytes, size_t capacity, size_t* size) {
    return c::save(population, bytes, capacity, size);
}

ob_status ob_population_load(ob_population* population, const void* bytes, size_t size) {
    return population == nullptr ? OB_INVALID_ARGUMENT
                                 : c::code(population->value.load(c::bytes_in(bytes, size)));
}

ob_status ob_population_reload(ob_population* population, const ob_behaviour* asset) {
    if (population == nullptr || asset == nullptr) return OB_INVALID_ARGUMENT;
    const Status status = population->value.reload(asset->value, game_of(population));
    if (status == Status::ok) population->move_to(*asset);
    return c::code(status);
}
