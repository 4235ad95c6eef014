// A net to check, from any of the files that hold one, with the names that its user knows.
#pragma once

#include "bakers/quest/campaign.h"

namespace ovenbird::quest {

struct Subject {
    std::filesystem::path file;
    /// From PNML, only the net and the goal are filled in.
    Campaign campaign;

    const petri::Net& net() const { return campaign.net; }
    bool has_events() const { return !campaign.event_of_transition.empty(); }

    /// The event that a game would fire, or the transition's PNML id.
    const std::string& name_of(petri::TransitionIndex transition) const;
    json::Array names_of(std::span<const petri::TransitionIndex> transitions) const;
    json::Array names_of_places(std::span<const petri::PlaceIndex> places) const;
    /// The names that stand for no transition outside the list.
    json::Array names_covered_by(std::span<const petri::TransitionIndex> transitions) const;
    /// For a message: the last few firings in the designer's words.
    std::string quote(std::span<const petri::TransitionIndex> firings) const;
    /// The places that hold tokens.
    json::Object tokens_of(const petri::Marking& marking) const;

    /// Points at the element that fires, where that is known.
    Diagnostic error_at(std::optional<petri::TransitionIndex> transition, std::string code,
                        std::string message) const;
};

/// Reads an asset, a PNML file or a source, by its name's ending.
std::optional<Subject> load_subject(const std::filesystem::path& file, Progress& progress,
                                    Diagnostics& diagnostics);

}  // namespace ovenbird::quest
