#include "formats/source/rules.h"

#include "bakers/rules/weight_table.h"
#include "formats/source/arena.h"
#include "tests/fuzz/fuzz.h"

namespace ovenbird::fuzz {
namespace {

constexpr const char* kAsset = "tests/runtime/rules/fixtures/guard.obrules";
constexpr const char* kSave = "tests/runtime/rules/fixtures/guard.save";
constexpr const char* kSource = "tests/runtime/rules/fixtures/guard.rules.json";

void fight(const rules::Asset& asset, rules::Learner& learner, Input& input) {
    std::vector<float> facts(asset.fact_count());
    learner.set_learning(static_cast<rules::Learning>(input.random.below(3)));
    if (input.random.below(2) == 0) learner.set_target_win_rate(input.number(0, 1));
    for (int encounter = 0; encounter < 8; ++encounter) {
        rules::Script script =
            learner.draw(rules::RulebaseIndex{input.index(asset.rulebase_count())}, input.random);
        for (float& fact : facts) fact = std::floor(input.number(0, 3));
        script.choose(facts, [&](const rules::Option& option) {
            touch(std::as_bytes(option.arguments));
            touch(asset.action(option.action).id);
            return input.random.below(2) == 0;
        });
        learner.update(script, input.number(0, 1));
        learner.record_result(input.random.below(2) == 0);
    }
    Bytes save(learner.save_size());
    require(learner.save(save) && learner.load(save), "a learner loads its own save");
}

std::optional<source::RulesFile> read_rules(std::string_view text, Diagnostics& diagnostics) {
    return source::read_rules_file(text, "a.rules.json", diagnostics);
}

}  // namespace

OVENBIRD_FUZZ(rules_asset, container, 10000, kAsset) {
    const Result<rules::Asset> asset = rules::Asset::open(input.bytes, allocator());
    if (!asset) return;
    for (std::uint32_t index = 0; index < 8; ++index) {
        const rules::VariableIndex variable{index};
        asset->find_variable(asset->variable(variable).id);
        asset->find_choice(variable, asset->choice(variable, input.index(2)));
        asset->find_rulebase(asset->rulebase(rules::RulebaseIndex{index}).id);
        asset->find_rule(asset->rule(rules::RuleIndex{index}).id);
    }
    Result<rules::Learner> learner = rules::Learner::create(*asset, allocator());
    if (!learner) return;
    fight(*asset, *learner, input);
    std::ignore = learner->load(stored(kSave));
    std::ignore = learner->reload(*asset);
    fight(*asset, *learner, input);
}

OVENBIRD_FUZZ(rules_save, container, 6000, kSave) {
    static const rules::Asset kRules = *rules::Asset::open(stored(kAsset));
    rules::Learner learner = *rules::Learner::create(kRules);
    if (learner.load(input.bytes)) fight(kRules, learner, input);
}

OVENBIRD_FUZZ(rules_source, text, 2000, kSource, "samples/duel/goblin.rules.json") {
    round_trip(input, read_rules, source::write_rules_file);
}

OVENBIRD_FUZZ(arena_source, text, 500, "samples/arena/arena.json") {
    explained(source::read_arena(input.text(), "arena.json", input.diagnostics).has_value(), input);
}

OVENBIRD_FUZZ(weight_table, text, 3000, "tests/fuzz/seeds/weights.csv") {
    static const source::RulesFile kRules = read_rules(as_text(stored(kSource)), input.diagnostics).value();
    source::RulesFile changed = kRules;
    if (explained(rules::read_weight_table(input.text(), "a.csv", changed, input.diagnostics).has_value(),
                  input))
        require(read_rules(source::write_rules_file(changed), input.diagnostics).has_value(),
                "the changed source opens");
}

}  // namespace ovenbird::fuzz
