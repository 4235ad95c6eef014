// The standard learning. It keeps evidence about each rule and derives the weights from that, where the
// classic method pushes the weights themselves. docs/rules.md says what this gains.
//
// The evidence is a Kalman filter with one variance for each rule, tuned to take far bolder steps than the
// statistics warrant, since a player meets an opponent only a few dozen times.
#include <algorithm>
#include <cmath>

#include "runtime/src/rules/apportion.h"
#include "runtime/src/rules/memory.h"
#include "runtime/src/rules/powers.h"

namespace ovenbird::rules {
namespace {

// The filter. Variances are multiples of the doubt about a new rule.
constexpr float kNoise = 26;
constexpr float kBaselineDoubt = 0.11F;
constexpr float kMeritInDeviations = 0.075F;  ///< What a merit of 1 adds to the expected fitness.
constexpr float kFirstBaseline = 0.3F;
constexpr float kFirstSpread = 0.05F;
constexpr float kLeastSpread = 0.001F;
constexpr float kSpreadRate = 0.02F;

// A rule that was drawn but never ran still took another's place.
constexpr float kIdlePart = 0.75F;
constexpr float kIdleCost = 0.04F;

// With each update, merit returns towards 0 and doubt towards 1, so bad luck and old tactics are forgotten.
constexpr float kMeritFade = 0.005F;
constexpr float kDoubtGrowth = 0.0075F;
constexpr float kPatiencePerEffort = 2;

// Doublings of weight for each unit of merit.
constexpr float kEagerGain = 13;
constexpr float kCalmGain = 2;
constexpr float kSuccessToHalveEagerness = 16;
constexpr float kTrustInUnevenWeights = 10;

// How much of a rule's lesson goes to another with the same action.
constexpr float kSameFirstArgument = 0.7F;
constexpr float kSameOtherArguments = 0.15F;

// No free weight falls below 1, or rises past this many times the mean, unless it started there.
constexpr std::uint32_t kCeiling = 6;

/// 1 while nothing is known, which calls for bold guesses. It falls with success, which keeps scripts
/// varied, and starts low when a designer or pre-training has already set the rules apart.
float eagerness(const RulebaseMemory& memory) {
    return 1 / (1 + memory.success / kSuccessToHalveEagerness + kTrustInUnevenWeights * memory.unevenness);
}

float gain(const RulebaseMemory& memory) {
    return kCalmGain + (kEagerGain - kCalmGain) * eagerness(memory);
}

float at_least_one(std::uint32_t weight) {
    return static_cast<float>(std::max(weight, 1U));
}

/// Rules that do the same thing tend to fare alike, so one encounter teaches about more than it tried.
void tell_alike(const Pool& pool, std::uint32_t teacher, float lesson) {
    const format::Rule& taught = pool.rules[teacher];
    const std::span<const float> arguments = pool.tables.arguments_of(taught);
    const float for_other =
        kSameOtherArguments / static_cast<float>(std::max<std::size_t>(arguments.size(), 2) - 1);
    for (std::size_t rule = 0; rule < pool.rules.size(); ++rule) {
        if (rule == teacher || pool.rules[rule].action != taught.action) continue;
        const float* own = pool.tables.arguments.data() + pool.rules[rule].first_argument;
        float likeness = arguments.empty() || own[0] == arguments[0] ? kSameFirstArgument : 0;
        for (std::size_t index = 1; index < arguments.size(); ++index)
            likeness += own[index] == arguments[index] ? for_other : 0;
        pool.evidence[rule].merit += likeness * lesson;
    }
}

void observe(const Pool& pool, std::span<const Drawn> script, float fitness) {
    RulebaseMemory& memory = pool.memory;
    // Measuring in the game's own deviations makes the constants suit any scale of fitness.
    const float unit = kMeritInDeviations * std::sqrt(std::max(memory.spread, kLeastSpread));
    const float baseline_doubt = kBaselineDoubt + kNoise / (static_cast<float>(memory.updates) + 1);
    float expected = memory.baseline;
    float variance = kNoise + baseline_doubt;
    for (const Drawn& drawn : script) {
        const float part = drawn.executed ? 1 : kIdlePart;
        expected += part * pool.evidence[drawn.rule].merit * unit;
        variance += part * part * pool.evidence[drawn.rule].doubt;
    }
    const float surprise = std::clamp(fitness - expected, -1.0F, 1.0F);
    memory.baseline += surprise * baseline_doubt / variance;
    memory.spread += (surprise * surprise - memory.spread) * kSpreadRate;
    for (const Drawn& drawn : script) {
        Evidence& evidence = pool.evidence[drawn.rule];
        const float pull = (drawn.executed ? 1 : kIdlePart) * evidence.doubt;
        const float lesson = pull / variance * surprise / unit;
        evidence.merit += lesson - (drawn.executed ? 0 : kIdleCost * evidence.doubt);
        evidence.doubt -= pull * pull / variance;
        tell_alike(pool, drawn.rule, lesson * eagerness(memory));
    }
}

void derive_weights(const Pool& pool) {
    const RulebaseMemory& memory = pool.memory;
    const float doublings = gain(memory);
    std::uint32_t most = kCeiling * (memory.free_total + memory.free_count - 1) / memory.free_count;
    for (std::size_t index = 0; index < pool.rules.size(); ++index) {
        const format::Rule& rule = pool.rules[index];
        pool.shares[index] = rule.locked != 0 ? -1
                                              : at_least_one(rule.weight) *
                                                    power_of_two(doublings * pool.evidence[index].merit);
        if (rule.locked == 0) most = std::max(most, rule.weight);
    }
    const std::uint32_t least = memory.free_total >= memory.free_count ? 1 : 0;
    apportion(pool.shares, memory.free_total - least * memory.free_count, std::min(most, kMaxWeight) - least,
              pool.weights);
    for (std::size_t index = 0; index < pool.rules.size(); ++index)
        pool.weights[index] += pool.rules[index].locked != 0 ? 0 : least;
}

}  // namespace

void update_from_evidence(const Pool& pool, std::span<const Drawn> script, float fitness, float effort) {
    RulebaseMemory& memory = pool.memory;
    if (memory.free_total == 0) return;
    if (!memory.has_evidence) {
        // It takes over whatever the classic method has learned.
        memory.has_evidence = true;
        memory.baseline = kFirstBaseline;
        memory.spread = kFirstSpread;
        for (std::size_t rule = 0; rule < pool.rules.size(); ++rule) {
            const float growth = at_least_one(pool.weights[rule]) / at_least_one(pool.rules[rule].weight);
            pool.evidence[rule] = {.merit = log_of_two(growth) / gain(memory)};
        }
    }
    observe(pool, script, fitness);
    memory.success = std::min(memory.success + fitness * fitness, kMaxSuccess);
    // Reaching a high target takes finer distinctions, and so a longer memory.
    const float patience = 1 + kPatiencePerEffort * std::max(effort - 1, 0.0F);
    for (Evidence& evidence : pool.evidence) {
        // Merit must not fade into denormal numbers, which are slow.
        evidence.merit = std::abs(evidence.merit) < 1e-20F ? 0 : evidence.merit * (1 - kMeritFade / patience);
        evidence.doubt += (1 - evidence.doubt) * kDoubtGrowth / patience;
    }
    derive_weights(pool);
}

}  // namespace ovenbird::rules
