#include "bakers/quest/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bakers/quest/asset.h"

namespace ovenbird::quest {
namespace {

/// In the order of ElementKind.
constexpr std::array kCategories{"campaign", "level",   "quest", "step",  "goal",
                                 "item",     "counter", "gate",  "place", "transition"};

/// One way to fire, as in "gold -5 & key >= 1 & sword +1". It does not depend on how places are numbered.
std::string in_words(const petri::Net& net, std::span<const petri::Effect> effects) {
    std::vector<std::string> parts;
    for (const petri::Effect& effect : effects) {
        const std::string& place = net.places[effect.place].id;
        if (effect.at_least > std::max<std::int64_t>(0, -effect.change))
            parts.push_back(fmt::format("{} >= {}", place, effect.at_least));
        if (effect.at_most < petri::kMaxTokens)
            parts.push_back(fmt::format("{} <= {}", place, effect.at_most));
        if (effect.change != 0) parts.push_back(fmt::format("{} {:+}", place, effect.change));
    }
    std::ranges::sort(parts);
    return fmt::format("{}", fmt::join(parts, " & "));
}

}  // namespace

std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& asset) {
    const std::optional<Campaign> campaign = read_asset(asset);
    if (!campaign) return std::nullopt;
    std::vector<AssetElement> elements;
    for (const Campaign::Element& element : campaign->elements) {
        json::Object facts{
            {"title", element.title}, {"journal", element.journal}, {"navigation", element.navigation}};
        if (element.parent != kNoIndex) facts.push_back({"in", campaign->elements[element.parent].id});
        if (element.count != kNoIndex)
            facts.push_back({"at_start", campaign->net.places[element.count].initial});
        elements.push_back(
            {kCategories.at(static_cast<std::size_t>(element.kind)), element.id, std::move(facts)});
    }
    for (const Campaign::Translation& translation : campaign->translations) {
        const char* field = translation.field == source::QuestText::title ? "title" : "journal";
        elements[translation.element].facts.push_back(
            {fmt::format("{} ({})", field, campaign->languages[translation.language]), translation.text});
    }
    elements.erase(elements.begin());  // The campaign itself, which has no id.

    std::vector<std::set<std::string>> ways(campaign->events.size());
    const std::vector<std::vector<petri::Effect>> effects = petri::effects_of(campaign->net);
    for (std::size_t transition = 0; transition < effects.size(); ++transition)
        ways[campaign->event_of_transition[transition]].insert(in_words(campaign->net, effects[transition]));
    for (std::size_t event = 0; event < ways.size(); ++event)
        elements.push_back({"event", campaign->events[event].id, {{"fires", json::array_of(ways[event])}}});
    return elements;
}

}  // namespace ovenbird::quest
