// One Rete network for all agents (Forgy, 1982), shared by bit masks as proposed for consoles at
// GAME-ON 2003. Facts, matches and junctions each carry a mask of the agents that they hold for, so what many
// agents know is stored and joined once. Each block of 64 agents has its own masks and memories.
#pragma once

#include "runtime/src/behaviour/tables.h"
#include "runtime/src/core/buffer.h"

namespace ovenbird::behaviour {

using Mask = std::uint64_t;
using FactFields = std::array<float, kMaxFields>;
/// The fields of a match's facts, pattern after pattern.
using Row = std::array<float, kRowSize>;

inline constexpr std::uint32_t kBlockSize = 64;

constexpr Mask bit_of(std::uint32_t agent) {
    return Mask{1} << (agent % kBlockSize);
}

/// Items that are found by hash. Item 0 stands for none.
template <class T>
struct HashPool {
    Buffer<T> items;
    Buffer<std::uint32_t> buckets;
    std::uint32_t reached = 1;  ///< No item from here on has been used.
    std::uint32_t free = 0;
    std::uint32_t used = 0;

    /// The link that leads to the item like `wanted`, or the 0 at the end of its chain.
    std::uint32_t& link_to(const T& wanted) {
        std::uint32_t* link = &buckets[(wanted.hash() * 0x9E3779B97F4A7C15ULL >> 32) * buckets.size() >> 32];
        while (*link != 0 && !items[*link].same(wanted)) link = &items[*link].chain;
        return *link;
    }
    /// At the end of a chain. 0 when there is no room.
    std::uint32_t insert(std::uint32_t& link, const T& item) {
        if (free == 0 && reached == items.size()) return 0;
        link = free != 0 ? std::exchange(free, items[free].chain) : reached++;
        items[link] = item;
        ++used;
        return link;
    }
    void erase(std::uint32_t index) {
        link_to(items[index]) = std::exchange(items[index].chain, free);
        free = index;
        --used;
    }
};

struct Fact {
    Mask agents = 0;  ///< 0 while it is not in use.
    FactFields fields{};
    std::uint32_t relation = 0;
    std::uint32_t block = 0;
    std::uint32_t chain = 0;

    std::uint64_t hash() const;
    bool same(const Fact& other) const {
        return relation == other.relation && block == other.block && fields == other.fields;
    }
};

/// A fact in an alpha's memory, or a match that extends `parent`. At a terminal, `agents` have yet to fire.
struct Token {
    std::uint32_t memory = 0;
    std::uint32_t parent = 0;
    std::uint32_t fact = 0;
    std::uint32_t chain = 0;
    std::uint32_t previous = 0;
    std::uint32_t next = 0;
    Mask agents = 0;

    std::uint64_t hash() const { return (std::uint64_t{parent} * 0x85EBCA77 + fact) * 0xC2B2AE3D + memory; }
    bool same(const Token& other) const {
        return memory == other.memory && parent == other.parent && fact == other.fact;
    }
};

class Network {
public:
    [[nodiscard]] bool allocate(const Tables& tables, const Limits& limits, const Allocator& allocator);

    /// Gives an agent the rules under `root`, or takes away its rules and its facts.
    void enrol(std::uint32_t agent, std::uint32_t root);
    void dismiss(std::uint32_t agent);

    /// Asserts or retracts a fact for `fact.agents`.
    void change(const Fact& fact, bool asserts);
    Mask who_knows(const Fact& fact);

    /// Takes the match with the least fields that the agent has yet to fire. False when there is none.
    bool take(std::uint32_t agent, std::uint32_t terminal, Row& row);

    /// Calls `visit` on each match that some agents have yet to fire, and keeps those of them that it
    /// returns.
    void sift_activations(Mask (*visit)(void* user, std::uint64_t match, Mask agents), void* user);

    std::span<const Fact> facts() const { return {facts_.items.begin(), facts_.items.size()}; }
    void report(Usage& usage) const;
    std::uint32_t dropped() const { return dropped_; }

private:
    std::uint32_t memory_of(std::uint32_t junction) const { return block_ * width_ + junction; }
    std::uint32_t alpha_memory(std::uint32_t alpha) const;
    bool passes(baked::ConditionRef condition, std::uint32_t fact, std::uint32_t depth);
    void load_row(std::uint32_t token, std::uint32_t depth);
    std::uint32_t find_or_add(const Token& wanted, bool add);
    void drop(std::uint32_t token);
    void settle(std::uint32_t junction, std::uint32_t parent, std::uint32_t fact, Mask agents);
    void extend(std::uint32_t junction, std::uint32_t parent, Mask changed);
    void set_fact(std::uint32_t fact, Mask agents);

    const Tables* tables_ = nullptr;
    HashPool<Fact> facts_;
    HashPool<Token> tokens_;
    Buffer<std::uint32_t>
        heads_;            ///< For each block, a list of tokens for each junction and then each alpha.
    Buffer<Mask> owners_;  ///< Likewise: the agents with a rule that needs the junction.
    std::uint32_t width_ = 0;
    std::uint32_t dropped_ = 0;

    // Of the call under way.
    std::uint32_t block_ = 0;
    std::uint32_t changing_ = 0;
    Row row_{};
};

}  // namespace ovenbird::behaviour
