#include "runtime/src/behaviour/network.h"

#include <algorithm>
#include <bit>

#include "runtime/src/core/condition.h"

namespace ovenbird::behaviour {

using format::Junction;

std::uint64_t Fact::hash() const {
    std::uint64_t hash = std::uint64_t{block} << 32 | relation;
    for (const float field : fields)
        hash = std::rotl((hash ^ std::bit_cast<std::uint32_t>(field + 0.0F)) * 0x100000001B3ULL, 23);
    return hash;
}

bool Network::allocate(const Tables& tables, const Limits& limits, const Allocator& allocator) {
    tables_ = &tables;
    if (tables.relations.empty() && tables.junctions.empty()) return true;
    width_ = static_cast<std::uint32_t>(tables.junctions.size() + tables.alphas.size());
    const std::uint64_t memories = std::uint64_t{width_} * ((limits.agents + kBlockSize - 1) / kBlockSize);
    return memories <= UINT32_MAX && heads_.allocate(allocator, memories) &&
           owners_.allocate(allocator, memories) && facts_.items.allocate(allocator, limits.facts + 1) &&
           facts_.buckets.allocate(allocator, limits.facts + 1) &&
           tokens_.items.allocate(allocator, limits.matches + 1) &&
           tokens_.buckets.allocate(allocator, limits.matches + 1);
}

std::uint32_t Network::alpha_memory(std::uint32_t alpha) const {
    return memory_of(static_cast<std::uint32_t>(tables_->junctions.size()) + alpha);
}

/// Puts the fact in the row as the last of `depth` patterns.
bool Network::passes(baked::ConditionRef condition, std::uint32_t fact, std::uint32_t depth) {
    std::ranges::copy(facts_.items[fact].fields, row_.begin() + (depth - 1) * kMaxFields);
    return holds(tables_->match_tests, condition, row_);
}

void Network::load_row(std::uint32_t token, std::uint32_t depth) {
    for (; depth > 0; --depth, token = tokens_.items[token].parent)
        passes(baked::kAlways, tokens_.items[token].fact, depth);
}

std::uint32_t Network::find_or_add(const Token& wanted, bool add) {
    std::uint32_t& link = tokens_.link_to(wanted);
    if (link != 0 || !add) return link;
    const std::uint32_t token = tokens_.insert(link, wanted);
    if (token == 0) {
        ++dropped_;
        return 0;
    }
    const std::uint32_t next = std::exchange(heads_[wanted.memory], token);
    tokens_.items[token].next = next;
    tokens_.items[next].previous = token;
    return token;
}

void Network::drop(std::uint32_t token) {
    const Token& gone = tokens_.items[token];
    (gone.previous != 0 ? tokens_.items[gone.previous].next : heads_[gone.memory]) = gone.next;
    tokens_.items[gone.next].previous = gone.previous;
    tokens_.erase(token);
}

/// Makes a match hold for just these agents, and passes the change down. The row holds its facts.
void Network::settle(std::uint32_t junction, std::uint32_t parent, std::uint32_t fact, Mask agents) {
    agents &= owners_[memory_of(junction)];
    const std::uint32_t token = find_or_add({memory_of(junction), parent, fact}, agents != 0);
    if (token == 0) return;
    const Mask changed = std::exchange(tokens_.items[token].agents, agents) ^ agents;
    if (changed == 0) return;
    const std::span<const Junction> junctions = tables_->junctions;
    for (std::uint32_t child = junctions[junction].first_child; child != 0;
         child = junctions[child].next_sibling)
        extend(child, token, changed);
    if (agents == 0) drop(token);
}

/// Brings a junction up to date with one match of its parent.
void Network::extend(std::uint32_t junction, std::uint32_t parent, Mask changed) {
    const Junction& here = tables_->junctions[junction];
    Mask agents = tokens_.items[parent].agents;
    if (here.type == Junction::kTerminal) {
        // Those who had the match before keep what they have, so it fires once.
        const Mask waiting = tokens_.items[find_or_add({memory_of(junction), parent}, false)].agents;
        return settle(junction, parent, 0, (waiting | changed) & agents);
    }
    for (std::uint32_t entry = heads_[alpha_memory(here.alpha)]; entry != 0;
         entry = tokens_.items[entry].next) {
        const std::uint32_t fact = tokens_.items[entry].fact;
        const Mask knowing = facts_.items[fact].agents;
        if (here.type == Junction::kAbsent) {
            if ((knowing & agents) != 0 && passes(here.condition, fact, here.depth)) agents &= ~knowing;
        } else if (((knowing & changed) != 0 || fact == changing_) &&
                   passes(here.condition, fact, here.depth)) {
            settle(junction, parent, fact, agents & knowing);
        }
    }
    if (here.type == Junction::kAbsent) settle(junction, parent, 0, agents);
}

void Network::set_fact(std::uint32_t fact, Mask agents) {
    const Mask changed = std::exchange(facts_.items[fact].agents, agents) ^ agents;
    if (changed == 0) return;
    changing_ = fact;
    for (std::uint32_t index = 0; index < tables_->alphas.size(); ++index) {
        const format::Alpha& alpha = tables_->alphas[index];
        if (alpha.relation != facts_.items[fact].relation || !passes(alpha.condition, fact, 1)) continue;
        const std::uint32_t entry = find_or_add({alpha_memory(index), 0, fact}, agents != 0);
        if (entry == 0) continue;
        for (std::uint32_t at = alpha.first_reader; at != 0; at = tables_->junctions[at].next_reader) {
            const Junction& reader = tables_->junctions[at];
            for (std::uint32_t token = heads_[memory_of(reader.parent)]; token != 0;
                 token = tokens_.items[token].next) {
                if ((tokens_.items[token].agents & changed) == 0) continue;
                load_row(token, reader.depth - 1);
                if (!passes(reader.condition, fact, reader.depth)) continue;
                if (reader.type == Junction::kAbsent) {
                    extend(at, token, changed);
                } else {
                    settle(at, token, fact, tokens_.items[token].agents & agents);
                }
            }
        }
        if (agents == 0) drop(entry);
    }
    changing_ = 0;
    if (agents == 0) facts_.erase(fact);
}

void Network::change(const Fact& fact, bool asserts) {
    if (fact.agents == 0) return;
    block_ = fact.block;
    std::uint32_t& link = facts_.link_to(fact);
    if (link == 0 && asserts && facts_.insert(link, {0, fact.fields, fact.relation, fact.block}) == 0)
        ++dropped_;
    if (link == 0) return;
    const Mask before = facts_.items[link].agents;
    set_fact(link, asserts ? before | fact.agents : before & ~fact.agents);
}

Mask Network::who_knows(const Fact& fact) {
    return facts_.items[facts_.link_to(fact)].agents;
}

void Network::enrol(std::uint32_t agent, std::uint32_t root) {
    if (tables_->junctions.empty()) return;
    block_ = agent / kBlockSize;
    for (std::uint32_t index = root; index < tables_->nodes[root].end; ++index) {
        const format::Node& node = tables_->nodes[index];
        if (type_of(node) != NodeType::rule || tables_->rules[node.number].terminal == format::kNone)
            continue;
        for (std::uint32_t at = tables_->rules[node.number].terminal; at != 0;
             at = tables_->junctions[at].parent)
            owners_[memory_of(at)] |= bit_of(agent);
        owners_[memory_of(0)] |= bit_of(agent);
    }
    settle(0, 0, 0, ~Mask{0});
}

void Network::dismiss(std::uint32_t agent) {
    block_ = agent / kBlockSize;
    for (std::uint32_t at = 0; at < width_; ++at) owners_[memory_of(at)] &= ~bit_of(agent);
    if (!tables_->junctions.empty()) settle(0, 0, 0, ~Mask{0});
    for (std::uint32_t fact = 1; fact < facts_.reached; ++fact) {
        if (facts_.items[fact].block == block_) set_fact(fact, facts_.items[fact].agents & ~bit_of(agent));
    }
}

bool Network::take(std::uint32_t agent, std::uint32_t terminal, Row& row) {
    block_ = agent / kBlockSize;
    const std::uint32_t depth = tables_->junctions[terminal].depth;
    const std::uint32_t size = depth * kMaxFields;
    std::uint32_t best = 0;
    for (std::uint32_t token = heads_[memory_of(terminal)]; token != 0; token = tokens_.items[token].next) {
        if ((tokens_.items[token].agents & bit_of(agent)) == 0) continue;
        load_row(tokens_.items[token].parent, depth);
        // By value, so that an agent's choice does not depend on what the others knew first.
        if (best != 0 &&
            !std::lexicographical_compare(row_.begin(), row_.begin() + size, row.begin(), row.begin() + size))
            continue;
        best = token;
        std::copy_n(row_.begin(), size, row.begin());
    }
    if (best != 0 && (tokens_.items[best].agents &= ~bit_of(agent)) == 0) drop(best);
    return best != 0;
}

void Network::sift_activations(Mask (*visit)(void*, std::uint64_t, Mask), void* user) {
    for (std::uint32_t memory = 0; memory < heads_.size(); ++memory) {
        const std::uint32_t at = memory % width_;
        if (at >= tables_->junctions.size() || tables_->junctions[at].type != Junction::kTerminal) continue;
        for (std::uint32_t token = heads_[memory], next = 0; token != 0; token = next) {
            Token& activation = tokens_.items[token];
            next = activation.next;
            std::uint64_t match = memory / width_ * 0x9E3779B97F4A7C15ULL + at;
            std::uint32_t above = activation.parent;
            for (std::uint32_t depth = tables_->junctions[at].depth; depth > 0; --depth) {
                match =
                    std::rotl(match * 0x100000001B3ULL, 31) ^ facts_.items[tokens_.items[above].fact].hash();
                above = tokens_.items[above].parent;
            }
            if ((activation.agents &= visit(user, match, activation.agents)) == 0) drop(token);
        }
    }
}

void Network::report(Usage& usage) const {
    constexpr std::size_t kBucket = sizeof(std::uint32_t);
    usage.facts = facts_.used;
    usage.matches = tokens_.used;
    usage.rule_bytes = facts_.used * (sizeof(Fact) + kBucket) + tokens_.used * (sizeof(Token) + kBucket) +
                       heads_.size() * (sizeof(std::uint32_t) + sizeof(Mask));
    usage.dropped_matches = dropped_;
}

}  // namespace ovenbird::behaviour
