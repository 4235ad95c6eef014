// The weight update of "Online Adaptation of Game Opponent AI in Simulation and in Practice" (Spronck,
// Sprinkhuizen-Kuyper and Postma, 2003), in whole numbers. The paper does not say how the other rules make up
// for a change; here they do so evenly.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "runtime/src/rules/memory.h"

namespace ovenbird::rules {
namespace {

constexpr float kMaxReward = 100;
constexpr float kMaxPenalty = 30;
constexpr float kBreakEven = 0.3F;

// What `shares` says of each rule.
constexpr float kLocked = -1;
constexpr float kIdle = 0;
constexpr float kExecuted = 1;

/// Gives how far the weight really moved.
std::int32_t shift(std::uint32_t& weight, std::int32_t amount) {
    const auto before = static_cast<std::int32_t>(weight);
    const std::int32_t after = std::clamp<std::int32_t>(before + amount, 0, kMaxWeight);
    weight = static_cast<std::uint32_t>(after);
    return after - before;
}

/// Spreads `amount` evenly over the rules of one group, and gives what their bounds left over.
std::int32_t spread(const Pool& pool, float group, std::int32_t amount) {
    const std::size_t count = pool.weights.size();
    const std::uint32_t limit = amount > 0 ? kMaxWeight : 0;
    const auto has_room = [&](std::size_t rule) {
        return pool.shares[rule] == group && pool.weights[rule] != limit;
    };
    while (amount != 0) {
        std::int32_t takers = 0;
        for (std::size_t rule = 0; rule < count; ++rule) takers += has_room(rule) ? 1 : 0;
        if (takers == 0) break;
        const std::int32_t each = std::abs(amount) >= takers ? amount / takers : amount / std::abs(amount);
        // The odd units start at another rule each time, so that no rule gains by its place in the list.
        std::size_t rule = Random(pool.memory.updates).below(static_cast<std::uint32_t>(count));
        for (std::size_t step = 0; step < count && amount != 0; ++step) {
            if (has_room(rule)) amount -= shift(pool.weights[rule], each);
            rule = rule + 1 == count ? 0 : rule + 1;
        }
    }
    return amount;
}

}  // namespace

void update_classic(const Pool& pool, std::span<const Drawn> script, float fitness) {
    const float change = fitness < kBreakEven ? -kMaxPenalty * (kBreakEven - fitness) / kBreakEven
                                              : kMaxReward * (fitness - kBreakEven) / (1 - kBreakEven);
    const auto amount = static_cast<std::int32_t>(std::lround(change));
    for (std::size_t rule = 0; rule < pool.rules.size(); ++rule)
        pool.shares[rule] = pool.rules[rule].locked != 0 ? kLocked : kIdle;
    std::int32_t owed = 0;
    for (const Drawn& drawn : script) {
        if (!drawn.executed || pool.shares[drawn.rule] == kLocked) continue;
        pool.shares[drawn.rule] = kExecuted;
        owed -= shift(pool.weights[drawn.rule], amount);
    }
    spread(pool, kExecuted, spread(pool, kIdle, owed));
    pool.memory.has_evidence = false;
}

}  // namespace ovenbird::rules
