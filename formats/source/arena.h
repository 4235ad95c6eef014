// The content of the combat simulation that rules are tuned against. Names are already resolved to indices.
#pragma once

#include "formats/source/rules.h"

namespace ovenbird::source {

inline constexpr std::uint32_t kArenaVersion = 1;
inline constexpr std::size_t kMaxStatuses = 32;
inline constexpr std::size_t kMaxPartySize = 8;
inline constexpr std::size_t kMaxArenaList = 256;

/// The least and the most, both included.
using Damage = std::array<float, 2>;

/// What lies on a character for some of its turns. Chances are added, and factors multiplied.
struct ArenaStatus {
    std::string id;
    std::uint32_t turns = 1;
    bool disables = false;
    bool charms = false;
    bool frees = false;  ///< Keeps off what disables.
    float accuracy = 0;
    float defence = 0;
    float resistance = 0;
    float spell_failure = 0;
    float damage_factor = 1;  ///< Of its weapons.
    float speed_factor = 1;
    float fire_factor = 1;     ///< Of the fire damage that it takes.
    float wound = 0;           ///< Health lost each turn.
    std::uint32_t images = 0;  ///< Each takes one hit of a weapon or an aimed damage spell.
};

enum class SpellKind : std::uint8_t { damage, area, blessing, curse, charm, disabling, summoning };
inline constexpr std::array<std::string_view, 7> kSpellKindNames{"damage", "area",      "blessing", "curse",
                                                                 "charm",  "disabling", "summoning"};

/// A spell, or a potion, which is a blessing on whoever drinks it.
struct ArenaPower {
    std::string id;
    SpellKind kind = SpellKind::blessing;
    float range = 0;
    float radius = 0;
    Damage damage{};
    bool fire = false;
    float healing = 0;
    bool resistible = false;  ///< Resisting halves the damage and keeps off the status.
    std::optional<std::uint32_t> status;
    std::optional<std::uint32_t> summons;  ///< A creature.
    std::uint32_t count = 1;               ///< Of those.
};

struct ArenaCreature {
    std::string id;
    float health = 1;
    float speed = 0;  ///< Metres a turn.
    float accuracy = 1;
    float defence = 0;
    float resistance = 0;
    Damage melee{};
    Damage ranged{};
    float range = 0;
    std::uint32_t spells = 0;
    std::uint32_t potions = 0;
    std::vector<ScriptRule> script;  ///< For when it is summoned.
};

/// The opponents start here, and the other party at the same place with x negated.
struct ArenaMember {
    std::uint32_t creature = 0;
    std::array<float, 2> position{};
};

enum class Mix : std::uint8_t { party, character, consecutive };
inline constexpr std::array<std::string_view, 3> kMixNames{"party", "character", "consecutive"};

/// A script for each creature of the party, or a mix of earlier tactics that have such scripts.
struct ArenaTactic {
    std::string id;
    std::vector<std::vector<ScriptRule>> scripts;  ///< By creature.
    std::optional<Mix> mix;
    std::vector<std::uint32_t> parts;
};

struct Arena {
    std::array<float, 2> size{40, 24};  ///< Around the origin.
    std::uint32_t rounds = 40;          ///< After these, both parties have lost.
    float reach = 1.5F;
    float melee_penalty = 0;  ///< Of spells and ranged attacks, with an enemy in reach.
    std::vector<ArenaStatus> statuses;
    std::vector<ArenaCreature> creatures;
    std::vector<ArenaPower> spells;
    std::vector<ArenaPower> potions;
    std::vector<ArenaMember> party;
    std::vector<ArenaTactic> tactics;
};

std::optional<Arena> read_arena(std::string_view text, const std::filesystem::path& file,
                                Diagnostics& diagnostics);

}  // namespace ovenbird::source
