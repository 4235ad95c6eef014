#include "bakers/rules/arena/arena_game.h"

#include <algorithm>

#include "bakers/rules/arena/fight.h"

namespace ovenbird::rules::arena {
namespace {

std::vector<Script> fixed_scripts(const Asset& asset) {
    Result<Learner> learner = Learner::create(asset);
    if (!learner) throw std::bad_alloc();
    Random unused(0);
    std::vector<Script> scripts;
    for (std::uint32_t index = 0; index < asset.rulebase_count(); ++index)
        scripts.push_back(learner->draw(RulebaseIndex{index}, unused));
    return scripts;
}

class ArenaGame final : public Game {
public:
    ArenaGame(const Stage& stage, const Asset& asset)
        : stage_(stage), asset_(asset), fight_(stage, fixed_scripts(stage.compiled->asset)) {
        for (const source::ArenaMember& member : stage.content.party) {
            const auto creature = std::ranges::find(stage.party_creatures, member.creature);
            seats_.push_back({member, asset.find_rulebase(stage.content.creatures[member.creature].id),
                              static_cast<std::size_t>(creature - stage.party_creatures.begin())});
        }
    }

    bool play(Learner& learner, Encounter& encounter, Diagnostics& /*diagnostics*/) override {
        Random random(encounter.seed);
        fight_.begin(random.next());
        for (const Seat& seat : seats_) fight_.add_opponent(seat.member, learner.draw(seat.rulebase, random));

        if (encounter.number == 0) defeats_ = 0;
        const source::ArenaTactic& tactic = stage_.content.tactics[encounter.tactic];
        const auto any_part = [&] {
            return tactic.parts[random.below(static_cast<std::uint32_t>(tactic.parts.size()))];
        };
        std::uint32_t basic = encounter.tactic;
        if (tactic.mix == source::Mix::party) basic = any_part();
        if (tactic.mix == source::Mix::consecutive) basic = tactic.parts[defeats_ % tactic.parts.size()];
        for (const Seat& seat : seats_) {
            if (tactic.mix == source::Mix::character) basic = any_part();
            fight_.add_enemy(seat.member, stage_.script_of(basic, seat.party_creature));
        }

        if (encounter.traces != nullptr) encounter.traces->assign(seats_.size(), {});
        fight_.run(encounter, asset_);
        if (encounter.enemy_fitness == 0) ++defeats_;
        return true;
    }

private:
    struct Seat {
        source::ArenaMember member;
        RulebaseIndex rulebase;
        std::size_t party_creature;
    };

    const Stage& stage_;
    const Asset& asset_;
    Fight fight_;
    std::vector<Seat> seats_;
    std::uint32_t defeats_ = 0;  ///< Of the player's party in this run.
};

}  // namespace

std::unique_ptr<Game> make_game(const Stage& stage, const Asset& asset) {
    return std::make_unique<ArenaGame>(stage, asset);
}

}  // namespace ovenbird::rules::arena
