// Saves and restores a learner. formats/baked/rules.h has the layout.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/src/core/asset_view.h"
#include "runtime/src/rules/apportion.h"
#include "runtime/src/rules/memory.h"

namespace ovenbird::rules {
namespace {

using format::SavedLearner;
using format::SavedRule;
using format::SavedRulebase;

constexpr std::size_t kPreamble = sizeof(baked::Header) + sizeof(SavedLearner);
/// Far beyond what learning gives, and small enough that no sum of such numbers overflows.
constexpr float kLargest = 1e6F;

std::uint64_t hash_of(std::string_view id) {
    std::uint64_t hash = 0xCBF29CE484222325ULL;
    for (const char letter : id) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3ULL;
    return hash;
}

const Key* find_key(const Buffer<Key>& keys, std::uint64_t hash) {
    const Key* found = std::ranges::lower_bound(keys, hash, {}, &Key::hash);
    return found != keys.end() && found->hash == hash ? found : nullptr;
}

constexpr std::uint64_t size_for(std::uint64_t rulebases, std::uint64_t rules) {
    return kPreamble + rulebases * sizeof(SavedRulebase) + rules * sizeof(SavedRule);
}

/// The parts of a save, which need not be aligned.
class SaveView {
public:
    explicit SaveView(std::span<const std::byte> bytes) : bytes_(bytes) {}

    SavedLearner learner() const { return at<SavedLearner>(sizeof(baked::Header)); }
    SavedRulebase rulebase(std::uint32_t index) const { return at<SavedRulebase>(size_for(index, 0)); }
    SavedRule rule(std::uint32_t index) const {
        return at<SavedRule>(size_for(learner().rulebase_count, index));
    }

    Status verify() const {
        const Result<baked::Header> header = read_header(bytes_);
        if (!header) return header.status();
        if (header->kind != format::kSaveKind) return Status::wrong_kind;
        if (header->version > format::kSaveVersion) return Status::newer_version;
        if (bytes_.size() < kPreamble || bytes_.size() < header->size) return Status::truncated;
        const SavedLearner top = learner();
        if (header->size != bytes_.size() || header->size != size_for(top.rulebase_count, top.rule_count))
            return Status::malformed;
        if (header->checksum != baked::checksum(bytes_)) return Status::bad_checksum;
        const auto within = [](float value, float low, float high) { return value >= low && value <= high; };
        bool valid = within(top.effort, -kMaxEffort, kMaxEffort);
        for (std::uint32_t index = 0; index < top.rulebase_count; ++index) {
            const SavedRulebase saved = rulebase(index);
            valid &= within(saved.baseline, -kLargest, kLargest) && within(saved.spread, 0, 1) &&
                     within(saved.success, 0, kMaxSuccess);
        }
        for (std::uint32_t index = 0; index < top.rule_count; ++index) {
            const SavedRule saved = rule(index);
            valid &= saved.weight <= kMaxWeight && within(saved.merit, -kLargest, kLargest) &&
                     within(saved.doubt, 0, 1);
        }
        return valid ? Status::ok : Status::malformed;
    }

private:
    template <class T>
    T at(std::uint64_t offset) const {
        T value{};
        std::memcpy(&value, bytes_.data() + offset, sizeof value);
        return value;
    }

    std::span<const std::byte> bytes_;
};

/// Gives the rules that the save lacked their evidence, and the free rules their total.
void settle(const Pool& pool) {
    std::uint32_t total = 0;
    for (std::size_t rule = 0; rule < pool.rules.size(); ++rule) {
        if (pool.evidence[rule].doubt < 0) pool.evidence[rule] = {};
        const bool locked = pool.rules[rule].locked != 0;
        if (locked) pool.weights[rule] = pool.rules[rule].weight;
        pool.shares[rule] = locked ? -1 : static_cast<float>(pool.weights[rule]);
        total += locked ? 0 : pool.weights[rule];
    }
    if (total != pool.memory.free_total)
        apportion(pool.shares, pool.memory.free_total, kMaxWeight, pool.weights);
}

}  // namespace

void index_keys(Memory& memory) {
    const Tables& tables = *memory.tables;
    Key* key = memory.rule_keys.begin();
    for (std::uint32_t index = 0; index < tables.rulebases.size(); ++index) {
        const format::Rulebase& rulebase = tables.rulebases[index];
        memory.rulebase_keys[index] = {hash_of(tables[rulebase.id]), index};
        for (std::uint32_t rule = rulebase.first_rule; rule < rulebase.first_rule + rulebase.rule_count;
             ++rule)
            *key++ = {hash_of(tables[tables.rules[rule].id]), rule};
    }
    std::ranges::sort(memory.rulebase_keys, {}, &Key::hash);
    std::ranges::sort(memory.rule_keys, {}, &Key::hash);
}

std::size_t Learner::save_size() const {
    return static_cast<std::size_t>(size_for(memory_->rulebase_keys.size(), memory_->rule_keys.size()));
}

bool Learner::save(std::span<std::byte> out) const {
    if (out.size() < save_size()) return false;
    std::byte* cursor = out.data();
    const auto put = [&](const auto& value) {
        std::memcpy(cursor, &value, sizeof value);
        cursor += sizeof value;
    };
    baked::Header header{baked::kMagic, format::kSaveKind, format::kSaveVersion, 0, save_size(), 0};
    put(header);
    put(SavedLearner{static_cast<std::uint32_t>(memory_->rulebase_keys.size()),
                     static_cast<std::uint32_t>(memory_->rule_keys.size()), memory_->effort, 0});
    for (const Key& key : memory_->rulebase_keys) {
        const RulebaseMemory& rulebase = memory_->rulebases[key.index];
        put(SavedRulebase{key.hash, rulebase.updates, rulebase.has_evidence ? 1U : 0U, rulebase.baseline,
                          rulebase.spread, rulebase.success, 0});
    }
    for (const Key& key : memory_->rule_keys) {
        const Evidence& evidence = memory_->evidence[key.index];
        put(SavedRule{key.hash, memory_->weights[key.index], evidence.merit, evidence.doubt, 0});
    }
    header.checksum = baked::checksum(out.first(save_size()));
    cursor = out.data();
    put(header);
    return true;
}

LoadReport Learner::load(std::span<const std::byte> save) {
    const SaveView view(save);
    LoadReport report{view.verify()};
    if (!report) return report;
    restart();
    const SavedLearner top = view.learner();
    memory_->effort = top.effort;
    for (std::uint32_t index = 0; index < top.rulebase_count; ++index) {
        const SavedRulebase saved = view.rulebase(index);
        const Key* key = find_key(memory_->rulebase_keys, saved.key);
        if (key == nullptr) continue;
        RulebaseMemory& rulebase = memory_->rulebases[key->index];
        rulebase.updates = saved.updates;
        rulebase.has_evidence = saved.has_evidence != 0;
        rulebase.baseline = saved.baseline;
        rulebase.spread = saved.spread;
        rulebase.success = saved.success;
    }
    // A negative doubt marks the rules that the save has not yet named.
    for (const Key& key : memory_->rule_keys) memory_->evidence[key.index].doubt = -1;
    for (std::uint32_t index = 0; index < top.rule_count; ++index) {
        const SavedRule saved = view.rule(index);
        const Key* key = find_key(memory_->rule_keys, saved.key);
        if (key == nullptr || memory_->evidence[key->index].doubt >= 0) continue;
        memory_->weights[key->index] = saved.weight;
        memory_->evidence[key->index] = {saved.merit, saved.doubt};
        ++report.restored;
    }
    report.added = static_cast<std::uint32_t>(memory_->rule_keys.size()) - report.restored;
    report.dropped = top.rule_count - report.restored;
    for (std::uint32_t index = 0; index < memory_->rulebases.size(); ++index) settle(memory_->pool(index));
    return report;
}

}  // namespace ovenbird::rules
