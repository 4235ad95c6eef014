#include <algorithm>
#include <cmath>

#include "runtime/src/behaviour/minds.h"
#include "runtime/src/core/object.h"

namespace ovenbird::behaviour {
namespace {

using format::kNone;

constexpr std::uint32_t kMostOfAnything = 1U << 24;

bool allocate(Minds& minds) {
    const Tables& tables = minds.tables;
    const Allocator& allocator = minds.allocator;
    const std::size_t agents = minds.limits.agents;
    const std::size_t teams = minds.limits.teams;
    const bool has_team_goals = std::ranges::any_of(
        tables.nodes, [](const format::Node& node) { return type_of(node) == NodeType::team_goal; });
    return minds.agents.allocate(allocator, agents) &&
           minds.words.allocate(allocator, agents * tables.state_words) &&
           minds.values.allocate(allocator, agents * tables.settings.key_count) &&
           minds.team_values.allocate(allocator, teams * minds.team_key_count()) &&
           minds.first_members.allocate(allocator, has_team_goals ? teams : 0) &&
           minds.network.allocate(tables, minds.limits, allocator) &&
           minds.search.allocate(tables, minds.limits.plan_states, allocator);
}

std::optional<Fact> make_fact(const Minds& minds, AgentIndex agent, RelationIndex relation,
                              std::span<const float> fields) {
    if (!minds.has(index_of(agent)) || index_of(relation) >= minds.tables.relations.size())
        return std::nullopt;
    const format::Range keys = minds.tables.relations[index_of(relation)].keys;
    if (fields.size() != keys.count) return std::nullopt;
    Fact fact{.relation = index_of(relation), .block = index_of(agent) / kBlockSize};
    for (std::uint32_t field = 0; field < keys.count; ++field) {
        if (!minds.tables.fits(keys.first + field, fields[field])) return std::nullopt;
        fact.fields[field] = fields[field];
    }
    return fact;
}

Status change_fact(Minds& minds, AgentIndex agent, const std::optional<Fact>& fact, Audience audience,
                   bool asserts) {
    if (!fact || audience > Audience::everyone) return Status::invalid_argument;
    const std::uint32_t dropped = minds.network.dropped();
    minds.change_fact(index_of(agent), *fact, audience, asserts);
    return minds.network.dropped() == dropped ? Status::ok : Status::out_of_memory;
}

/// Null unless the node is one of the agent's, and of a type from `first` to `last`.
const std::uint32_t* words_for(Minds& minds, AgentIndex agent, NodeIndex index, NodeType first,
                               NodeType last) {
    if (!minds.has(index_of(agent))) return nullptr;
    const std::uint32_t root = minds.agents[index_of(agent)].root;
    if (index_of(index) < root || index_of(index) >= minds.tables.nodes[root].end) return nullptr;
    const format::Node& node = minds.tables.nodes[index_of(index)];
    return type_of(node) >= first && type_of(node) <= last ? minds.words_of(index_of(agent)) + node.state
                                                           : nullptr;
}

bool is_point(const Minds& minds, KeyIndex key) {
    return index_of(key) < minds.tables.settings.key_count &&
           minds.tables.keys[index_of(key)].type == index_of(KeyType::point);
}

/// From 0 to a day.
float usable_seconds(float seconds) {
    return seconds > 0 ? std::min(seconds, 86400.0F) : 0;
}

std::uint64_t to_microseconds(float seconds) {
    return static_cast<std::uint64_t>(std::llround(seconds * 1e6));
}

inline Outcome take_turn(Minds& minds, std::uint32_t agent, float seconds, std::uint64_t microseconds,
                         const Game& game) {
    minds.agents[agent].microseconds += microseconds;
    float* const values = minds.values_of(agent);
    for (const format::Motive& motive : minds.tables.motives)
        values[motive.key] = saturate(values[motive.key] - motive.decay * seconds);
    minds.ticking = agent;
    const Outcome outcome = Turn(minds, agent, game, seconds).tick(minds.agents[agent].root);
    minds.ticking = kNone;
    return outcome;
}

}  // namespace

void Minds::place(std::uint32_t agent, std::uint32_t root, std::uint32_t team) {
    agents[agent] = {0, Random(limits.seed, agent), root, team};
    std::fill_n(words_of(agent), tables.state_words, 0);
    for (std::uint32_t key = 0; key < tables.settings.key_count; ++key)
        values_of(agent)[key] = tables.keys[key].initial;
    ++agent_count;
    agent_limit = std::max(agent_limit, agent + 1);
    network.enrol(agent, root);
}

void Minds::reset_teams() {
    for (std::size_t at = 0; at < team_values.size(); ++at)
        team_values[at] = tables.keys[tables.settings.own_key_count + at % team_key_count()].initial;
}

void Minds::write(std::uint32_t agent, std::uint32_t key, float value) {
    values_of(agent)[key] = value;
    if (key < tables.settings.own_key_count) return;
    const std::uint32_t team = agents[agent].team;
    team_values_of(team)[key - tables.settings.own_key_count] = value;
    if (busy() && agents[ticking].team == team) values_of(ticking)[key] = value;
}

void Minds::change_fact(std::uint32_t agent, Fact fact, Audience audience, bool asserts) {
    const std::uint32_t end = audience == Audience::self ? agent + 1 : agent_limit;
    for (std::uint32_t other = audience == Audience::self ? agent : 0; other < end; ++other) {
        if (has(other) && (audience != Audience::team || agents[other].team == agents[agent].team))
            fact.agents |= bit_of(other);
        if (other + 1 < end && (other + 1) % kBlockSize != 0) continue;
        fact.block = other / kBlockSize;
        network.change(fact, asserts);
        fact.agents = 0;
    }
}

Result<Population> Population::create(const Asset& asset, const Limits& limits, const Allocator& allocator) {
    for (const std::uint32_t limit : {limits.agents, limits.teams, limits.plan_states, limits.plan_budget}) {
        if (limit == 0 || limit > kMostOfAnything) return Status::invalid_argument;
    }
    if (limits.facts > kMostOfAnything || limits.matches > kMostOfAnything) return Status::invalid_argument;
    Population population(create_object<Minds>(allocator, *asset.tables_, limits, allocator));
    if (population.minds_ == nullptr || !allocate(*population.minds_)) return Status::out_of_memory;
    population.minds_->reset_teams();
    population.minds_->budget = limits.plan_budget;
    return population;
}

Population::Population(Population&& other) noexcept : minds_(std::exchange(other.minds_, nullptr)) {}

Population& Population::operator=(Population&& other) noexcept {
    std::swap(minds_, other.minds_);
    return *this;
}

Population::~Population() {
    if (minds_ != nullptr) destroy_object(minds_->allocator, minds_);
}

AgentIndex Population::add(BehaviourIndex behaviour, std::uint32_t team) {
    Minds& minds = *minds_;
    if (minds.busy() || index_of(behaviour) >= minds.tables.behaviours.size() || team >= minds.limits.teams ||
        minds.agent_count == minds.limits.agents)
        return AgentIndex::none;
    while (minds.has(minds.first_free)) ++minds.first_free;
    minds.place(minds.first_free, minds.tables.behaviours[index_of(behaviour)].root, team);
    return AgentIndex{minds.first_free};
}

void Population::restart(AgentIndex handle, const Game& game) {
    const std::uint32_t agent = index_of(handle);
    if (minds_->busy() || !minds_->has(agent)) return;
    minds_->ticking = agent;
    Turn(*minds_, agent, game).halt(minds_->agents[agent].root);
    minds_->ticking = kNone;
    std::fill_n(minds_->words_of(agent), minds_->tables.state_words, 0);
}

void Population::remove(AgentIndex handle, const Game& game) {
    const std::uint32_t agent = index_of(handle);
    if (minds_->busy() || !minds_->has(agent)) return;
    restart(handle, game);
    minds_->network.dismiss(agent);
    minds_->agents[agent] = {};
    minds_->first_free = std::min(minds_->first_free, agent);
    --minds_->agent_count;
}

BehaviourIndex Population::behaviour(AgentIndex agent) const {
    if (!minds_->has(index_of(agent))) return BehaviourIndex::none;
    std::uint32_t index = 0;
    while (minds_->tables.behaviours[index].root != minds_->agents[index_of(agent)].root) ++index;
    return BehaviourIndex{index};
}

std::uint32_t Population::team(AgentIndex agent) const {
    return minds_->has(index_of(agent)) ? minds_->agents[index_of(agent)].team : kNone;
}

float Population::get(AgentIndex agent, KeyIndex key) const {
    const format::Settings& settings = minds_->tables.settings;
    if (!minds_->has(index_of(agent)) || index_of(key) >= settings.key_count) return 0;
    if (index_of(key) < settings.own_key_count) return minds_->values_of(index_of(agent))[index_of(key)];
    return minds_->team_values_of(team(agent))[index_of(key) - settings.own_key_count];
}

bool Population::set(AgentIndex agent, KeyIndex key, float value) {
    const Tables& tables = minds_->tables;
    if (!minds_->has(index_of(agent)) || index_of(key) >= tables.settings.key_count ||
        !tables.fits(index_of(key), value))
        return false;
    minds_->write(index_of(agent), index_of(key), value);
    return true;
}

Vec3 Population::get_point(AgentIndex agent, KeyIndex key) const {
    if (!is_point(*minds_, key)) return {};
    return {get(agent, key), get(agent, KeyIndex{index_of(key) + 1}),
            get(agent, KeyIndex{index_of(key) + 2})};
}

bool Population::set_point(AgentIndex agent, KeyIndex key, Vec3 point) {
    return is_point(*minds_, key) && std::isfinite(point.y) && std::isfinite(point.z) &&
           set(agent, key, point.x) && set(agent, KeyIndex{index_of(key) + 1}, point.y) &&
           set(agent, KeyIndex{index_of(key) + 2}, point.z);
}

Status Population::assert_fact(AgentIndex agent, RelationIndex relation, std::span<const float> fields,
                               Audience audience) {
    return change_fact(*minds_, agent, make_fact(*minds_, agent, relation, fields), audience, true);
}

Status Population::retract_fact(AgentIndex agent, RelationIndex relation, std::span<const float> fields,
                                Audience audience) {
    return change_fact(*minds_, agent, make_fact(*minds_, agent, relation, fields), audience, false);
}

bool Population::knows(AgentIndex agent, RelationIndex relation, std::span<const float> fields) const {
    const std::optional<Fact> fact = make_fact(*minds_, agent, relation, fields);
    return fact && (minds_->network.who_knows(*fact) & bit_of(index_of(agent))) != 0;
}

void Population::begin_frame() {
    if (minds_->busy()) return;
    minds_->hand_out_goals();
    minds_->budget = minds_->limits.plan_budget;
    minds_->serve_searches();
}

Outcome Population::tick_agent(AgentIndex agent, float seconds, const Game& game) {
    if (minds_->busy() || !minds_->has(index_of(agent))) return Outcome::failure;
    seconds = usable_seconds(seconds);
    return take_turn(*minds_, index_of(agent), seconds, to_microseconds(seconds), game);
}

void Population::tick(float seconds, const Game& game) {
    if (minds_->busy()) return;
    begin_frame();
    seconds = usable_seconds(seconds);
    const std::uint64_t microseconds = to_microseconds(seconds);
    for (std::uint32_t agent = 0; agent < minds_->agent_limit; ++agent) {
        if (minds_->has(agent)) take_turn(*minds_, agent, seconds, microseconds, game);
    }
}

float Population::score(AgentIndex agent, NodeIndex node) const {
    using enum NodeType;
    if (const std::uint32_t* words = words_for(*minds_, agent, node, state, state))
        return as_float(words[kDegree]);
    const std::uint32_t* words = words_for(*minds_, agent, node, option, option);
    if (words == nullptr) words = words_for(*minds_, agent, node, sensor, motor);
    return words != nullptr ? as_float(*words) : 0;
}

bool Population::suspended(AgentIndex agent, NodeIndex state) const {
    const std::uint32_t* words = words_for(*minds_, agent, state, NodeType::state, NodeType::state);
    return words != nullptr && words[kSuspended] != 0;
}

Plan Population::plan(AgentIndex agent, NodeIndex planner) const {
    const std::uint32_t* words = words_for(*minds_, agent, planner, NodeType::planner, NodeType::planner);
    if (words == nullptr) return {};
    if (words[kGoal] == 0)
        return {words[kWanted] != 0 ? NodeIndex{words[kWanted]} : NodeIndex::none, words[kWanted] != 0};
    Plan plan{NodeIndex{words[kGoal]}, words[kWanted] != 0, as_float(words[kCost]), words[kSize],
              words[kPosition]};
    for (std::uint32_t at = 0; at < plan.size; ++at) plan.steps[at] = NodeIndex{words[kSteps + at]};
    return plan;
}

Usage Population::usage() const {
    Usage usage{.agents = minds_->agent_count,
                .expanded = minds_->limits.plan_budget - minds_->budget,
                .dropped_searches = minds_->dropped_searches};
    minds_->network.report(usage);
    return usage;
}

}  // namespace ovenbird::behaviour
