#include "bakers/quest/verify/forest.h"

namespace ovenbird::verify {
namespace {

enum Operation : std::uint8_t { kMinimum = 1, kIntersect, kSubtract, kCheaper };

constexpr std::size_t kFirstTableSize = 1024;
constexpr std::size_t kMaxBlockEdges = std::size_t{1} << 18;
/// The cache of one forest takes at most this share of the memory.
constexpr std::uint64_t kCacheShare = 8;

}  // namespace

Forest::Forest(Budget& budget)
    : budget_(budget), lease_(budget), nodes_(2), unique_(kFirstTableSize), cache_(kFirstTableSize) {}

Diagram Forest::child(Node node, std::uint32_t value) const {
    const std::span<const Edge> all = edges(node);
    if (value < all.size() && all[value].value == value) return all[value].to;
    const auto found = std::ranges::lower_bound(all, value, {}, &Edge::value);
    return found != all.end() && found->value == value ? found->to : Diagram{};
}

const Edge* Forest::store(std::span<const Edge> edges) {
    if (blocks_.empty() || blocks_.back().size() + edges.size() > blocks_.back().capacity()) {
        const std::size_t usual = blocks_.empty() ? kFirstTableSize : 2 * blocks_.back().capacity();
        const std::size_t capacity = std::max(edges.size(), std::min(usual, kMaxBlockEdges));
        lease_.add(capacity * sizeof(Edge));
        blocks_.emplace_back().reserve(capacity);
    }
    std::vector<Edge>& block = blocks_.back();
    return &*block.insert(block.end(), edges.begin(), edges.end());
}

void Forest::grow_unique_table() {
    lease_.add(unique_.size() * sizeof(Node));
    unique_.assign(unique_.size() * 2, kEmpty);
    const std::size_t mask = unique_.size() - 1;
    for (Node node = kTerminal + 1; node < nodes_.size(); ++node) {
        std::size_t slot = nodes_[node].hash & mask;
        while (unique_[slot] != kEmpty) slot = (slot + 1) & mask;
        unique_[slot] = node;
    }
}

Diagram Forest::make(std::size_t mark) {
    const std::span<Edge> fresh = std::span(stack_).subspan(mark);
    if (fresh.empty()) return {};
    budget_.spend(2 + fresh.size() / 4);
    std::uint32_t least = fresh.front().to.cost;
    for (const Edge& edge : fresh) least = std::min(least, edge.to.cost);
    std::uint64_t bits = 0;
    for (Edge& edge : fresh) {
        edge.to.cost -= least;
        bits = (bits ^ (std::uint64_t{edge.value + (edge.to.cost << 16)} << 32 | edge.to.node)) *
               0x9E3779B97F4A7C15ULL;
        bits ^= bits >> 32;
    }
    const auto hash = static_cast<std::uint32_t>(bits);

    if (nodes_.size() * 2 > unique_.size()) grow_unique_table();
    const std::size_t mask = unique_.size() - 1;
    std::size_t slot = hash & mask;
    while (unique_[slot] != kEmpty &&
           !(nodes_[unique_[slot]].hash == hash && std::ranges::equal(edges(unique_[slot]), fresh))) {
        slot = (slot + 1) & mask;
    }
    if (unique_[slot] == kEmpty) {
        lease_.reserve(nodes_, 1);
        nodes_.push_back({store(fresh), static_cast<std::uint32_t>(fresh.size()), hash});
        unique_[slot] = static_cast<Node>(nodes_.size() - 1);
    }
    stack_.resize(mark);
    return {unique_[slot], least};
}

void Forest::grow_cache() {
    const std::size_t bytes = cache_.size() * sizeof(CacheEntry);
    cache_insertions_ = 0;
    if (2 * bytes > budget_.memory_limit() / kCacheShare) return;
    lease_.add(bytes);
    const std::vector<CacheEntry> old = std::exchange(cache_, std::vector<CacheEntry>(cache_.size() * 2));
    for (const CacheEntry& entry : old) {
        if (entry.key.operation != 0) cache_[slot_of(entry.key)] = entry;
    }
}

Diagram Forest::remember(const CacheKey& key, Diagram result) {
    if (++cache_insertions_ * 4 > cache_.size()) grow_cache();
    cache_[slot_of(key)] = {key, result};
    return result;
}

Diagram Forest::minimum(Diagram first, Diagram second) {
    if (first.empty()) return second;
    if (second.empty()) return first;
    if (std::pair(second.cost, second.node) < std::pair(first.cost, first.node)) std::swap(first, second);
    if (first.node == second.node) return first;
    const std::uint32_t gap = second.cost - first.cost;
    const CacheKey key{kMinimum, first.node, second.node, gap};
    if (const Diagram* known = recall(key)) return known->plus(first.cost);

    const std::size_t start = mark();
    const std::span<const Edge> others = edges(second.node);
    auto other = others.begin();
    for (const Edge& edge : edges(first.node)) {
        for (; other != others.end() && other->value < edge.value; ++other)
            push(other->value, other->to.plus(gap));
        const bool in_both = other != others.end() && other->value == edge.value;
        push(edge.value, in_both ? minimum(edge.to, (other++)->to.plus(gap)) : edge.to);
    }
    for (; other != others.end(); ++other) push(other->value, other->to.plus(gap));
    return remember(key, make(start)).plus(first.cost);
}

Diagram Forest::intersect(Diagram diagram, Node set) {
    if (diagram.empty() || set == kEmpty) return {};
    if (diagram.node == set) return diagram;
    const CacheKey key{kIntersect, diagram.node, set};
    if (const Diagram* known = recall(key)) return known->plus(diagram.cost);
    const std::size_t start = mark();
    for (const Edge& edge : edges(diagram.node))
        push(edge.value, intersect(edge.to, child(set, edge.value).node));
    return remember(key, make(start)).plus(diagram.cost);
}

Node Forest::subtract(Node set, Node removed) {
    if (set == kEmpty || set == removed) return kEmpty;
    if (removed == kEmpty) return set;
    const CacheKey key{kSubtract, set, removed};
    if (const Diagram* known = recall(key)) return known->node;
    const std::size_t start = mark();
    for (const Edge& edge : edges(set))
        push(edge.value, {subtract(edge.to.node, child(removed, edge.value).node)});
    return remember(key, make(start)).node;
}

Node Forest::cheaper_than(Diagram diagram, std::uint32_t bound) {
    if (diagram.cost >= bound) return kEmpty;
    if (diagram.node <= kTerminal) return diagram.node;
    bound -= diagram.cost;
    const CacheKey key{kCheaper, diagram.node, bound};
    if (const Diagram* known = recall(key)) return known->node;
    const std::size_t start = mark();
    for (const Edge& edge : edges(diagram.node)) push(edge.value, {cheaper_than(edge.to, bound)});
    return remember(key, make(start)).node;
}

std::optional<std::uint32_t> Forest::cost_of(Diagram diagram, std::span<const std::uint32_t> values) const {
    budget_.spend(1 + values.size() / 2);
    for (const std::uint32_t value : values) {
        if (diagram.empty()) break;
        diagram = child(diagram.node, value).plus(diagram.cost);
    }
    if (diagram.empty()) return std::nullopt;
    return diagram.cost;
}

std::vector<std::vector<Node>> Forest::layers(Node root) {
    std::vector<std::vector<Node>> result;
    for (std::vector<Node> layer{root}; layer.front() > kTerminal;) {
        std::vector<Node> next;
        for (const Node node : layer) {
            for (const Edge& edge : edges(node)) next.push_back(edge.to.node);
        }
        budget_.spend(1 + next.size());
        std::ranges::sort(next);
        next.erase(std::unique(next.begin(), next.end()), next.end());
        result.push_back(std::exchange(layer, std::move(next)));
    }
    return result;
}

}  // namespace ovenbird::verify
