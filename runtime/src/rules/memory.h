// What a learner holds, and the updates that work on it.
#pragma once

#include "runtime/src/core/buffer.h"
#include "runtime/src/rules/tables.h"

namespace ovenbird::rules {

/// What the standard learning believes about a rule.
struct Evidence {
    float merit = 0;  ///< How much better it does than its starting weight says.
    float doubt = 1;  ///< The variance of that belief, from 1 when nothing is known.
};

struct RulebaseMemory {
    // Of the rules that are not locked. These never change.
    std::uint32_t free_count = 0;
    std::uint32_t free_total = 0;
    float unevenness = 0;  ///< The variance of their starting weights, over the square of the mean.

    std::uint32_t updates = 0;
    bool has_evidence = false;  ///< Whether the weights come from the evidence.
    float baseline = 0;         ///< The fitness of a script whose rules have no merit.
    float spread = 0;           ///< The variance of fitness about what was expected.
    float success = 0;          ///< The sum of the squares of all fitnesses, up to kMaxSuccess.
};

/// One rulebase of a learner. The spans are by rule, without the default rules.
struct Pool {
    const Tables& tables;
    RulebaseMemory& memory;
    std::span<const format::Rule> rules;
    std::span<std::uint32_t> weights;
    std::span<Evidence> evidence;
    std::span<float> shares;  ///< Scratch.
};

/// A rule of the script to learn from. It counts from the start of its pool.
struct Drawn {
    std::uint32_t rule;
    bool executed;
};

void update_classic(const Pool& pool, std::span<const Drawn> script, float fitness);
void update_from_evidence(const Pool& pool, std::span<const Drawn> script, float fitness, float effort);

/// A rule or rulebase by the hash of its id, as saves name it.
struct Key {
    std::uint64_t hash;
    std::uint32_t index;
};

struct Memory {
    const Tables* tables = nullptr;
    Learning learning = Learning::off;
    std::optional<float> target;
    bool game_set_learning = false;
    bool game_set_target = false;
    float effort = 1;
    Buffer<RulebaseMemory> rulebases;
    Buffer<std::uint32_t> weights;
    Buffer<Evidence> evidence;
    Buffer<Key> rulebase_keys;  ///< Sorted.
    Buffer<Key> rule_keys;      ///< Sorted, and without the default rules.
    // Scratch, as long as the largest rulebase.
    Buffer<float> shares;
    Buffer<std::uint32_t> lots;

    Pool pool(std::uint32_t rulebase) {
        const format::Rulebase& found = tables->rulebases[rulebase];
        return {*tables,
                rulebases[rulebase],
                tables->rules.subspan(found.first_rule, found.rule_count),
                {weights.begin() + found.first_rule, found.rule_count},
                {evidence.begin() + found.first_rule, found.rule_count},
                {shares.begin(), found.rule_count}};
    }
};

inline constexpr float kMaxEffort = 3;
inline constexpr float kMaxSuccess = 1000;

/// Fills both tables of keys, which are already allocated.
void index_keys(Memory& memory);

}  // namespace ovenbird::rules
