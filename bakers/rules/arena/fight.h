// One fight in the arena: who stands where, what each sees, and what their actions do.
#pragma once

#include "bakers/rules/arena/stage.h"
#include "bakers/rules/game.h"

namespace ovenbird::rules::arena {

struct Point {
    float x = 0;
    float y = 0;
};

struct Character {
    std::uint32_t creature = 0;
    bool opponent = false;  ///< The party that it belongs to.
    bool side = false;      ///< The party that it fights for, which a charm turns.
    Point position;
    float health = 0;
    float full_health = 0;
    std::uint32_t died_at = 0;  ///< In turns.

    std::uint32_t statuses = 0;  ///< A bit for each.
    std::array<std::uint16_t, source::kMaxStatuses> turns_left{};
    std::uint32_t images = 0;
    // The creature's figures under its statuses.
    bool disabled = false;
    bool free = false;
    float accuracy = 0;
    float defence = 0;
    float resistance = 0;
    float spell_failure = 0;
    float damage_factor = 1;
    float speed = 0;
    float fire_factor = 1;
    float wound = 0;

    Script script;
    bool learns = false;
    /// A rule that casts or drinks brings one spell or potion, while there is room. Both go by its position.
    std::uint64_t charged = 0;
    std::array<std::uint8_t, kMaxScriptSize> powers{};
    std::uint32_t spells_left = 0;

    bool alive() const { return health > 0; }
    float share() const { return health / full_health; }
};

/// Reused from one fight to the next, so that fighting allocates nothing.
class Fight {
public:
    /// `fixed_scripts` has one for each rulebase of the stage.
    Fight(const Stage& stage, std::vector<Script> fixed_scripts);

    /// Clears the field. Add all opponents first, and then as many of the other party.
    void begin(std::uint64_t seed);
    void add_opponent(const source::ArenaMember& member, const Script& script);
    void add_enemy(const source::ArenaMember& member, std::size_t fixed_script);
    /// Fights to the end, and fills in the encounter's results. Steps of a replay get no sentence for the
    /// opponents' rules, but their ids from `asset`.
    void run(Encounter& encounter, const Asset& asset);

private:
    static constexpr std::size_t kMaxCharacters = 4 * source::kMaxPartySize;

    /// What the last action did, for a replay.
    struct Deed {
        const Character* target = nullptr;
        const char* effect = "";
        float radius = 0;
    };

    Character& add(std::uint32_t creature, bool opponent, Point position, const Script& script);
    void equip(Character& character);
    void restate(Character& character) const;
    void take_turn(Character& actor, Encounter& encounter, const Asset& asset);
    void end_turn(Character& actor);
    void observe(const Character& actor);
    Character* find_target(Character& actor, float target);

    bool attempt(Character& actor, const Option& option);
    bool attack(Character& actor, Character& target, bool ranged);
    bool move(Character& actor, Point goal, float distance);
    bool is_useful(const Character& actor, const source::ArenaPower& power, const Character& target) const;
    void release(Character& actor, const source::ArenaPower& power, Character& target);
    void affect(const source::ArenaPower& power, Character& target);
    void hurt(Character& target, float amount);
    bool chance(float probability) { return random_.uniform() < probability; }

    void score(Encounter& encounter) const;
    Replay::Step describe(const Character& actor, const std::optional<Option>& chosen,
                          const Asset& asset) const;

    const Stage& stage_;
    const source::Arena& content_;
    std::vector<Script> fixed_scripts_;
    std::array<std::vector<std::uint8_t>, source::kSpellKindNames.size()> spells_of_kind_;
    std::vector<Character> characters_;  ///< Never moves: it has room for kMaxCharacters.
    std::vector<float> facts_;
    Random random_{0};
    std::array<std::uint32_t, 2> standing_{};  ///< Living members, by `opponent`.
    std::uint32_t round_ = 0;
    std::uint32_t turn_ = 0;
    Deed deed_;
};

}  // namespace ovenbird::rules::arena
