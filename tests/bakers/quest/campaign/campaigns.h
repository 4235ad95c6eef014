// Small campaigns for tests, and a game that plays one.
#pragma once

#include <fmt/format.h>
#include <ovenbird/random.h>

#include <algorithm>
#include <set>

#include "bakers/quest/asset.h"
#include "bakers/quest/review.h"
#include "tests/support/support.h"

namespace ovenbird::test {

/// `members` are those of the top object, without "version". Single quotes stand for double ones.
std::string quest_text(std::string members);
quest::Sources sources_of(const std::string& members);
/// Throws when it does not compile.
quest::Campaign campaign_of(const quest::Sources& sources, const quest::LevelMaps& maps = {});
quest::Campaign campaign_of(const std::string& members, const quest::LevelMaps& maps = {});

std::filesystem::path quest_sample(const std::string& name);

/// Uses every kind of condition, step and goal.
source::QuestFile random_story(Random& random);

struct Reviewed {
    explicit Reviewed(quest::Campaign compiled, const verify::Limits& limits = {});

    /// A member of the bake's report, as JSON with single quotes.
    std::string figure(std::string_view key) const;

    quest::Campaign campaign;
    quest::Review review;
    Diagnostics diagnostics;
};

struct Game {
    explicit Game(const quest::Campaign& campaign) : Game(quest::write_asset(campaign)) {}
    explicit Game(Bytes baked);

    /// Fails the test when an event does not fire.
    void play(std::initializer_list<std::string_view> events);
    std::set<std::string> enabled() const;
    quest::Standing standing(std::string_view id) const { return state.standing(asset.find_element(id)); }
    std::uint32_t count(std::string_view id) const { return state.count(asset.find_element(id)); }
    petri::Marking marking() const;
    Bytes save() const;

    Bytes bytes;
    quest::Asset asset;
    quest::State state;
};

}  // namespace ovenbird::test
