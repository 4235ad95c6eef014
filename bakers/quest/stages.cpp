#include "bakers/quest/stages.h"

#include <algorithm>

namespace ovenbird::quest {

std::vector<Stages> stages_of(const Campaign& campaign, ElementKind kind) {
    std::vector<Stages> all;
    std::vector<std::uint32_t> group_of(campaign.elements.size(), kNoIndex);
    for (std::uint32_t index = 0; index < campaign.elements.size(); ++index) {
        const Campaign::Element& element = campaign.elements[index];
        if (element.kind == kind) {
            group_of[index] = static_cast<std::uint32_t>(all.size());
            petri::Goal& over = all.emplace_back(Stages{.element = index, .over = element.completed}).over;
            over.insert(over.end(), element.failed.begin(), element.failed.end());
        } else if (element.kind == ElementKind::step || element.kind == ElementKind::quest) {
            group_of[index] = group_of[element.parent];
        }
    }

    // A step that always follows another of its group cannot be the first, and leaving it out keeps the
    // conditions short. That does not hold for migrated saves, which only the patch check looks at.
    const auto actor_of = [&](petri::TransitionIndex transition) {
        return campaign.event_of(transition).element;
    };
    std::vector<bool> follows(campaign.net.transitions.size());
    for (const petri::Arc& arc : campaign.net.arcs) {
        const std::uint32_t needed = campaign.element_of_place[arc.place];
        if (arc.kind == petri::ArcKind::read && arc.place == campaign.elements[needed].count &&
            needed != actor_of(arc.transition) && group_of[needed] == group_of[actor_of(arc.transition)]) {
            follows[arc.transition] = true;
        }
    }
    std::vector<bool> can_be_first(campaign.elements.size());
    for (petri::TransitionIndex transition = 0; transition < follows.size(); ++transition) {
        const EventKind role = campaign.event_of(transition).kind;
        if (!follows[transition] && (role == EventKind::begin || role == EventKind::instant)) {
            can_be_first[actor_of(transition)] = true;
        }
    }
    for (petri::PlaceIndex place = 0; place < campaign.net.places.size(); ++place) {
        const std::uint32_t step = campaign.element_of_place[place];
        if (group_of[step] == kNoIndex || !can_be_first[step]) continue;
        all[group_of[step]].started.push_back({{place}});
        all[group_of[step]].untouched.push_back({place, 0, 0});
    }
    return all;
}

}  // namespace ovenbird::quest
