// Planners: choosing a goal, taking turns to search, following a plan, and sharing out a team's goal.
#include "runtime/src/behaviour/minds.h"

namespace ovenbird::behaviour {
namespace {

using format::kNone;
using format::Node;

constexpr std::uint32_t kUnseen = 1;

/// Those whose conditions hold keep their goals. Each vacancy goes to the best bidder who has none, or a
/// later one.
void hand_out(Minds& minds, std::uint32_t team_goal, std::uint32_t root, std::uint32_t first_member) {
    const std::span<const Node> nodes = minds.tables.nodes;
    const auto each_member = [&](const auto& visit) {
        for (std::uint32_t agent = first_member; agent != kNone; agent = minds.agents[agent].next_member) {
            if (minds.agents[agent].root != root) continue;
            const Turn turn(minds, agent, {});
            visit(turn, *turn.words(team_goal));
        }
    };
    for (std::uint32_t goal = team_goal + 1; goal < nodes[team_goal].end; ++goal) {
        const std::uint32_t wanted = minds.tables.goals[nodes[goal].number].members;
        while (true) {
            std::uint32_t holders = 0;
            std::uint32_t* winner = nullptr;
            float highest = -1;
            each_member([&](const Turn& turn, std::uint32_t& held) {
                if (held != 0 && held < goal) return;
                if (!turn.holds(nodes[team_goal].condition) || !turn.holds(nodes[goal].condition)) {
                    if (held == goal) held = 0;
                } else if (held == goal || wanted == 0) {
                    held = goal;
                    ++holders;
                } else if (const float bid = turn.consider(nodes[goal].items); bid > highest) {
                    highest = bid;
                    winner = &held;
                }
            });
            if (winner == nullptr || holders >= wanted) break;
            *winner = goal;
        }
    }
}

}  // namespace

void Minds::hand_out_goals() {
    if (first_members.size() == 0) return;
    for (std::uint32_t& first : first_members) first = kNone;
    for (std::uint32_t agent = agent_limit; agent-- > 0;) {
        if (has(agent)) agents[agent].next_member = std::exchange(first_members[agents[agent].team], agent);
    }
    for (const format::Behaviour& behaviour : tables.behaviours) {
        for (std::uint32_t node = behaviour.root; node < tables.nodes[behaviour.root].end; ++node) {
            if (type_of(tables.nodes[node]) != NodeType::team_goal) continue;
            for (const std::uint32_t first : first_members) hand_out(*this, node, behaviour.root, first);
        }
    }
}

void Minds::serve_searches() {
    while (searches > 0 && budget > 0) {
        if (searched_planner == kNone) {
            do {
                searcher = (searcher + 1) % agent_limit;
            } while (agents[searcher].searches == 0);
            Turn(*this, searcher, {}).begin_search();
        }
        const Search::End end = search.run(budget);
        if (end != Search::End::not_yet) Turn(*this, searcher, {}).end_search(end);
    }
}

void Turn::begin_search() {
    std::uint32_t planner = minds_.agents[agent_].root;
    while (type_of(nodes_[planner]) != NodeType::planner || words(planner)[kWanted] == 0) ++planner;
    const format::Goal& goal = tables_.goals[nodes_[words(planner)[kWanted]].number];
    minds_.searched_planner = planner;
    minds_.search.start(goal, values_);
    for (const std::uint32_t step : part(tables_.indices, goal.steps)) {
        if (!is_barred(step)) minds_.search.allow(step);
    }
}

void Turn::end_search(Search::End end) {
    const std::uint32_t planner = minds_.searched_planner;
    std::uint32_t* const own = words(planner);
    if (end == Search::End::found) {
        minds_.search.deliver(own);
        own[kGoal] = own[kSize] > 0 ? own[kWanted] : 0;
        own[kPosition] = 0;
    } else {
        bar(own[kWanted], planner);
        if (end == Search::End::too_large) ++minds_.dropped_searches;
    }
    want(planner, 0);
}

/// Asks for a plan, or with 0 gives up asking.
void Turn::want(std::uint32_t planner, std::uint32_t goal) {
    const std::uint32_t before = std::exchange(words(planner)[kWanted], goal);
    if (before == goal) return;
    if (minds_.searcher == agent_ && minds_.searched_planner == planner) minds_.searched_planner = kNone;
    const std::uint32_t more = (goal != 0 ? 1 : 0) - (before != 0 ? 1 : 0);
    minds_.agents[agent_].searches += more;
    minds_.searches += more;
    // With nobody else in the queue, there is no need to look for the next in it.
    if (goal != 0 && minds_.searches == 1) minds_.searcher = agent_ + minds_.agent_limit - 1;
}

/// Keeps a goal or a step that failed out of use for the planner's pause, and for one look in any case.
void Turn::bar(std::uint32_t node, std::uint32_t planner) {
    *words(node) = deadline(nodes_[planner].number) | kUnseen;
}

bool Turn::is_barred(std::uint32_t node) {
    std::uint32_t& until = *words(node);
    const bool barred = (until & kUnseen) != 0 || (until != 0 && !is_due(until));
    until = barred ? until & ~kUnseen : 0;
    return barred;
}

Outcome Turn::planner(std::uint32_t index) {
    std::uint32_t* const own = words(index);
    const auto is_met = [&](std::uint32_t goal) { return holds(tables_.goals[nodes_[goal].number].wants); };
    const auto finish = [&](Outcome outcome, std::uint32_t goal) {
        if (goal != 0) report(goal, outcome);
        halt(index);
        return outcome;
    };
    if (own[kGoal] != 0 && is_met(own[kGoal])) return finish(Outcome::success, own[kGoal]);

    std::uint32_t chosen = 0;
    std::uint32_t stuck = 0;
    bool plan_is_wanted = false;
    for (const std::uint32_t child : children(index)) {
        if (type_of(nodes_[child]) == NodeType::step || !holds(nodes_[child].condition)) continue;
        const std::uint32_t goal = type_of(nodes_[child]) == NodeType::goal ? child : *words(child);
        if (goal == 0 || !holds(nodes_[goal].condition) || is_met(goal)) continue;
        plan_is_wanted |= goal == own[kGoal];
        if (chosen == 0) (goal != own[kGoal] && is_barred(goal) ? stuck : chosen) = goal;
    }
    if (chosen == 0) return finish(stuck != 0 ? Outcome::failure : Outcome::success, stuck);
    // A plan that is still wanted goes on until a better goal has one.
    if (!plan_is_wanted) own[kGoal] = 0;
    want(index, chosen == own[kGoal] ? 0 : chosen);
    minds_.serve_searches();

    const std::uint32_t goal = own[kGoal];
    follow_plan(index);
    if (goal != 0 && is_met(goal)) return finish(Outcome::success, goal);
    const std::uint32_t shown = goal != 0 ? goal : chosen;
    report(shown, Outcome::running);
    if (!tables_.is_child(shown, index)) report(tables_.labels[shown].parent, Outcome::running);
    return Outcome::running;
}

/// Ticks the step under way. A plan that cannot go on is dropped, so the next tick asks for another.
void Turn::follow_plan(std::uint32_t planner) {
    std::uint32_t* const own = words(planner);
    const std::uint32_t step = own[kGoal] != 0 ? own[kSteps + own[kPosition]] : 0;
    if (own[kStep] != step) {
        if (own[kStep] != 0) halt(own[kStep]);
        // Only at its start, since a step may undo its own conditions.
        own[kStep] = step != 0 && holds(nodes_[step].condition) ? step : 0;
    }
    if (own[kStep] == 0) {
        own[kGoal] = 0;
        return;
    }
    const Outcome outcome = tick(step);
    if (outcome == Outcome::running) return;
    // The step's own planners may have served this one's search, and so replaced the plan.
    const bool same_plan = own[kGoal] != 0 && own[kSteps + own[kPosition]] == step;
    own[kStep] = 0;
    if (outcome == Outcome::success) {
        apply(nodes_[step].items, nullptr, true);
    } else {
        bar(step, planner);
    }
    if (outcome == Outcome::failure || !same_plan || ++own[kPosition] == own[kSize]) own[kGoal] = 0;
}

}  // namespace ovenbird::behaviour
