// What rules are tuned against: the arena, or a studio's own game.
#pragma once

#include <ovenbird/rules.h>

#include <vector>

#include "formats/common/diagnostic.h"

namespace ovenbird::rules {

/// One fight, turn by turn.
struct Replay {
    struct Unit {
        std::string name;
        bool opponent = false;  ///< On the side that learns.
        float x = 0;
        float y = 0;
        float health = 1;  ///< The share left.
        std::string state;

        bool operator==(const Unit&) const = default;
    };

    struct Step {
        std::string actor;     ///< A unit's name, as is `target`.
        std::string target;    ///< May be empty.
        std::string rule;      ///< The id of the rule that fired, if it is one of the source's.
        std::string sentence;  ///< Of whichever rule fired.
        std::string effect;
        float radius = 0;         ///< Of an effect around the target.
        std::vector<Unit> units;  ///< Afterwards. Empty when the game gives no map.

        bool operator==(const Step&) const = default;
    };

    std::vector<Step> steps;
    bool won = false;

    bool operator==(const Replay&) const = default;
};

/// What became of a script's rules over an encounter. Each mask has a bit for each position.
struct ScriptTrace {
    std::uint64_t held = 0;     ///< The condition held on some turn.
    std::uint64_t offered = 0;  ///< No earlier rule took that turn.
    /// For each rule, those that took a turn on which its condition held.
    std::array<std::uint64_t, kMaxScriptSize> overtaken_by{};

    void add_turn(const Script& script, std::span<const float> facts, const std::optional<Option>& chosen) {
        for (auto at = script.next(facts, 0); at < script.size(); at = script.next(facts, at + 1)) {
            held |= std::uint64_t{1} << at;
            if (chosen && chosen->position < at) {
                overtaken_by[at] |= std::uint64_t{1} << chosen->position;
            } else {
                offered |= std::uint64_t{1} << at;
            }
        }
    }
};

struct Opponent {
    Script script;
    float fitness = 0;
};

struct Encounter {
    // What the game is given.
    std::uint32_t tactic = 0;
    std::uint32_t number = 0;  ///< Within its run. At 0 the game forgets the run before.
    std::uint64_t seed = 0;
    std::vector<ScriptTrace>* traces = nullptr;  ///< When set, gets one for each opponent.
    Replay* replay = nullptr;

    // What it fills in.
    std::vector<Opponent> opponents;
    bool won = false;   ///< By the opponents.
    float fitness = 0;  ///< Of their party.
    float enemy_fitness = 0;
};

/// For one thread at a time.
class Game {
public:
    virtual ~Game() = default;

    /// Draws the opponents' scripts from the learner, and plays them out. False after an error.
    virtual bool play(Learner& learner, Encounter& encounter, Diagnostics& diagnostics) = 0;
};

}  // namespace ovenbird::rules
