// Multi-valued decision diagrams with costs on their edges (Ciardo and Siminiceanu, 2002).
//
// A diagram gives a cost to some tuples of values and none to the rest. A set is a diagram whose costs are
// all 0. No level is skipped, and nodes live as long as their forest.
#pragma once

#include "bakers/quest/verify/budget.h"

namespace ovenbird::verify {

using Node = std::uint32_t;
inline constexpr Node kEmpty = 0;
inline constexpr Node kTerminal = 1;

/// A node, and a cost added to all its tuples. The cheapest tuple of a node costs 0.
struct Diagram {
    Node node = kEmpty;
    std::uint32_t cost = 0;

    bool empty() const { return node == kEmpty; }
    Diagram plus(std::uint32_t more) const { return empty() ? Diagram{} : Diagram{node, cost + more}; }
    bool operator==(const Diagram&) const = default;
};

struct Edge {
    std::uint32_t value;
    Diagram to;

    bool operator==(const Edge&) const = default;
};

/// Identifies a computed result. `operation` is never 0.
struct CacheKey {
    std::uint32_t operation = 0;
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    std::uint32_t third = 0;

    auto operator<=>(const CacheKey&) const = default;
};

class Forest {
public:
    /// Callers number their own cached operations from here.
    static constexpr std::uint32_t kFirstFreeOperation = 5;

    explicit Forest(Budget& budget);

    /// In order of value. Stays valid while the forest grows.
    std::span<const Edge> edges(Node node) const { return {nodes_[node].edges, nodes_[node].count}; }
    Diagram child(Node node, std::uint32_t value) const;
    std::size_t node_count() const { return nodes_.size(); }

    /// A node is built on a stack: take a mark, push its edges in order of value, then make it.
    std::size_t mark() const { return stack_.size(); }
    void push(std::uint32_t value, Diagram to) {
        if (!to.empty()) stack_.push_back({value, to});
    }
    Diagram make(std::size_t mark);

    /// The tuples of both, each at its lower cost: for sets, the union.
    Diagram minimum(Diagram first, Diagram second);
    Diagram intersect(Diagram diagram, Node set);
    Node subtract(Node set, Node removed);
    /// The set of the tuples that cost less than `bound`.
    Node cheaper_than(Diagram diagram, std::uint32_t bound);

    std::optional<std::uint32_t> cost_of(Diagram diagram, std::span<const std::uint32_t> values) const;

    /// The nodes under a root, level by level, without the terminal.
    std::vector<std::vector<Node>> layers(Node root);

    /// The cache may forget.
    const Diagram* recall(const CacheKey& key) {
        budget_.spend(1);
        const CacheEntry& entry = cache_[slot_of(key)];
        return entry.key == key ? &entry.result : nullptr;
    }
    Diagram remember(const CacheKey& key, Diagram result);

private:
    struct NodeData {
        const Edge* edges = nullptr;
        std::uint32_t count = 0;
        std::uint32_t hash = 0;
    };
    struct CacheEntry {
        CacheKey key;
        Diagram result;
    };

    std::size_t slot_of(const CacheKey& key) const {
        const std::uint64_t bits = ((std::uint64_t{key.first} << 32 | key.second) * 0x9E3779B97F4A7C15ULL) ^
                                   ((std::uint64_t{key.third} << 32 | key.operation) * 0xC2B2AE3D27D4EB4FULL);
        return ((bits ^ (bits >> 29)) * 0xBF58476D1CE4E5B9ULL >> 32) & (cache_.size() - 1);
    }
    const Edge* store(std::span<const Edge> edges);
    void grow_unique_table();
    void grow_cache();

    Budget& budget_;
    Lease lease_;
    std::vector<NodeData> nodes_;
    std::vector<std::vector<Edge>> blocks_;
    std::vector<Node> unique_;
    std::vector<CacheEntry> cache_;
    std::size_t cache_insertions_ = 0;
    std::vector<Edge> stack_;
};

}  // namespace ovenbird::verify
