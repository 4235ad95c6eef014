// Walks each behaviour with what is known to be so at each node, and works out how the node can end.
#include "bakers/behaviour/proofs.h"

#include <fmt/format.h>

#include <algorithm>

#include "bakers/behaviour/compiler.h"
#include "bakers/behaviour/logic.h"
#include "runtime/src/behaviour/search.h"

namespace ovenbird::behaviour {
namespace {

using format::Node;
using format::Transition;

constexpr std::string_view kNeverRuns = "behaviour.never-runs";
constexpr std::size_t kMostClaims = 24;
constexpr std::uint32_t kSearchStates = 20'000;

/// What is known when a node ends one way. Nothing when it cannot end so.
using Ending = std::optional<Claims>;

struct Ends {
    Ending success;
    Ending failure;

    Ending& of(bool succeeds) { return succeeds ? success : failure; }
};

Ending any_time(bool possible) {
    return possible ? Ending(Claims()) : std::nullopt;
}

Claims common(Claims claims, const Claims& others) {
    std::erase_if(claims, [&](const Claim& claim) { return std::ranges::count(others, claim) == 0; });
    return claims;
}

Ending either(const Ending& a, const Ending& b) {
    return a && b ? common(*a, *b) : a ? a : b;
}

Claims with(Claims claims, Claim claim) {
    if (claims.size() >= kMostClaims) claims.erase(claims.begin());
    claims.push_back(claim);
    return claims;
}

class Prover {
public:
    Prover(const Tables& tables, const std::set<std::uint32_t>& written)
        : t_(tables), logic_(tables, written) {}

    std::vector<Finding> run() {
        check_keys();
        for (const format::Behaviour& behaviour : t_.behaviours) walk(behaviour.root, {});
        return std::move(findings_);
    }

private:
    std::string id(std::uint32_t node) const { return std::string(t_[t_.labels[node].id]); }

    std::vector<std::uint32_t> children(std::uint32_t node) const {
        std::vector<std::uint32_t> all;
        for (std::uint32_t child = node + 1; child < t_.nodes[node].end; child = t_.nodes[child].end)
            all.push_back(child);
        return all;
    }

    /// A subtree's faults are reported for the behaviour itself, since other uses may need what one does not.
    void find(std::string_view code, std::uint32_t node, std::string message) {
        if (subtrees_ == 0) findings_.push_back({code, id(node), std::move(message)});
    }

    Ending assume(const Claims& known, baked::ConditionRef condition, bool holds) const {
        Claims claims = with(known, {condition, holds});
        return logic_.possible(claims) ? Ending(std::move(claims)) : std::nullopt;
    }

    /// Reports a node whose condition cannot hold.
    Ending enter(std::uint32_t node, const Claims& known) {
        Ending inside = assume(known, t_.nodes[node].condition, true);
        if (inside) return inside;
        find(kNeverRuns, node,
             assume({}, t_.nodes[node].condition, true)
                 ? "it can never run: the nodes before it rule its condition out"
                 : "it can never run: its condition cannot hold");
        return std::nullopt;
    }

    /// The most that the least of them can be.
    float peak(format::Range considerations) const {
        float least = 1;
        for (const format::Consideration& each : part(t_.considerations, considerations)) {
            if (each.curve.count > 0)
                least = std::min(least, std::ranges::max(part(t_.points, each.curve), {}, &CurvePoint::y).y);
        }
        return least;
    }

    void check_keys() {
        std::set<std::uint32_t> read;
        for (const baked::Test& test : t_.tests) read.insert({test.left, test.right});
        for (const KeyIndex key : t_.argument_keys) read.insert(index_of(key));
        for (const format::Consideration& each : t_.considerations) read.insert(each.key);
        const auto note = [&](const format::Operand& operand) {
            if (operand.source == format::Operand::kKey) read.insert(operand.index);
        };
        for (const format::Change& change : t_.changes) note(change.operand);
        for (const format::Deed& deed : t_.deeds) std::ranges::for_each(deed.fields, note);
        for (const Node& node : t_.nodes) {
            if (type_of(node) == NodeType::sensor) read.insert(node.number);
        }
        for (std::uint32_t first = 0, key = 0; first < t_.settings.key_count; first = key) {
            bool is_read = false;
            bool is_written = false;
            for (; key < first + (t_.keys[first].type == index_of(KeyType::point) ? 3 : 1); ++key) {
                is_read |= read.contains(key);
                is_written |= logic_.is_written(key);
            }
            if (!is_read || is_written) continue;
            findings_.push_back(
                {kNeverWritten, std::string(t_[t_.keys[first].id]),
                 "it is read and never written; if the game writes it, mark it as \"input\""});
        }
    }

    Ends inner(std::uint32_t node, const Claims& known) {
        return node + 1 < t_.nodes[node].end ? walk(node + 1, known) : Ends{known, {}};
    }

    /// `watched` is what its selector has found earlier in any tick that reaches it.
    Ends guard(std::uint32_t index, Claims known, Claims& watched) {
        const Node& node = t_.nodes[index];
        const bool wakes = (node.flags & Node::kAbortsLower) != 0;
        if (wakes) known = common(known, watched);
        const Ending inside = enter(index, known);
        Ends ends = inside ? inner(index, *inside) : Ends();
        const bool only_its_condition_fails = !ends.failure;
        ends.failure = either(ends.failure, assume(known, node.condition, false));
        if (inside && (node.flags & Node::kAbortsSelf) != 0)
            ends.failure = either(ends.failure, assume(watched, node.condition, false));
        if (wakes && only_its_condition_fails) watched = with(watched, {node.condition, false});
        return ends;
    }

    Ends composite(std::uint32_t index, const Claims& known) {
        const Node& node = t_.nodes[index];
        const bool goes_on = type_of(node) == NodeType::sequence;
        const bool watches = (node.flags & Node::kWatches) != 0 && (node.flags & Node::kReactive) == 0;
        Ends ends;
        Ending next = (node.flags & Node::kReactive) != 0 ? Claims() : known;
        Claims watched;
        std::uint32_t last = 0;
        for (const std::uint32_t child : children(index)) {
            if (!next) {
                find(kNeverRuns, child,
                     fmt::format("it can never run: \"{}\" comes before it and never {}", id(last),
                                 goes_on ? "succeeds" : "fails"));
                continue;
            }
            if ((node.flags & Node::kRemembers) != 0) next->clear();
            Ends own = watches && type_of(t_.nodes[child]) == NodeType::guard ? guard(child, *next, watched)
                                                                              : walk(child, *next);
            ends.of(!goes_on) = either(ends.of(!goes_on), own.of(!goes_on));
            next = own.of(goes_on);
            last = child;
        }
        ends.of(goes_on) = next;
        return ends;
    }

    Ends if_else(std::uint32_t index, const Claims& known) {
        const std::vector<std::uint32_t> parts = children(index);
        Ends answer = walk(parts[0], (t_.nodes[index].flags & Node::kReactive) != 0 ? Claims() : known);
        Ends ends{{}, parts.size() == 2 ? answer.failure : std::nullopt};
        for (std::size_t at = 1; at < parts.size(); ++at) {
            if (!answer.of(at == 1)) {
                find(kNeverRuns, parts[at],
                     fmt::format("it can never run: \"{}\" never {}", id(parts[0]),
                                 at == 1 ? "succeeds" : "fails"));
                continue;
            }
            const Ends own = walk(parts[at], *answer.of(at == 1));
            ends = {either(ends.success, own.success), either(ends.failure, own.failure)};
        }
        return ends;
    }

    Ends parallel(std::uint32_t index) {
        std::uint32_t successes = 0;
        float failures = 0;
        for (const std::uint32_t child : children(index)) {
            const Ends own = walk(child, {});
            successes += own.success ? 1 : 0;
            failures += own.failure ? 1 : 0;
        }
        return {any_time(successes >= t_.nodes[index].number), any_time(failures >= t_.nodes[index].value)};
    }

    /// Those that can be taken from a state whose child can end so.
    std::vector<const Transition*> live_transitions(std::uint32_t machine, std::uint32_t state,
                                                    const Ends& ends) {
        const std::uint32_t endings = (ends.success ? 1 : 0) | (ends.failure ? 2 : 0);
        std::vector<const Transition*> live;
        for (const std::uint32_t owner : {machine, state}) {
            std::uint32_t number = 0;
            for (const Transition& each : part(t_.transitions, t_.nodes[owner].items)) {
                ++number;
                if (each.to == state && (owner == machine || each.mode == index_of(TransitionMode::push)))
                    continue;
                Claims known;
                for (const Transition* earlier : live) {
                    const bool is_sure =
                        earlier->fuzzy.count == 0 && earlier->rate == 0 && earlier->after <= each.after &&
                        (earlier->on == 0 || (each.on != 0 && (each.on & ~earlier->on) == 0)) &&
                        earlier->mode != index_of(TransitionMode::push) &&
                        earlier->mode != index_of(TransitionMode::pop);
                    if (is_sure) known = with(known, {earlier->condition, false});
                }
                const float degree = peak(each.fuzzy);
                const char* fault = nullptr;
                if (!assume(known, each.condition, true)) fault = "an earlier one always comes first";
                if (!assume({}, each.condition, true)) fault = "its condition cannot hold";
                if (degree <= 0 || (each.rate == 0 && degree < each.threshold))
                    fault = "its curves stay under its threshold";
                if (each.on != 0 && (each.on & endings) == 0) fault = "the state's child never ends that way";
                if (fault == nullptr) {
                    live.push_back(&each);
                } else if (owner == state) {
                    find("behaviour.dead-transition", state,
                         fmt::format("transition {} is never taken: {}", number, fault));
                }
            }
        }
        return live;
    }

    /// Whether something above the node may stop it.
    bool may_be_stopped(std::uint32_t node) const {
        using enum NodeType;
        for (node = t_.labels[node].parent; node != format::kNone; node = t_.labels[node].parent) {
            const Node& above = t_.nodes[node];
            const NodeType type = type_of(above);
            if ((above.flags & (Node::kAbortsSelf | Node::kReactive | Node::kWatches)) != 0 ||
                type == parallel || type == timeout || type >= utility ||
                ((type == machine || type == state) && above.items.count > 0))
                return true;
        }
        return false;
    }

    Ends machine(std::uint32_t index) {
        std::map<std::uint32_t, std::vector<const Transition*>> ways;
        // A state, and whether another lies under it on the stack.
        std::set<std::pair<std::uint32_t, bool>> seen{{index + 1, false}};
        Ends ends;
        for (std::vector open(seen.begin(), seen.end()); !open.empty();) {
            const auto [state, stacked] = open.back();
            open.pop_back();
            if (!ways.contains(state)) ways[state] = live_transitions(index, state, inner(state, {}));
            for (const Transition* way : ways[state]) {
                const auto mode = static_cast<TransitionMode>(way->mode);
                if (mode >= TransitionMode::succeed) ends.of(mode == TransitionMode::succeed) = Claims();
                const std::pair next(way->to, stacked || mode == TransitionMode::push);
                if (mode <= TransitionMode::push && seen.insert(next).second) open.push_back(next);
            }
        }
        for (const std::uint32_t state : children(index)) {
            if (!ways.contains(state)) {
                find("behaviour.unreachable-state", state,
                     fmt::format("no transition that can be taken leads here from \"{}\"", id(index + 1)));
                continue;
            }
            const bool leaves = std::ranges::any_of(ways[state], [&](const Transition* way) {
                return way->mode == index_of(TransitionMode::pop) ? seen.contains({state, true})
                                                                  : way->to != state;
            });
            if (!leaves && (t_.nodes[state].flags & Node::kFinal) == 0 && !may_be_stopped(index))
                find("behaviour.no-way-out", state,
                     "the state has no way out; if that is meant, mark it as \"final\"");
        }
        return ends;
    }

    /// Whether the step can bring about what the goal wants, as far as its own effects tell.
    bool can_finish(std::uint32_t step, baked::ConditionRef wants) const {
        const std::set<std::uint32_t> wanted = keys_read(t_.tests, wants);
        Logic::Values after;
        bool matters = false;
        for (const format::Change& change : part(t_.changes, t_.nodes[step].items)) {
            matters |= wanted.contains(change.key);
            after.erase(change.key);
            if (change.adds == 0 && change.operand.source == format::Operand::kConstant)
                after[change.key] = {change.operand.constant};
        }
        return matters && assume({}, t_.nodes[step].condition, true) &&
               logic_.possible({{wants, true}}, after);
    }

    /// When only the planner changes what matters, every state that it can reach is searched.
    bool is_out_of_reach(const format::Goal& goal, std::uint32_t planner) const {
        std::set<std::uint32_t> keys = keys_read(t_.tests, goal.wants);
        for (const std::uint32_t step : part(t_.indices, goal.steps)) {
            keys.merge(keys_read(t_.tests, t_.nodes[step].condition));
            for (const format::Change& change : part(t_.changes, t_.nodes[step].items)) {
                if (change.operand.source == format::Operand::kKey) keys.insert(change.operand.index);
            }
        }
        Search search;
        if (!std::ranges::all_of(keys, [&](std::uint32_t key) { return logic_.is_left_to(key, planner); }) ||
            !search.allocate(t_, kSearchStates, default_allocator()))
            return false;
        std::vector<float> start;
        for (const format::Key& key : t_.keys) start.push_back(key.initial);
        search.start(goal, start.data());
        for (const std::uint32_t step : part(t_.indices, goal.steps)) search.allow(step);
        std::uint32_t budget = kSearchStates;
        return search.run(budget) == Search::End::impossible;
    }

    void goal(std::uint32_t index, std::uint32_t planner, std::set<std::uint32_t>& useful) {
        const format::Goal& goal = t_.goals[t_.nodes[index].number];
        const std::span<const std::uint32_t> steps = part(t_.indices, goal.steps);
        useful.insert(steps.begin(), steps.end());
        if (subtrees_ > 0 || !enter(index, {})) return;
        const auto refuse = [&](std::string why) {
            find("behaviour.unachievable-goal", index, "no plan achieves it: " + why);
        };
        for (const format::Hint& hint : part(t_.hints, goal.hints)) {
            if (assume({}, hint.condition, true)) continue;
            std::vector<std::string_view> names;
            for (const std::uint32_t key : keys_read(t_.tests, hint.condition))
                names.push_back(t_[t_.keys[key].id]);
            return refuse(fmt::format("no step that can run gives \"{}\" the value that it wants",
                                      fmt::join(names, "\" and \"")));
        }
        if (std::ranges::none_of(steps, [&](std::uint32_t step) { return can_finish(step, goal.wants); }))
            return refuse("no step that can run leaves things as it wants them");
        if (is_out_of_reach(goal, planner)) refuse("every order of the steps was tried");
    }

    void planner(std::uint32_t index) {
        std::set<std::uint32_t> useful;
        for (const std::uint32_t child : children(index)) {
            if (type_of(t_.nodes[child]) == NodeType::goal) goal(child, index, useful);
            if (type_of(t_.nodes[child]) != NodeType::team_goal) continue;
            enter(child, {});
            for (const std::uint32_t share : children(child)) goal(share, index, useful);
        }
        for (const std::uint32_t child : children(index)) {
            if (type_of(t_.nodes[child]) != NodeType::step || !enter(child, {})) continue;
            if (!useful.contains(child))
                find(kNeverRuns, child, "it can never run: no goal depends on what it changes");
            inner(child, {});
        }
    }

    /// Options or rules.
    Ends alternatives(std::uint32_t index) {
        for (const std::uint32_t child : children(index)) {
            const Node& node = t_.nodes[child];
            if (type_of(node) == NodeType::option && (node.value == 0 || peak(node.items) <= 0)) {
                find(kNeverRuns, child, "it can never run: its score is always 0");
            } else if (enter(child, {})) {
                inner(child, {});
            }
        }
        return {Claims(), Claims()};
    }

    Ends walk(std::uint32_t index, const Claims& known) {
        const Node& node = t_.nodes[index];
        const NodeType type = type_of(node);
        Claims watched;
        switch (type) {
            case NodeType::condition:
                return {assume(known, node.condition, true), assume(known, node.condition, false)};
            case NodeType::set:
            case NodeType::wait:
                return {Claims(), {}};
            case NodeType::succeed:
                return {known, {}};
            case NodeType::fail:
                return {{}, known};
            case NodeType::sequence:
            case NodeType::selector:
                return composite(index, known);
            case NodeType::parallel:
                return parallel(index);
            case NodeType::if_else:
                return if_else(index, known);
            case NodeType::guard:
                return guard(index, known, watched);
            case NodeType::machine:
                return machine(index);
            case NodeType::utility:
            case NodeType::rules:
                return alternatives(index);
            case NodeType::vehicle:
                return {};
            case NodeType::planner:
                planner(index);
                [[fallthrough]];
            case NodeType::action:
                return {Claims(), Claims()};
            default:
                break;
        }
        subtrees_ += type == NodeType::subtree ? 1 : 0;
        Ends ends = inner(index, type == NodeType::repeat || type == NodeType::retry ? Claims() : known);
        subtrees_ -= type == NodeType::subtree ? 1 : 0;
        if (type == NodeType::invert) std::swap(ends.success, ends.failure);
        if (type == NodeType::force_success) ends = {either(ends.success, ends.failure), {}};
        if (type == NodeType::force_failure) ends = {{}, either(ends.success, ends.failure)};
        if (type == NodeType::timeout || type == NodeType::cooldown) ends.failure = Claims();
        if ((type == NodeType::repeat || type == NodeType::retry) && node.number == 0)
            ends.of(type == NodeType::repeat).reset();
        return ends;
    }

    const Tables& t_;
    Logic logic_;
    std::vector<Finding> findings_;
    int subtrees_ = 0;
};

}  // namespace

std::vector<Finding> prove(const Tables& tables, const std::set<std::uint32_t>& written_by_actions) {
    return Prover(tables, written_by_actions).run();
}

}  // namespace ovenbird::behaviour
