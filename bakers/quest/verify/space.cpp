#include "bakers/quest/verify/space.h"

#include <set>

namespace ovenbird::verify {
namespace {

enum Operation : std::uint8_t {
    kForwards = Forest::kFirstFreeOperation,

    kSelect,                      // One for each sense.
    kDisabling = kSelect + 2,     // One for each sense.
    kBackwards = kDisabling + 2,  // One for each value of Steps.
};

/// For each place, the largest number that any rule names.
std::vector<std::int64_t> largest_constants(const Model& model) {
    std::vector<std::int64_t> largest(model.place_count(), 1);
    for (const auto* rules : {&model.transitions, &model.goal}) {
        for (const Rule& rule : *rules) {
            for (const Effect& effect : rule) {
                largest[effect.place] = std::max({largest[effect.place], effect.at_least, effect.change,
                                                  has_ceiling(effect) ? effect.at_most + 1 : 0});
            }
        }
    }
    return largest;
}

}  // namespace

Space::Space(const Model& model, const Structure& structure, const Order& order, std::uint32_t looseness,
             Budget& budget)
    : model_(model),
      loose_(looseness > 0),
      budget_(budget),
      lease_(budget),
      forest_(budget),
      level_of_place_(model.place_count()),
      links_{{static_cast<std::uint32_t>(order.size()), 0, kEnd}},
      drafts_(order.size()) {
    budget.spend(4 * model.size());
    const std::vector<std::int64_t> largest = largest_constants(model);
    for (const std::uint32_t v : order) {
        const Variable& variable = structure.variables[v];
        std::int64_t cap = kMaxTokens;
        if (loose_ && !variable.finite) cap = std::min(cap, 2 * largest[variable.places.front()] * looseness);
        for (const std::uint32_t p : variable.places)
            level_of_place_[p] = static_cast<std::uint32_t>(levels_.size());
        levels_.emplace_back(variable.places, model.initial, static_cast<Tokens>(cap), budget);
        level_is_loose_.push_back(loose_ && (variable.shared || !variable.finite));
    }
    const std::span<const Rule> rules = model.transitions;
    backward_chains_ = chains_by_top(rules.first(rules.size() - model.intrusions), false);
    forward_chains_ = chains_by_top(rules, true);
    // The values of a loose level must cover what intrusions do to it as well.
    for (const Rule& intrusion : rules.last(model.intrusions)) chain_of(intrusion);
}

Space::Chain Space::chain_of(const Rule& rule, bool relaxed) {
    std::map<std::uint32_t, Rule, std::greater<>> parts;
    for (const Effect& effect : rule) {
        const std::uint32_t level = level_of_place_[effect.place];
        if (!(relaxed && level_is_loose_[level])) parts[level].push_back(effect);
    }
    Chain chain = kEnd;
    for (const auto& [level, part] : parts) chain = intern({level, levels_[level].action_of(part), chain});
    return chain;
}

Space::Chain Space::intern(const Link& link) {
    const auto [found, is_new] = chain_numbers_.emplace(link, static_cast<Chain>(links_.size()));
    if (is_new) links_.push_back(link);
    return found->second;
}

/// Joins the chains of one top level that begin alike. "Earn a coin" and "earn nothing, since the purse is
/// full" then fire as one. Apart, each would give a ragged set that has to be saturated before their union
/// mends it.
std::vector<Space::Link> Space::merge_heads(const std::vector<Chain>& chains) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::set<Chain>> tails;
    for (const Chain chain : chains) {
        const Link& link = links_[chain];
        tails[{link.action, top_of(link.next)}].insert(link.next);
    }
    std::vector<Link> heads;
    for (const auto& [head, group] : tails) {
        Chain next = *group.begin();
        if (group.size() > 1) {
            next = kEnd;
            for (Link link : merge_heads({group.begin(), group.end()})) {
                link.or_else = next;
                next = intern(link);
            }
        }
        heads.push_back({top_of(chains.front()), head.first, next});
    }
    return heads;
}

Space::ChainsByTop Space::chains_by_top(std::span<const Rule> rules, bool relaxed) {
    ChainsByTop result(levels_.size());
    for (const Rule& rule : rules) {
        const auto moves = [&](const Effect& effect) {
            return effect.change != 0 && !(relaxed && level_is_loose_[level_of_place_[effect.place]]);
        };
        if (std::ranges::none_of(rule, moves)) continue;
        const Chain chain = chain_of(rule, relaxed);
        result[top_of(chain)].push_back(chain);
    }
    for (std::vector<Chain>& chains : result) {
        const std::vector<Link> heads = merge_heads(chains);
        chains.clear();
        for (const Link& head : heads) chains.push_back(intern(head));
    }
    return result;
}

bool Space::has_open_values() const {
    return std::ranges::any_of(levels_, &Level::has_open_values);
}

Space::Draft& Space::start_draft(std::uint32_t level) {
    Draft& draft = drafts_[level];
    for (const std::uint32_t value : draft.values) {
        draft.children[value] = {};
        draft.is_pending[value] = 0;
    }
    draft.values.clear();
    draft.pending.clear();
    return draft;
}

void Space::merge_into(Draft& draft, std::uint32_t value, Diagram child) {
    if (child.empty()) return;
    if (value >= draft.children.size()) {
        const std::size_t size = 2 * std::size_t{value} + 2;
        lease_.add((size - draft.children.size()) * (sizeof(Diagram) + sizeof(Edge) + 3 * sizeof(value)));
        draft.children.resize(size);
        draft.is_pending.resize(size);
    }
    const Diagram before = draft.children[value];
    const Diagram after = forest_.minimum(before, child);
    if (after == before) return;
    if (before.empty()) draft.values.push_back(value);
    draft.children[value] = after;
    if (std::exchange(draft.is_pending[value], 1) == 0) draft.pending.push_back(value);
}

/// Calls `expand` on each value whose child has changed, until none has.
template <class Expand>
Diagram Space::finish_draft(Draft& draft, Expand expand) {
    while (!draft.pending.empty()) {
        const std::size_t count = draft.pending.size();
        for (std::size_t i = 0; i < count; ++i) {
            draft.is_pending[draft.pending[i]] = 0;
            expand(draft.pending[i]);
        }
        draft.pending.erase(draft.pending.begin(),
                            draft.pending.begin() + static_cast<std::ptrdiff_t>(count));
    }
    std::ranges::sort(draft.values);
    const std::size_t start = forest_.mark();
    for (const std::uint32_t value : draft.values) forest_.push(value, draft.children[value]);
    return forest_.make(start);
}

Diagram Space::close_forwards(std::uint32_t level) {
    Draft& draft = drafts_[level];
    Level& values = levels_[level];
    const std::vector<Chain>& chains = forward_chains_[level];
    return finish_draft(draft, [&](std::uint32_t from) {
        budget_.spend(1 + chains.size() / 8);
        for (const Chain chain : chains) {
            const Link link = links_[chain];
            const Level::Move move = values.move(link.action, from);
            if (!move.allowed(Sense::may)) continue;
            const Diagram after = fire_forwards(level + 1, draft.children[from], link.next);
            merge_into(draft, move.to, after.plus(steps_.counted ? 1 : 0));
        }
    });
}

/// Takes a saturated diagram, and gives one.
Diagram Space::fire_forwards(std::uint32_t level, Diagram from, Chain chain) {
    if (chain == kEnd) return from;
    const CacheKey key{kForwards, from.node, chain, steps_.counted ? 1U : 0U};
    if (const Diagram* known = forest_.recall(key)) return known->plus(from.cost);
    Draft& draft = start_draft(level);
    if (top_of(chain) != level) {
        bool unchanged = true;
        for (const Edge& edge : forest_.edges(from.node)) {
            const Diagram child = fire_forwards(level + 1, edge.to, chain);
            unchanged = unchanged && child == edge.to;
            merge_into(draft, edge.value, child);
        }
        if (unchanged) return forest_.remember(key, {from.node}).plus(from.cost);
    }
    for (; top_of(chain) == level; chain = links_[chain].or_else) {
        const Link link = links_[chain];
        for (const Edge& edge : forest_.edges(from.node)) {
            const Level::Move move = levels_[level].move(link.action, edge.value);
            if (move.allowed(Sense::may))
                merge_into(draft, move.to, fire_forwards(level + 1, edge.to, link.next));
        }
    }
    return forest_.remember(key, close_forwards(level)).plus(from.cost);
}

Diagram Space::saturate_forwards(Closure& closure, bool counted) {
    for (; closure.levels_done < levels_.size(); ++closure.levels_done) {
        steps_ = {.counted = counted};
        const auto level = static_cast<std::uint32_t>(levels_.size() - 1 - closure.levels_done);
        if (level_is_loose_[level]) levels_[level].discover_all();
        Draft& draft = start_draft(level);
        const std::uint32_t count = level_is_loose_[level] ? levels_[level].value_count() : 1;
        for (std::uint32_t value = 0; value < count; ++value) merge_into(draft, value, closure.diagram);
        closure.diagram = close_forwards(level);
    }
    return closure.diagram;
}

Node Space::markings() {
    return saturate_forwards(markings_, false).node;
}

Diagram Space::distances() {
    return saturate_forwards(distances_, true);
}

Diagram Space::close_backwards(std::uint32_t level, Node within) {
    Draft& draft = drafts_[level];
    Level& values = levels_[level];
    const std::vector<Chain>& chains = backward_chains_[level];
    return finish_draft(draft, [&](std::uint32_t to) {
        budget_.spend(1 + chains.size() / 8);
        for (const Chain chain : chains) {
            const Link link = links_[chain];
            for (const std::uint32_t from : values.sources(link.action, to)) {
                if (!values.move(link.action, from).allowed(steps_.sense)) continue;
                const Diagram before = fire_backwards(level + 1, draft.children[to],
                                                      forest_.child(within, from).node, link.next);
                merge_into(draft, from, before.plus(steps_.counted ? 1 : 0));
            }
        }
    });
}

Diagram Space::fire_backwards(std::uint32_t level, Diagram target, Node within, Chain chain) {
    if (target.empty() || within == kEmpty) return {};
    // No firing leaves `within`, so its share of a saturated diagram is saturated.
    if (chain == kEnd) return forest_.intersect(target, within);
    const CacheKey key{steps_operation_, target.node, within, chain};
    if (const Diagram* known = forest_.recall(key)) return known->plus(target.cost);
    Draft& draft = start_draft(level);
    if (top_of(chain) != level) {
        for (const Edge& edge : forest_.edges(target.node)) {
            const Node inside = forest_.child(within, edge.value).node;
            merge_into(draft, edge.value, fire_backwards(level + 1, edge.to, inside, chain));
        }
    }
    for (; top_of(chain) == level; chain = links_[chain].or_else) {
        const Link link = links_[chain];
        for (const Edge& edge : forest_.edges(within)) {
            const Level::Move move = levels_[level].move(link.action, edge.value);
            if (!move.allowed(steps_.sense)) continue;
            const Diagram after = forest_.child(target.node, move.to);
            merge_into(draft, edge.value, fire_backwards(level + 1, after, edge.to.node, link.next));
        }
    }
    return forest_.remember(key, close_backwards(level, within)).plus(target.cost);
}

Diagram Space::saturate_backwards(std::uint32_t level, Node target, Node within) {
    if (target == within) return {target};
    const CacheKey key{steps_operation_, target, within, kEnd};
    if (const Diagram* known = forest_.recall(key)) return *known;
    Draft& draft = start_draft(level);
    for (const Edge& edge : forest_.edges(target)) {
        merge_into(draft, edge.value,
                   saturate_backwards(level + 1, edge.to.node, forest_.child(within, edge.value).node));
    }
    return forest_.remember(key, close_backwards(level, within));
}

Diagram Space::leading_to(Node target, Steps steps) {
    const Node within = markings();
    if (target == kEmpty) return {};
    if (!has_open_values()) steps.sense = Sense::may;
    steps_ = steps;
    steps_operation_ = kBackwards + (steps.sense == Sense::must ? 1 : 0) + (steps.counted ? 2 : 0);
    const CacheKey key{steps_operation_, target};
    if (const auto known = searches_.find(key); known != searches_.end()) return known->second;
    const Diagram result = saturate_backwards(0, target, within);
    searches_.emplace(key, result);
    return result;
}

Node Space::select(std::uint32_t level, Node set, Chain chain, Sense sense) {
    if (chain == kEnd || set == kEmpty) return set;
    const CacheKey key{kSelect + static_cast<std::uint32_t>(sense), set, chain};
    if (const Diagram* known = forest_.recall(key)) return known->node;
    const Link link = links_[chain];
    const bool acts = link.level == level;
    const std::size_t start = forest_.mark();
    for (const Edge& edge : forest_.edges(set)) {
        if (acts && !levels_[level].move(link.action, edge.value).allowed(sense)) continue;
        forest_.push(edge.value, {select(level + 1, edge.to.node, acts ? link.next : chain, sense)});
    }
    return forest_.remember(key, forest_.make(start)).node;
}

Node Space::enabling(Node set, std::span<const Rule> rules, Sense sense) {
    Diagram found;
    for (const Rule& rule : rules)
        found = forest_.minimum(found, {select(0, set, chain_of(guard_of(rule)), sense)});
    return found.node;
}

Node Space::disabling(std::uint32_t level, Node set, Sense sense, const ChainsByTop& guards) {
    if (set == kTerminal) return guards[level].empty() ? set : kEmpty;
    const CacheKey key{kDisabling + static_cast<std::uint32_t>(sense), set};
    if (const Diagram* known = forest_.recall(key)) return known->node;
    const std::size_t start = forest_.mark();
    for (const Edge& edge : forest_.edges(set)) {
        forest_.push(edge.value, {disabling(level + 1, edge.to.node, sense, guards)});
    }
    Node rest = forest_.make(start).node;
    for (const Chain guard : guards[level]) rest = forest_.subtract(rest, select(level, rest, guard, sense));
    return forest_.remember(key, {rest}).node;
}

Node Space::disabling_all(Sense sense) {
    ChainsByTop guards(levels_.size() + 1);
    for (const Rule& rule : model_.transitions) {
        const Chain guard = chain_of(guard_of(rule));
        guards[top_of(guard)].push_back(guard);
    }
    return disabling(0, markings(), sense, guards);
}

std::vector<std::uint32_t> Space::values_of(const Marking& marking) {
    budget_.spend(2 * levels_.size());
    std::vector<std::uint32_t> values;
    for (Level& level : levels_) values.push_back(level.value_of(marking));
    return values;
}

void Space::update_values(std::vector<std::uint32_t>& values, std::uint32_t transition,
                          const Marking& marking) {
    for (const Effect& effect : model_.transitions[transition]) {
        const std::uint32_t level = level_of_place_[effect.place];
        if (effect.change != 0) values[level] = levels_[level].value_of(marking);
    }
}

bool Space::holds_initial(Node set) const {
    return forest_.cost_of({set}, std::vector<std::uint32_t>(levels_.size())).has_value();
}

}  // namespace ovenbird::verify
