// A campaign compiled to one net, with the way back from the net to the designer's elements.
#pragma once

#include <ovenbird/quest.h>

#include "bakers/quest/level_map.h"
#include "bakers/quest/sources.h"
#include "formats/petri/migration.h"

namespace ovenbird::quest {

inline constexpr std::uint32_t kNoIndex = UINT32_MAX;
inline constexpr std::size_t kMaxLanguages = 200;

/// The asset numbers elements, events and places just as this does.
struct Campaign {
    struct Element {
        std::string id;  ///< Empty for the campaign, which is element 0. A gate's is "LEVEL.GATE".
        ElementKind kind = ElementKind::campaign;
        std::uint32_t parent = kNoIndex;
        std::string title;
        std::string journal;
        std::string navigation;
        bool bad = false;  ///< For a goal.
        json::Object properties;
        std::optional<source::CanvasPoint> position;
        std::filesystem::path file;
        Place place;

        petri::PlaceIndex count = kNoIndex;   ///< Its tokens, or for a step "STEP.done".
        petri::PlaceIndex active = kNoIndex;  ///< "STEP.active", unless the step is instant.
        petri::Goal completed;                ///< For a goal, quest, level or the campaign: its good endings.
        petri::Goal failed;                   ///< Its bad ones.

        const std::string& text(source::QuestText field) const {
            return field == source::QuestText::title ? title : journal;
        }
    };

    /// Has a transition for each way to meet its conditions. Whichever fires, the result is the same.
    struct Event {
        std::string id;
        EventKind kind = EventKind::instant;
        std::uint32_t element = 0;
    };

    /// An arrow in the designer's drawing.
    struct Link {
        enum class Kind : std::uint8_t { needs, excludes, takes, gives };

        std::uint32_t from;
        std::uint32_t to;
        Kind kind;

        auto operator<=>(const Link&) const = default;
    };

    struct Translation {
        std::uint32_t language;
        std::uint32_t element;
        source::QuestText field;
        std::string text;
        std::string original;  ///< What was translated, if known.
    };

    petri::Net net;    ///< Without names and positions; `positioned_net` adds them.
    petri::Goal goal;  ///< Every intended ending, good or bad. Empty when there is none to prove.
    std::vector<petri::Migration> migrations;

    std::vector<Element> elements;
    std::vector<Event> events;
    std::vector<std::uint32_t> element_of_place;
    std::vector<std::uint32_t> event_of_transition;  ///< Ascending.
    std::vector<Link> links;
    std::vector<std::string> languages;  ///< The original first.
    std::vector<Translation> translations;
    std::vector<source::CanvasComment> comments;
    LevelMaps maps;
    bool allow_soft_lock = false;
    bool allow_unknown = false;

    const Event& event_of(petri::TransitionIndex transition) const {
        return events[event_of_transition[transition]];
    }
};

/// Quick enough to follow every edit. Checks ids and references; each diagnostic names its element.
/// A level that `maps` lacks is taken to have no walls.
std::optional<Campaign> compile(const Sources& sources, const LevelMaps& maps, Diagnostics& diagnostics);

/// Loads the sources, reads their level maps, and compiles them.
std::optional<Campaign> load_campaign(const std::filesystem::path& input, FileProvider& files,
                                      Progress& progress, Diagnostics& diagnostics,
                                      std::span<const SourceFile> unsaved = {});

/// An element for a message: `step "Find the key"`, with its id where it has no title.
std::string name_of(const Campaign::Element& element);

/// Firings as the designer would say them: "Find the key", "begin Ring the bell", "give up Ring the bell".
/// A step's begin and end make one entry when nothing comes between them.
std::vector<std::string> in_words(const Campaign& campaign, std::span<const petri::TransitionIndex> trace);

}  // namespace ovenbird::quest
