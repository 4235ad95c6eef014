// What characters do. As in the paper, the arena accepts an action only when it is possible and useful.
#include <algorithm>

#include "bakers/rules/arena/fight.h"

namespace ovenbird::rules::arena {
namespace {

using source::ArenaPower;
using source::SpellKind;

float distance_squared(Point a, Point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

bool within(Point a, Point b, float distance) {
    return distance_squared(a, b) <= distance * distance;
}

/// A blessing reaches only the caster's side. Anything else catches friend and foe.
bool catches(const Character& actor, const ArenaPower& power, Point centre, const Character& other) {
    return other.alive() && within(other.position, centre, power.radius) &&
           (power.kind != SpellKind::blessing || other.side == actor.side);
}

}  // namespace

Character* Fight::find_target(Character& actor, float target) {
    const auto least = [&](bool enemy, const auto& cost) {
        constexpr float kUnfit = std::numeric_limits<float>::infinity();
        Character* best = nullptr;
        float best_cost = kUnfit;
        for (Character& other : characters_) {
            if (!other.alive() || (other.side != actor.side) != enemy) continue;
            const float own = std::optional<float>(cost(other)).value_or(kUnfit);
            best = own < best_cost ? &other : best;
            best_cost = std::min(own, best_cost);
        }
        return best;
    };
    const auto nearest = [&](bool enemy, const auto& fits) {
        return least(enemy, [&](const Character& other) {
            return fits(other) ? std::optional(distance_squared(actor.position, other.position))
                               : std::nullopt;
        });
    };
    const auto index = static_cast<std::size_t>(target);
    switch (index) {
        case kSelf:
            return &actor;
        case kNearest:
            return nearest(true, [](const Character&) { return true; });
        case kWeakest:
            return least(true, [](const Character& other) { return other.health; });
        case kStrongest:
            return least(true, [](const Character& other) { return -other.health; });
        case kAnyEnemy:
            return least(true, [&](const Character&) { return random_.uniform(); });
        case kHelpless:
            return nearest(true, [](const Character& other) { return other.disabled; });
        case kCrowd:
            // The enemy with the most of its friends around it, and the fewest of ours.
            return least(true, [&](const Character& centre) {
                constexpr float kNear = 25;
                float cost = 0;
                for (const Character& other : characters_) {
                    const float pull =
                        other.alive() ? 1 / (kNear + distance_squared(centre.position, other.position)) : 0;
                    cost += other.side == actor.side ? pull : -pull;
                }
                return cost;
            });
        case kWeakestAlly:
            return least(false, [](const Character& other) { return other.share(); });
        default:
            const std::uint32_t creature = stage_.party_creatures[(index - kFixedTargets) / 2];
            return nearest((index - kFixedTargets) % 2 == 0, [&](const Character& other) {
                return other.creature == creature && &other != &actor;
            });
    }
}

bool Fight::attempt(Character& actor, const Option& option) {
    const auto verb = static_cast<Verb>(option.action);
    if (verb == Verb::pass) return true;
    const std::uint64_t charge = std::uint64_t{1} << option.position;
    const bool uses_charge = verb != Verb::attack && verb != Verb::move;
    if (uses_charge && (actor.charged & charge) == 0) return false;
    Character* target = verb == Verb::drink ? &actor : find_target(actor, option.arguments[1]);
    if (target == nullptr) return false;
    if (verb == Verb::attack) return attack(actor, *target, option.arguments[0] != 0);
    if (verb == Verb::move) {
        const float gap = std::sqrt(distance_squared(actor.position, target->position)) - content_.reach;
        const bool away = option.arguments[0] != 0;
        return move(actor, target->position, away ? -actor.speed : std::clamp(gap, 0.0F, actor.speed));
    }

    const ArenaPower& power =
        (verb == Verb::drink ? content_.potions : content_.spells)[actor.powers[option.position]];
    if (!within(actor.position, target->position, power.range) || !is_useful(actor, power, *target))
        return false;
    actor.charged &= ~charge;
    deed_ = {target, "", power.radius};
    if (verb != Verb::drink) {
        --actor.spells_left;
        if (chance(actor.spell_failure + facts_[kInMelee] * content_.melee_penalty)) {
            deed_ = {target, "the spell fails"};
            return true;
        }
    }
    release(actor, power, *target);
    return true;
}

bool Fight::move(Character& actor, Point goal, float distance) {
    constexpr float kLeastStep = 0.25F;
    const Point from = actor.position;
    const float gap = std::sqrt(distance_squared(from, goal));
    if (gap == 0) return false;
    const float half_x = content_.size[0] / 2;
    const float half_y = content_.size[1] / 2;
    const Point to{std::clamp(from.x + (goal.x - from.x) * distance / gap, -half_x, half_x),
                   std::clamp(from.y + (goal.y - from.y) * distance / gap, -half_y, half_y)};
    if (within(from, to, kLeastStep * std::min(content_.reach, actor.speed))) return false;
    actor.position = to;
    return true;
}

bool Fight::attack(Character& actor, Character& target, bool ranged) {
    const source::ArenaCreature& creature = content_.creatures[actor.creature];
    const source::Damage& damage = ranged ? creature.ranged : creature.melee;
    if (target.side == actor.side || damage[1] == 0) return false;
    const float gap = std::sqrt(distance_squared(actor.position, target.position));
    if (ranged && gap > creature.range) return false;
    if (!ranged && gap > content_.reach) {
        // It closes to well within reach, and strikes in the same turn if it gets there.
        if (!move(actor, target.position, std::min(actor.speed, gap - 0.7F * content_.reach))) return false;
        deed_ = {&target, "closes in"};
        if (!within(actor.position, target.position, content_.reach)) return true;
    }
    const float penalty = ranged ? facts_[kInMelee] * content_.melee_penalty : 0;
    if (!target.disabled && !chance(actor.accuracy - target.defence - penalty)) {
        deed_ = {&target, "misses"};
    } else if (target.images > 0) {
        --target.images;
        deed_ = {&target, "hits an image"};
    } else {
        hurt(target, random_.uniform(damage[0], damage[1]) * actor.damage_factor);
        deed_ = {&target, target.alive() ? "hits" : "kills"};
    }
    return true;
}

bool Fight::is_useful(const Character& actor, const ArenaPower& power, const Character& target) const {
    if (power.summons) return characters_.size() + power.count <= kMaxCharacters;
    const bool blessing = power.kind == SpellKind::blessing;
    if (blessing != (target.side == actor.side)) return false;
    const auto changes = [&](const Character& other) {
        return power.damage[1] > 0 || (power.healing > 0 && other.health < other.full_health) ||
               (power.status && (other.statuses >> *power.status & 1) == 0);
    };
    if (power.radius == 0) return changes(target);
    int balance = 0;
    for (const Character& other : characters_) {
        if (catches(actor, power, target.position, other) && changes(other))
            balance += blessing || other.side != actor.side ? 1 : -1;
    }
    return balance > 0;
}

void Fight::release(Character& actor, const ArenaPower& power, Character& target) {
    if (power.summons) {
        for (std::uint32_t index = 0; index < power.count; ++index) {
            const Point place{target.position.x + random_.uniform(-1, 1) * content_.reach,
                              target.position.y + random_.uniform(-1, 1) * content_.reach};
            add(*power.summons, actor.side, place, fixed_scripts_[*power.summons]);
        }
    } else if (power.radius > 0) {
        for (Character& other : characters_) {
            if (catches(actor, power, target.position, other)) affect(power, other);
        }
        deed_.effect = "";
    } else if (power.kind == SpellKind::damage && target.images > 0) {
        --target.images;
        deed_.effect = "hits an image";
    } else {
        affect(power, target);
    }
}

void Fight::affect(const ArenaPower& power, Character& target) {
    const bool resisted = power.resistible && chance(target.resistance);
    if (resisted) deed_.effect = "is resisted";
    target.health = std::min(target.full_health, target.health + power.healing);
    if (power.damage[1] > 0) {
        hurt(target, random_.uniform(power.damage[0], power.damage[1]) * (resisted ? 0.5F : 1) *
                         (power.fire ? target.fire_factor : 1));
        if (!target.alive()) deed_.effect = "kills";
    }
    if (!power.status || resisted) return;
    const source::ArenaStatus& status = content_.statuses[*power.status];
    if (status.disables && target.free) {
        deed_.effect = "has no hold";
        return;
    }
    target.statuses |= 1U << *power.status;
    target.turns_left[*power.status] = static_cast<std::uint16_t>(status.turns);
    target.images = std::max(target.images, status.images);
    restate(target);
}

void Fight::hurt(Character& target, float amount) {
    if (!target.alive()) return;
    target.health = std::max(0.0F, target.health - amount);
    if (target.alive()) return;
    target.died_at = turn_;
    const bool summoned = static_cast<std::size_t>(&target - characters_.data()) >= 2 * content_.party.size();
    if (!summoned) --standing_[target.opponent ? 1 : 0];
}

}  // namespace ovenbird::rules::arena
