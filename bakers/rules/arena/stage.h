// An arena made ready to play: the words that it offers to rules, and its own scripts compiled.
#pragma once

#include <memory>

#include "bakers/rules/compile.h"
#include "formats/source/arena.h"

namespace ovenbird::rules::arena {

/// The first variables. A count of enemies follows for each creature of the party, and a flag for each
/// status.
enum Fact : std::uint8_t {
    kRound,
    kHealth,
    kInMelee,
    kEnemyDistance,
    kNearestEnemy,
    kWeakestEnemyHealth,
    kWeakestAllyHealth,
    kEnemies,
    kAllies,
    kHelplessEnemies,
    kSpellsLeft,
    kFixedFacts
};

enum class Verb : std::uint8_t { attack, cast, cast_any, drink, move, pass };

/// The first targets. The nearest enemy and the nearest ally follow for each creature of the party.
enum Target : std::uint8_t {
    kSelf,
    kNearest,
    kWeakest,
    kStrongest,
    kAnyEnemy,
    kHelpless,
    kCrowd,
    kWeakestAlly,
    kFixedTargets
};

struct Stage {
    source::Arena content;
    std::vector<std::uint32_t> party_creatures;  ///< Each once.
    source::Vocabulary vocabulary;
    /// Rulebases of default rules alone: one for each creature, then one for each tactic and party creature.
    source::RulesFile scripts;
    std::optional<Compiled> compiled;

    std::size_t script_of(std::size_t tactic, std::size_t party_creature) const {
        return content.creatures.size() + tactic * party_creatures.size() + party_creature;
    }
};

std::shared_ptr<const Stage> load_stage(const std::filesystem::path& file, FileProvider& files,
                                        Diagnostics& diagnostics);

}  // namespace ovenbird::rules::arena
