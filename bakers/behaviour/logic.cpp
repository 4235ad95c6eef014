#include "bakers/behaviour/logic.h"

#include <algorithm>
#include <cmath>

#include "bakers/behaviour/compiler.h"

namespace ovenbird::behaviour {

using baked::Test;

Logic::Logic(const Tables& tables, const std::set<std::uint32_t>& written_by_actions)
    : tables_(tables), keys_(tables.settings.key_count) {
    for (std::uint32_t key = 0; key < keys_.size(); ++key) {
        keys_[key].outside = tables.keys[key].input != 0 || written_by_actions.contains(key);
        keys_[key].values = {tables.keys[key].initial};
    }
    for (const format::Motive& motive : tables.motives) keys_[motive.key].outside = true;
    for (const format::Reach& reach : tables.reaches) keys_[reach.key].outside = true;
    std::vector<std::uint32_t> steps;
    for (std::uint32_t index = 0; index < tables.nodes.size(); ++index) {
        const format::Node& node = tables.nodes[index];
        const NodeType type = type_of(node);
        if (type == NodeType::motor) keys_[node.number].outside = true;
        if (type != NodeType::set && type != NodeType::rule && type != NodeType::step) continue;
        for (const format::Change& change : part(tables.changes, node.items))
            keys_[change.key].writers.push_back(index);
        if (type == NodeType::step) {
            steps.push_back(index);
        } else {
            allow(index);
        }
    }
    // A step's effects count only once its conditions can hold.
    while (std::erase_if(steps, [&](std::uint32_t step) {
               const bool usable = possible({{tables.nodes[step].condition, true}});
               if (usable) allow(step);
               return usable;
           }) > 0) {
    }
}

void Logic::allow(std::uint32_t node) {
    for (const format::Change& change : part(tables_.changes, tables_.nodes[node].items)) {
        keys_[change.key].any |= change.adds != 0 || change.operand.source != format::Operand::kConstant;
        keys_[change.key].values.insert(change.operand.constant);
    }
}

bool Logic::is_left_to(std::uint32_t key, std::uint32_t planner) const {
    if (!is_written(key)) return true;
    return !keys_[key].outside && key < tables_.settings.own_key_count &&
           std::ranges::all_of(
               keys_[key].writers,
               [&](std::uint32_t node) {
                   // Copies of a subtree share their ids, and equal text is stored once.
                   return type_of(tables_.nodes[node]) == NodeType::step &&
                          tables_.labels[tables_.labels[node].parent].id.offset ==
                              tables_.labels[planner].id.offset;
               });
}

bool Logic::possible(const Claims& claims, Values given) const {
    // A free number is stood for by each constant that it meets, and the floats on either side.
    Values values;
    for (const Claim& claim : claims) {
        for (const Test& test : tests_of(tables_.tests, claim.condition)) {
            const Key& key = keys_[test.left];
            const format::Key& declared = tables_.keys[test.left];
            std::vector<float>& candidates = values[test.left];
            const bool is_flag = declared.type == index_of(KeyType::flag);
            if (!key.any && !key.outside) {
                candidates.assign(key.values.begin(), key.values.end());
            } else if (is_flag || declared.type == index_of(KeyType::choice)) {
                while (candidates.size() < (is_flag ? 2 : declared.choices.count))
                    candidates.push_back(static_cast<float>(candidates.size()));
            } else {
                candidates.insert(candidates.end(), {std::nextafter(test.constant, -INFINITY), test.constant,
                                                     std::nextafter(test.constant, INFINITY)});
            }
        }
    }
    given.merge(values);
    int budget = 4000;
    return claims.empty() || search(claims, 0, claims[0].condition, given, budget);
}

bool Logic::search(const Claims& claims, std::size_t claim, baked::ConditionRef at, Values& values,
                   int& budget) const {
    if (--budget < 0) return true;
    if (at >= baked::kNever) {
        if ((at == baked::kAlways) != claims[claim].holds) return false;
        return claim + 1 == claims.size() ||
               search(claims, claim + 1, claims[claim + 1].condition, values, budget);
    }
    const Test& test = tables_.tests[at];
    const std::vector<float> before = values.at(test.left);
    for (const bool passes : {true, false}) {
        std::vector<float>& left = values.at(test.left);
        // Between two keys, either answer is taken to be possible.
        if (test.right == Test::kConstant) {
            std::erase_if(left, [&](float value) {
                const std::uint32_t standing = value < test.constant   ? Test::kLess
                                               : value > test.constant ? Test::kGreater
                                                                       : Test::kEqual;
                return ((standing & test.passes) != 0) != passes;
            });
        }
        if (!left.empty() && search(claims, claim, passes ? test.if_true : test.if_false, values, budget))
            return true;
        left = before;
    }
    return false;
}

}  // namespace ovenbird::behaviour
