// The order of play, what characters see, and the score. actions.cpp has what they do.
#include "bakers/rules/arena/fight.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace ovenbird::rules::arena {

Fight::Fight(const Stage& stage, std::vector<Script> fixed_scripts)
    : stage_(stage),
      content_(stage.content),
      fixed_scripts_(std::move(fixed_scripts)),
      facts_(stage.vocabulary.variables.size()) {
    characters_.reserve(kMaxCharacters);
    for (std::size_t spell = 0; spell < content_.spells.size(); ++spell) {
        spells_of_kind_[static_cast<std::size_t>(content_.spells[spell].kind)].push_back(
            static_cast<std::uint8_t>(spell));
    }
}

void Fight::begin(std::uint64_t seed) {
    characters_.clear();
    random_ = Random(seed);
    standing_.fill(static_cast<std::uint32_t>(content_.party.size()));
    round_ = 0;
    turn_ = 0;
}

void Fight::add_opponent(const source::ArenaMember& member, const Script& script) {
    add(member.creature, true, {member.position[0], member.position[1]}, script).learns = true;
}

void Fight::add_enemy(const source::ArenaMember& member, std::size_t fixed_script) {
    add(member.creature, false, {-member.position[0], member.position[1]}, fixed_scripts_[fixed_script]);
}

Character& Fight::add(std::uint32_t creature, bool opponent, Point position, const Script& script) {
    Character& character = characters_.emplace_back();
    character.creature = creature;
    character.opponent = opponent;
    character.position = position;
    character.health = character.full_health = content_.creatures[creature].health;
    character.script = script;
    restate(character);
    equip(character);
    return character;
}

void Fight::equip(Character& character) {
    const source::ArenaCreature& creature = content_.creatures[character.creature];
    std::uint32_t potions = 0;
    for (std::uint32_t position = 0; position < character.script.size(); ++position) {
        const Option option = character.script.option(position);
        const auto verb = static_cast<Verb>(option.action);
        if (verb != Verb::cast && verb != Verb::cast_any && verb != Verb::drink) continue;
        auto power = static_cast<std::uint8_t>(option.arguments[0]);
        if (verb == Verb::drink) {
            if (content_.potions.empty() || potions == creature.potions) continue;
            ++potions;
        } else {
            if (content_.spells.empty() || character.spells_left == creature.spells) continue;
            if (verb == Verb::cast_any) {
                const std::vector<std::uint8_t>& spells = spells_of_kind_[power];
                if (spells.empty()) continue;
                power = spells[random_.below(static_cast<std::uint32_t>(spells.size()))];
            }
            ++character.spells_left;
        }
        character.powers[position] = power;
        character.charged |= std::uint64_t{1} << position;
    }
}

void Fight::restate(Character& character) const {
    const source::ArenaCreature& creature = content_.creatures[character.creature];
    character.side = character.opponent;
    character.disabled = character.free = false;
    character.accuracy = creature.accuracy;
    character.defence = creature.defence;
    character.resistance = creature.resistance;
    character.speed = creature.speed;
    character.spell_failure = character.wound = 0;
    character.damage_factor = character.fire_factor = 1;
    bool has_images = false;
    for (std::uint32_t bits = character.statuses; bits != 0; bits &= bits - 1) {
        const source::ArenaStatus& status =
            content_.statuses[static_cast<std::size_t>(std::countr_zero(bits))];
        if (status.charms) character.side = !character.opponent;
        character.disabled |= status.disables;
        character.free |= status.frees;
        character.accuracy += status.accuracy;
        character.defence += status.defence;
        character.resistance += status.resistance;
        character.spell_failure += status.spell_failure;
        character.wound += status.wound;
        character.speed *= status.speed_factor;
        character.damage_factor *= status.damage_factor;
        character.fire_factor *= status.fire_factor;
        has_images |= status.images > 0;
    }
    character.disabled &= !character.free;
    if (!has_images) character.images = 0;
}

void Fight::run(Encounter& encounter, const Asset& asset) {
    const auto over = [&] { return standing_[0] == 0 || standing_[1] == 0; };
    std::array<std::uint8_t, kMaxCharacters> order{};
    for (round_ = 1; round_ <= content_.rounds && !over(); ++round_) {
        // Whoever is summoned during a round waits for the next.
        const auto count = static_cast<std::uint32_t>(characters_.size());
        for (std::uint32_t index = 0; index < count; ++index) {
            const std::uint32_t other = random_.below(index + 1);
            order[index] = order[other];
            order[other] = static_cast<std::uint8_t>(index);
        }
        for (std::uint32_t index = 0; index < count && !over(); ++index) {
            Character& actor = characters_[order[index]];
            if (actor.alive()) take_turn(actor, encounter, asset);
        }
    }
    score(encounter);
}

void Fight::take_turn(Character& actor, Encounter& encounter, const Asset& asset) {
    ++turn_;
    deed_ = {};
    std::optional<Option> chosen;
    if (!actor.disabled) {
        observe(actor);
        chosen = actor.script.choose(facts_, [&](const Option& option) { return attempt(actor, option); });
        if (actor.learns && encounter.traces != nullptr) {
            (*encounter.traces)[static_cast<std::size_t>(&actor - characters_.data())].add_turn(
                actor.script, facts_, chosen);
        }
    }
    if (actor.wound > 0) hurt(actor, actor.wound);
    if (encounter.replay != nullptr) encounter.replay->steps.push_back(describe(actor, chosen, asset));
    end_turn(actor);
}

void Fight::end_turn(Character& actor) {
    const std::uint32_t before = actor.statuses;
    for (std::uint32_t bits = before; bits != 0; bits &= bits - 1) {
        const auto status = static_cast<std::size_t>(std::countr_zero(bits));
        if (--actor.turns_left[status] == 0) actor.statuses &= ~(1U << status);
    }
    if (actor.statuses != before) restate(actor);
}

void Fight::observe(const Character& actor) {
    constexpr float kFar = 1e12F;
    float nearest = kFar;
    std::uint32_t nearest_creature = 0;
    std::array<float, 2> weakest{1, 1};  // Of allies, and then of enemies.
    std::ranges::fill(facts_, 0.0F);
    for (const Character& other : characters_) {
        if (!other.alive()) continue;
        const bool enemy = other.side != actor.side;
        weakest[enemy ? 1 : 0] = std::min(weakest[enemy ? 1 : 0], other.share());
        facts_[enemy ? kEnemies : kAllies] += 1;
        if (!enemy) continue;
        facts_[kHelplessEnemies] += other.disabled ? 1 : 0;
        for (std::size_t index = 0; index < stage_.party_creatures.size(); ++index)
            facts_[kFixedFacts + index] += stage_.party_creatures[index] == other.creature ? 1 : 0;
        const float x = other.position.x - actor.position.x;
        const float y = other.position.y - actor.position.y;
        nearest_creature = x * x + y * y < nearest ? other.creature : nearest_creature;
        nearest = std::min(nearest, x * x + y * y);
    }
    facts_[kRound] = static_cast<float>(round_);
    facts_[kHealth] = 100 * actor.share();
    facts_[kEnemyDistance] = std::sqrt(nearest);
    facts_[kInMelee] = facts_[kEnemyDistance] <= content_.reach ? 1 : 0;
    facts_[kNearestEnemy] = static_cast<float>(nearest_creature);
    facts_[kWeakestAllyHealth] = 100 * weakest[0];
    facts_[kWeakestEnemyHealth] = 100 * weakest[1];
    facts_[kSpellsLeft] = static_cast<float>(actor.spells_left);
    const std::size_t first_status = kFixedFacts + stage_.party_creatures.size();
    for (std::uint32_t bits = actor.statuses; bits != 0; bits &= bits - 1)
        facts_[first_status + static_cast<std::size_t>(std::countr_zero(bits))] = 1;
}

/// The paper's fitness, whose 0.05 for each of four members is here 0.2 over the whole party.
void Fight::score(Encounter& encounter) const {
    const std::size_t size = content_.party.size();
    const std::span all(characters_);
    const auto mean = [&](bool opponents, const auto& value) {
        float sum = 0;
        for (const Character& member : all.subspan(opponents ? 0 : size, size)) sum += value(member);
        return sum / static_cast<float>(size);
    };
    const auto vigour = [](const Character& member) {
        return member.alive() ? 0.5F + 0.5F * member.share() : 0;
    };
    const auto share = [](const Character& member) { return member.share(); };
    encounter.won = standing_[1] > 0 && standing_[0] == 0;
    encounter.fitness = encounter.won ? 0.5F + 0.5F * mean(true, share) : 0;
    encounter.enemy_fitness = standing_[0] > 0 && standing_[1] == 0 ? 0.5F + 0.5F * mean(false, share) : 0;
    const float common =
        0.3F * encounter.fitness + 0.2F * mean(true, vigour) + 0.2F * (1 - mean(false, vigour));
    encounter.opponents.clear();
    for (const Character& member : all.first(size)) {
        const float own = member.alive() ? 0.2F + 0.1F * member.share()
                                         : static_cast<float>(std::min(member.died_at, 100U)) / 1000;
        encounter.opponents.push_back({member.script, std::min(common + own, 1.0F)});
    }
}

Replay::Step Fight::describe(const Character& actor, const std::optional<Option>& chosen,
                             const Asset& asset) const {
    Replay::Step step{.effect = actor.disabled && !chosen ? "cannot act" : deed_.effect,
                      .radius = deed_.radius};
    std::vector<std::uint32_t> seen(2 * content_.creatures.size());
    for (const Character& character : characters_) {
        Replay::Unit& unit = step.units.emplace_back();
        unit = {fmt::format("{}{} {}", character.opponent ? "" : "player's ",
                            source::as_words(content_.creatures[character.creature].id),
                            ++seen[2 * character.creature + (character.opponent ? 1 : 0)]),
                character.opponent, character.position.x, character.position.y, character.share()};
        for (std::size_t status = 0; status < content_.statuses.size(); ++status) {
            if (character.alive() && (character.statuses >> status & 1) != 0)
                unit.state +=
                    (unit.state.empty() ? "" : ", ") + source::as_words(content_.statuses[status].id);
        }
        if (&character == &actor) step.actor = unit.name;
        if (&character == deed_.target) step.target = unit.name;
    }
    if (chosen && actor.learns) {
        step.rule = asset.rule(chosen->rule).id;
    } else if (chosen) {
        const auto& rulebase = stage_.scripts.rulebases[static_cast<std::size_t>(actor.script.rulebase())];
        step.sentence = source::to_sentence(rulebase.defaults[chosen->position], stage_.vocabulary);
    }
    return step;
}

}  // namespace ovenbird::rules::arena
