#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "runtime/src/core/object.h"
#include "runtime/src/rules/apportion.h"
#include "runtime/src/rules/memory.h"
#include "runtime/src/rules/powers.h"

namespace ovenbird::rules {
namespace {

/// How far one result moves the effort. The effort only rests where wins and losses balance at the target.
constexpr float kEffortStep = 0.08F;

/// The weights to draw by: each free one raised to the power of the effort, with their total as it was.
void cast_lots(const Pool& pool, float effort, std::span<std::uint32_t> lots) {
    std::ranges::copy(pool.weights, lots.begin());
    if (effort == 1) return;
    for (std::size_t rule = 0; rule < lots.size(); ++rule) {
        const bool left_alone = pool.rules[rule].locked != 0 || pool.rules[rule].weight + lots[rule] == 0;
        const auto weight = static_cast<float>(std::max(lots[rule], 1U));
        pool.shares[rule] = left_alone ? -1 : power_of_two(effort * log_of_two(weight));
    }
    apportion(pool.shares, pool.memory.free_total, kMaxWeight, lots);
    // Rounding must not shorten the script.
    for (std::size_t rule = 0; rule < lots.size(); ++rule)
        lots[rule] += pool.shares[rule] >= 0 && lots[rule] == 0 ? 1 : 0;
}

}  // namespace

Result<Learner> Learner::create(const Asset& asset, const Allocator& allocator) {
    auto* created =
        create_object<Memory>(allocator, asset.tables_, asset.learning(), asset.target_win_rate());
    if (created == nullptr) return Status::out_of_memory;
    Learner learner(created, allocator);
    Memory& memory = *learner.memory_;
    const Tables& tables = *asset.tables_;
    std::size_t largest = 0;
    std::size_t weighted = 0;
    for (const format::Rulebase& rulebase : tables.rulebases) {
        largest = std::max<std::size_t>(largest, rulebase.rule_count);
        weighted += rulebase.rule_count;
    }
    if (!memory.rulebases.allocate(allocator, tables.rulebases.size()) ||
        !memory.weights.allocate(allocator, tables.rules.size()) ||
        !memory.evidence.allocate(allocator, tables.rules.size()) ||
        !memory.rulebase_keys.allocate(allocator, tables.rulebases.size()) ||
        !memory.rule_keys.allocate(allocator, weighted) || !memory.shares.allocate(allocator, largest) ||
        !memory.lots.allocate(allocator, largest)) {
        return Status::out_of_memory;
    }
    index_keys(memory);
    learner.restart();
    return learner;
}

Learner::Learner(Learner&& other) noexcept
    : memory_(std::exchange(other.memory_, nullptr)), allocator_(other.allocator_) {}

Learner& Learner::operator=(Learner&& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(allocator_, other.allocator_);
    return *this;
}

Learner::~Learner() {
    destroy_object(allocator_, memory_);
}

void Learner::restart() {
    memory_->effort = 1;
    for (std::uint32_t index = 0; index < memory_->rulebases.size(); ++index) {
        const Pool pool = memory_->pool(index);
        pool.memory = {};
        double squares = 0;
        for (std::size_t rule = 0; rule < pool.rules.size(); ++rule) {
            pool.weights[rule] = pool.rules[rule].weight;
            pool.evidence[rule] = {};
            if (pool.rules[rule].locked != 0) continue;
            pool.memory.free_count += 1;
            pool.memory.free_total += pool.weights[rule];
            squares += pool.weights[rule] * pool.weights[rule];
        }
        if (const double total = pool.memory.free_total; total > 0)
            pool.memory.unevenness =
                static_cast<float>(squares * pool.memory.free_count / (total * total) - 1);
    }
}

Script Learner::draw(RulebaseIndex index, Random& random) {
    Script script;
    if (index_of(index) >= memory_->rulebases.size()) return script;
    const format::Rulebase& rulebase = memory_->tables->rulebases[index_of(index)];
    const Pool pool = memory_->pool(index_of(index));
    const std::span lots(memory_->lots.begin(), rulebase.rule_count);
    cast_lots(pool, effort(), lots);

    // Priority and weight as one number. Equals stay in the order drawn, which is random.
    std::array<std::int64_t, kMaxScriptSize> ranks;
    std::uint32_t size = 0;
    for (std::uint32_t total = std::reduce(lots.begin(), lots.end());
         size < rulebase.script_size && total > 0;) {
        std::uint32_t rule = 0;
        for (std::uint32_t lot = random.below(total); lot >= lots[rule]; ++rule) lot -= lots[rule];
        const std::int64_t rank = std::int64_t{pool.rules[rule].priority} * (kMaxWeight + 1) + lots[rule];
        std::uint32_t position = size++;
        for (; position > 0 && ranks[position - 1] < rank; --position) {
            ranks[position] = ranks[position - 1];
            script.rules_[position] = script.rules_[position - 1];
        }
        ranks[position] = rank;
        script.rules_[position] = rulebase.first_rule + rule;
        total -= std::exchange(lots[rule], 0);
    }
    for (std::uint32_t rule = 0; rule < rulebase.default_count; ++rule)
        script.rules_[size++] = rulebase.first_rule + rulebase.rule_count + rule;
    script.tables_ = memory_->tables;
    script.rulebase_ = index;
    script.size_ = size;
    return script;
}

void Learner::update(const Script& script, float fitness) {
    if (script.tables_ != memory_->tables || std::isnan(fitness) || memory_->learning == Learning::off)
        return;
    const format::Rulebase& rulebase = memory_->tables->rulebases[index_of(script.rulebase_)];
    std::array<Drawn, kMaxScriptSize> drawn;
    const std::uint32_t size = script.size_ - rulebase.default_count;
    for (std::uint32_t position = 0; position < size; ++position)
        drawn[position] = {script.rules_[position] - rulebase.first_rule, script.was_executed(position)};
    const Pool pool = memory_->pool(index_of(script.rulebase_));
    fitness = std::clamp(fitness, 0.0F, 1.0F);
    if (memory_->learning == Learning::classic) {
        update_classic(pool, std::span(drawn).first(size), fitness);
    } else {
        update_from_evidence(pool, std::span(drawn).first(size), fitness, effort());
    }
    ++pool.memory.updates;
}

void Learner::record_result(bool opponents_won) {
    if (!memory_->target) return;
    const float step = kEffortStep * (*memory_->target - (opponents_won ? 1.0F : 0.0F));
    // Sharpening the classic method's weights would only lock in its early mistakes.
    const float most = memory_->learning == Learning::classic ? 1 : kMaxEffort;
    memory_->effort = std::clamp(memory_->effort + step, -kMaxEffort, most);
}

void Learner::set_learning(Learning learning) {
    memory_->learning = learning;
    memory_->game_set_learning = true;
}

void Learner::set_target_win_rate(std::optional<float> target) {
    memory_->game_set_target = true;
    memory_->target.reset();
    if (target && !std::isnan(*target)) memory_->target = std::clamp(*target, 0.0F, 1.0F);
}

float Learner::effort() const {
    return memory_->target ? memory_->effort : 1;
}

std::span<const std::uint32_t> Learner::weights() const {
    return {memory_->weights.begin(), memory_->weights.size()};
}

}  // namespace ovenbird::rules
