// The guards. A behaviour chooses between patrolling, fighting, hiding and searching; within a fight a script
// of rules chooses each move, and the rules' weights learn from how the fight went.
#pragma once

#include <ovenbird/senses.h>

#include "samples/game/yard.h"

namespace orchard {

inline constexpr int kGuardHealth = 4;
inline constexpr senses::Sight kGuardSight{.range = 9, .angle = 110, .all_round = 2};

/// The behaviour's actions.
enum class Duty : std::uint8_t { patrol, fight, run_for_cover, crouch, search, recover };

struct Guard {
    std::uint32_t route = 0;  ///< Also its index as an agent of the behaviour, and as an owner of claims.
    crowd::AgentId body;
    Duty duty = Duty::patrol;
    float duty_seconds = 0;
    int health = kGuardHealth;
    bool just_hit = false;
    float unseen_seconds = 1e6F;
    Vec3 last_seen;
    std::uint32_t cover = nav::kNone;
    /// These last from first sight until it is back on its round or knocked out.
    std::optional<rules::Script> script;
    rules::RuleIndex rule = rules::RuleIndex::none;
    float next_move = 0;
    int hits_dealt = 0;
};

class Guards {
public:
    Guards(const Assets& assets, Yard& yard);

    void update();
    /// Settles an apple that has reached a guard, or the player. False if it flies on.
    bool catch_apple(const Apple& apple);
    /// When the player is chased off.
    void stand_down();

    const std::vector<Guard>& all() const { return guards_; }
    const rules::Learner& learner() const { return learner_; }
    int fights() const { return fights_; }

private:
    behaviour::Outcome act(const behaviour::Call& call);
    bool begin(Guard& guard);
    bool is_done(Guard& guard);
    void fight(Guard& guard);
    void learn(Guard& guard);

    const Assets& assets_;
    Yard& yard_;
    behaviour::Population minds_;
    rules::Learner learner_;
    senses::Senses senses_;
    nav::Query query_;
    nav::Claims claims_;
    std::vector<Guard> guards_;
    int fights_ = 0;
};

}  // namespace orchard
