// Small rule files for tests.
#pragma once

#include <fmt/format.h>

#include "bakers/rules/compile.h"
#include "tests/support/support.h"

namespace ovenbird::test {

/// One rulebase "base" whose rules "r0", "r1"... always hold. Each has an action of its own.
inline source::RulesFile plain_rules(const std::vector<std::int32_t>& weights, std::uint32_t script_size,
                                     rules::Learning learning = rules::Learning::classic) {
    source::RulesFile file{.learning = learning, .rulebases = {{"base", script_size}}};
    for (const std::int32_t weight : weights) {
        const std::string id = fmt::format("r{}", file.rulebases[0].rules.size());
        file.vocabulary.actions.push_back({id});
        file.rulebases[0].rules.push_back({.id = id, .weight = weight, .action = id});
    }
    return file;
}

inline rules::Compiled compiled(const source::RulesFile& file) {
    Diagnostics diagnostics;
    std::optional<rules::Compiled> result =
        rules::compile(file, file.vocabulary, "test.rules.json", diagnostics);
    if (!result) throw std::runtime_error(printed(diagnostics));
    return *std::move(result);
}

/// An asset with a learner.
struct Opponents {
    explicit Opponents(const source::RulesFile& file)
        : baked(compiled(file)), learner(*rules::Learner::create(baked.asset)) {}

    rules::Script draw() { return learner.draw(rules::RulebaseIndex{0}, random); }
    std::vector<std::uint32_t> weights() const {
        return {learner.weights().begin(), learner.weights().end()};
    }

    rules::Compiled baked;
    rules::Learner learner;
    Random random{1};
};

inline std::vector<std::uint32_t> rules_of(const rules::Script& script) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t position = 0; position < script.size(); ++position)
        indices.push_back(static_cast<std::uint32_t>(script.option(position).rule));
    return indices;
}

}  // namespace ovenbird::test
