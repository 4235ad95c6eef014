// Nets for the verifier's tests and its benchmark.
#pragma once

#include <ovenbird/random.h>

#include <filesystem>
#include <map>

#include "bakers/quest/verify/verify.h"

namespace ovenbird::test {

/// From lines such as "start=1 gold=3" and "buy: start gold*2 ?map !cursed -> sword". A `?` marks a read arc
/// and a `!` an inhibitor arc. Lines end with a semicolon.
petri::Net net_of(std::string_view text);
petri::Goal token_in(const petri::Net& net, std::string_view place);

/// A mix of state machines, items and counters, with every kind of arc. Some are unbounded.
petri::Net random_net(Random& random);
petri::Goal random_goal(const petri::Net& net, Random& random);

/// Seven tiny quests that pay and cost capped gold, perhaps with an income. Its goal is a token in "won".
petri::Net random_economy(Random& random);

struct CampaignShape {
    std::uint32_t regions = 3;  ///< Each has one quest of the main line and nine beside it.
    bool gold = false;          ///< Side quests pay and cost gold, and the finale costs 5.
    bool gold_cap = true;
    bool income = false;  ///< Gold can always be earned.
    bool failable = true;
};

/// Its goal is a token in "finale.done".
petri::Net campaign_net(const CampaignShape& shape, Random& random);

/// The same net in another order and under meaningless ids. Each name holds the old id.
petri::Net shuffled(const petri::Net& net, Random& random);
petri::Goal token_in_named(const petri::Net& net, std::string_view name);

/// Nothing when a step is not enabled.
std::optional<petri::Marking> replay(const petri::Net& net, std::span<const petri::TransitionIndex> steps,
                                     petri::Marking from);
std::vector<std::string> ids_of(const petri::Net& net, std::span<const petri::TransitionIndex> transitions);

/// The next two throw when the file cannot be read.
petri::Net read_net(const std::filesystem::path& file);
using Answers = std::map<std::string, std::string>;
/// The rows of a CSV file, by column name.
std::vector<Answers> read_answers(const std::filesystem::path& file);

/// As the published tables write them: a number or "inf", and "yes" or "no".
std::string as_published(const verify::Count& count);
std::string as_published(verify::Verdict verdict);

}  // namespace ovenbird::test
