#include "bakers/rules/arena/stage.h"

#include <algorithm>

namespace ovenbird::rules::arena {
namespace {

using source::Variable;

Variable number(std::string id, std::string label, std::string unit = {}) {
    return {std::move(id), std::move(label), ValueType::number, std::move(unit)};
}

/// An arena with no spells or potions still has the actions, so that their order is fixed.
Variable choice(std::string id, std::vector<std::string> choices, std::string label = {}) {
    if (choices.empty()) choices.emplace_back("nothing");
    return {std::move(id), std::move(label), ValueType::choice, {}, std::move(choices)};
}

/// In the order of Fact, Verb and Target.
source::Vocabulary make_vocabulary(const Stage& stage) {
    const source::Arena& content = stage.content;
    source::Vocabulary words;
    words.variables = {number("round", "the round"),
                       number("health", "my health", "%"),
                       {"in-melee", "", ValueType::flag},
                       number("enemy-distance", "the nearest enemy's distance", "m"),
                       choice("nearest-enemy", source::ids_of(content.creatures), "the nearest enemy"),
                       number("weakest-enemy-health", "the weakest enemy's health", "%"),
                       number("weakest-ally-health", "the weakest ally's health", "%"),
                       number("enemies", "the enemy count"),
                       number("allies", "the ally count"),
                       number("helpless-enemies", "the helpless enemy count"),
                       number("spells-left", "my spell count")};
    std::vector<std::string> targets{"myself",       "nearest-enemy",  "weakest-enemy", "strongest-enemy",
                                     "random-enemy", "helpless-enemy", "enemy-crowd",   "weakest-ally"};
    for (const std::uint32_t creature : stage.party_creatures) {
        const std::string& id = content.creatures[creature].id;
        words.variables.push_back(
            number("enemy-" + id + "s", "the enemy " + source::as_words(id) + " count"));
        targets.push_back("enemy-" + id);
        targets.push_back("allied-" + id);
    }
    for (const source::ArenaStatus& status : content.statuses)
        words.variables.push_back({"is-" + status.id, source::as_words(status.id), ValueType::flag});

    const Variable target = choice("target", targets);
    const Variable kind = choice("kind", {source::kSpellKindNames.begin(), source::kSpellKindNames.end()});
    words.actions = {
        {"attack", "attack {target} with a {weapon} weapon", {choice("weapon", {"melee", "ranged"}), target}},
        {"cast", "cast {spell} at {target}", {choice("spell", source::ids_of(content.spells)), target}},
        {"cast-any", "cast any {kind} spell at {target}", {kind, target}},
        {"drink", "drink a {potion} potion", {choice("potion", source::ids_of(content.potions))}},
        {"move", "move {direction} {target}", {choice("direction", {"towards", "away-from"}), target}},
        {"pass"}};
    return words;
}

}  // namespace

std::shared_ptr<const Stage> load_stage(const std::filesystem::path& file, FileProvider& files,
                                        Diagnostics& diagnostics) {
    const std::optional<Bytes> bytes = files.read(file, diagnostics);
    if (!bytes) return nullptr;
    std::optional<source::Arena> content = source::read_arena(as_text(*bytes), file, diagnostics);
    if (!content) return nullptr;
    const auto stage = std::make_shared<Stage>(Stage{*std::move(content)});
    for (const source::ArenaMember& member : stage->content.party) {
        if (std::ranges::count(stage->party_creatures, member.creature) == 0)
            stage->party_creatures.push_back(member.creature);
    }
    stage->vocabulary = make_vocabulary(*stage);
    std::vector<source::Rulebase>& rulebases = stage->scripts.rulebases;
    for (const source::ArenaCreature& creature : stage->content.creatures)
        rulebases.push_back({.id = creature.id, .defaults = creature.script});
    for (const source::ArenaTactic& tactic : stage->content.tactics) {
        for (const std::uint32_t creature : stage->party_creatures) {
            rulebases.push_back({.id = tactic.id});
            if (!tactic.mix) rulebases.back().defaults = tactic.scripts[creature];
        }
    }
    stage->compiled = compile(stage->scripts, stage->vocabulary, file, diagnostics);
    return stage->compiled ? stage : nullptr;
}

}  // namespace ovenbird::rules::arena
