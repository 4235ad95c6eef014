// Builds the transitions of steps and of the plain layer.
//
// A step is the transaction of the Petri net model of quests in the GAME-ON 2003 proceedings, with two
// departures. An inhibitor arc on its count stands for the place of repeats left, so an old save stays right
// when the limit changes. And there is no place for the player, so several steps can be in progress, and
// steps that have nothing to do with each other share no place.
#include <fmt/format.h>

#include <algorithm>

#include "bakers/quest/compiler.h"
#include "formats/common/text.h"

namespace ovenbird::quest {
namespace {

using petri::Arc;
using petri::ArcKind;
using petri::Goal;
using Arcs = std::vector<Arc>;
using Link = Campaign::Link;

constexpr std::initializer_list<ElementKind> kHolders{ElementKind::item, ElementKind::counter,
                                                      ElementKind::place};

Arcs joined(Arcs first, const Arcs& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Link link_of(ArcKind kind, std::uint32_t holder, std::uint32_t actor) {
    if (kind == ArcKind::output) return {actor, holder, Link::Kind::gives};
    if (kind == ArcKind::input) return {holder, actor, Link::Kind::takes};
    return {holder, actor, kind == ArcKind::read ? Link::Kind::needs : Link::Kind::excludes};
}

}  // namespace

void Compiler::compile_transitions() {
    std::unordered_map<std::uint32_t, Goal> inherited{{0, Logic::always()}};
    for (const auto& [level, element] : levels_) inherited[element] = holds(level->when, element);
    for (const auto& [quest, element] : quests_) {
        inherited[element] =
            logic_.all({holds(quest->when, element), inherited[campaign_.elements[element].parent]});
        check_size(subject_of(element));
    }
    // Every condition comes first, since they decide how far a step with no limit counts.
    std::vector<Goal> ways;
    std::size_t bounds = 0;
    for (const auto& [step, element] : steps_) {
        ways.push_back(logic_.all({holds(step->when, element), way_to_node(*step, element),
                                   inherited[campaign_.elements[element].parent]}));
        check_size(subject_of(element));
        for (const petri::Condition& way : ways.back())
            bounds += way.size() + 4 + step->takes.size() + step->gives.size();
        if (bounds <= kMaxArcs) continue;
        report(subject_of(element), "quest.too-large",
               fmt::format("the net passes the limit of {} arcs", kMaxArcs));
        return;
    }
    for (std::size_t at = 0; at < steps_.size(); ++at)
        add_step(*steps_[at].source, steps_[at].element, ways[at]);
    add_plain_layer();
}

Goal Compiler::way_to_node(const source::QuestStep& step, std::uint32_t element) {
    if (step.at.empty()) return Logic::always();
    const Subject subject = subject_of(element);
    const std::uint32_t level = level_of(element);
    const LevelMap* map = map_of(level);
    if (map == nullptr) {
        if (level == 0 || levels_[level - 1].source->navigation.empty()) {
            report(
                subject, "quest.no-navigation",
                fmt::format(
                    "the way to \"{}\" is not part of the proof: the step is in no level with \"navigation\"",
                    step.at),
                Severity::warning);
        }
        return Logic::always();
    }
    const auto node = map->region_of_node.find(step.at);
    if (node == map->region_of_node.end()) {
        std::vector<std::string> known;
        for (const auto& other : map->region_of_node) known.push_back(other.first);
        report(subject, "quest.unknown-node",
               fmt::format("{} has no node \"{}\"{}", name_of(campaign_.elements[level]), step.at,
                           suggestion(step.at, known)));
        return {};
    }
    const auto [cached, is_new] = routes_of_level_.try_emplace(level);
    if (is_new) cached->second = routes_from_start(*map);
    if (!cached->second) {
        if (is_new)
            report(subject_of(level), "quest.too-many-routes",
                   fmt::format("part of it can be reached through more than {} different sets of gates",
                               kMaxRoutes));
        return {};
    }
    if (node->second == LevelMap::kOffMesh) return {};

    std::vector<Goal> ways;
    for (const GateSet& route : (*cached->second)[node->second]) {
        std::vector<Goal> open;
        for (const std::uint32_t gate : route) {
            const std::uint32_t gate_index = gate_element(level, map->gates[gate].id);
            open.push_back(Logic::between(campaign_.elements[gate_index].count, 1));
        }
        ways.push_back(logic_.all(open));
    }
    return logic_.any(ways);
}

Arcs Compiler::arcs_of(const std::vector<source::QuestAmount>& amounts, ArcKind kind, std::uint32_t element) {
    Arcs arcs;
    for (const auto& [id, count] : amounts) {
        const std::uint32_t holder = find(id, kHolders, subject_of(element));
        if (holder == kNoIndex || count == 0) continue;
        arcs.push_back({kind, campaign_.elements[holder].count, 0, count});
        campaign_.links.push_back(link_of(kind, holder, element));
    }
    return arcs;
}

void Compiler::add_step(const source::QuestStep& step, std::uint32_t element, const Goal& ways) {
    const petri::PlaceIndex done = campaign_.elements[element].count;
    const petri::PlaceIndex active = campaign_.elements[element].active;
    const Arcs takes = arcs_of(step.takes, ArcKind::input, element);
    const Arcs gives = arcs_of(step.gives, ArcKind::output, element);
    Goal start =
        logic_.all({ways, Logic::between(done, 0, step.repeat ? *step.repeat - 1 : petri::kMaxTokens)});
    // An event needs a transition, so one that can never fire stands in.
    if (start.empty()) start = {{{done, 1, 0}}};

    Arcs record{{ArcKind::output, done}};
    for (const std::string& gate : step.opens) {
        record.push_back({ArcKind::output, campaign_.elements[gate_element(level_of(element), gate)].count});
    }
    // With no repeat limit, the count stops where no condition can tell the difference. So the net stays
    // bounded.
    const auto add_ending = [&](const Goal& when, const Arcs& arcs) {
        const petri::Tokens enough = highest_tested_[done];
        if (!step.repeat) record.push_back({ArcKind::inhibitor, done, 0, enough});
        add_transitions(when, joined(arcs, record));
        if (!step.repeat) add_transitions(when, joined(arcs, {{ArcKind::read, done, 0, enough}}));
    };

    if (step.instant) {
        if (step.abort)
            report(subject_of(element), "quest.instant-step",
                   "an instant step has no time in which to abort");
        add_event(element, EventKind::instant);
        add_ending(start, joined(takes, gives));
        return;
    }
    add_event(element, EventKind::begin);
    add_transitions(start, joined(takes, {{ArcKind::inhibitor, active}, {ArcKind::output, active}}));
    add_event(element, EventKind::end);
    add_ending(Logic::always(), joined({{ArcKind::input, active}}, gives));
    if (!step.abort) return;
    Arcs refund = takes;
    for (Arc& arc : refund) arc.kind = ArcKind::output;
    add_event(element, EventKind::abort);
    add_transitions(Logic::always(), joined({{ArcKind::input, active}}, refund));
}

void Compiler::add_plain_layer() {
    using enum ElementKind;
    using Kind = source::NetArc::Kind;
    std::unordered_map<std::uint32_t, Arcs> arcs_of_transition;
    for (const SourceFile& file : sources_) {
        for (const source::NetArc& arc : file.content.arcs) {
            const Subject subject{arc.id, file.path, arc.read_at.place};
            const std::uint32_t from = find(arc.from, {place, item, counter, transition}, subject);
            if (from == kNoIndex) continue;
            const bool outwards = campaign_.elements[from].kind == transition;
            const std::uint32_t to =
                outwards ? find(arc.to, kHolders, subject) : find(arc.to, {transition}, subject);
            if (to == kNoIndex) continue;
            if (outwards && arc.kind != Kind::normal) {
                report(subject, "quest.bad-arc", "a read or inhibitor arc must end at the transition");
            }
            const ArcKind kind = outwards                   ? ArcKind::output
                                 : arc.kind == Kind::normal ? ArcKind::input
                                 : arc.kind == Kind::read   ? ArcKind::read
                                                            : ArcKind::inhibitor;
            const auto [holder, actor] = outwards ? std::pair(to, from) : std::pair(from, to);
            arcs_of_transition[actor].push_back({kind, campaign_.elements[holder].count, 0, arc.weight});
            campaign_.links.push_back(link_of(kind, holder, actor));
        }
    }
    for (const auto& declared : transitions_) {
        add_event(declared.element, EventKind::instant);
        add_transitions(Logic::always(), arcs_of_transition[declared.element]);
    }
}

void Compiler::add_event(std::uint32_t element, EventKind kind) {
    constexpr std::array<std::string_view, 4> kSuffixes{"", ".begin", ".end", ".abort"};
    campaign_.events.push_back(
        {campaign_.elements[element].id + std::string(kSuffixes[static_cast<std::size_t>(kind)]), kind,
         element});
    if (kind != EventKind::instant) claim_id(subject_of(element), campaign_.events.back().id);
    transitions_of_event_ = 0;
}

/// Adds a transition to the latest event for each way.
void Compiler::add_transitions(const Goal& ways, const Arcs& arcs) {
    const Campaign::Event& event = campaign_.events.back();
    const Subject subject = subject_of(event.element);
    std::map<petri::PlaceIndex, std::array<std::int64_t, 2>> taken_and_given;
    for (const Arc& arc : arcs) {
        if (arc.kind == ArcKind::input) taken_and_given[arc.place][0] += arc.weight;
        if (arc.kind == ArcKind::output) taken_and_given[arc.place][1] += arc.weight;
    }
    Arcs shared = arcs;
    for (const auto& [place, amounts] : taken_and_given) {
        const auto [taken, given] = amounts;
        if (const std::int64_t most = std::max(taken, given); most > capacity_[place]) {
            if (transitions_of_event_ > 0 || event.kind == EventKind::abort) continue;
            report(
                subject, "quest.over-max",
                fmt::format("it {} {} of \"{}\", which holds at most {}", taken > given ? "takes" : "gives",
                            most, campaign_.net.places[place].id, capacity_[place]));
        } else if (given > taken && capacity_[place] < petri::kMaxTokens) {
            shared.push_back({ArcKind::inhibitor, place, 0,
                              static_cast<petri::Tokens>(capacity_[place] - (given - taken) + 1)});
        }
    }

    petri::Net& net = campaign_.net;
    for (const petri::Condition& way : ways) {
        const auto transition = static_cast<petri::TransitionIndex>(net.transitions.size());
        std::string id = event.id;
        if (++transitions_of_event_ > 1)
            claim_id(subject, id += fmt::format(".way{}", transitions_of_event_));
        net.transitions.push_back({std::move(id)});
        campaign_.event_of_transition.push_back(static_cast<std::uint32_t>(campaign_.events.size() - 1));
        for (const auto& [place, at_least, at_most] : way) {
            if (at_least > 0) net.arcs.push_back({ArcKind::read, place, transition, at_least});
            if (at_most < petri::kMaxTokens)
                net.arcs.push_back({ArcKind::inhibitor, place, transition, at_most + 1});
        }
        for (const Arc& arc : shared) net.arcs.push_back({arc.kind, arc.place, transition, arc.weight});
    }
}

}  // namespace ovenbird::quest
