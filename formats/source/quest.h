// *.quest.json: one file of a campaign. docs/quests.md explains the model.
// Reading checks the shape alone, so that work in progress opens; compiling checks ids and references.
#pragma once

#include <array>

#include "formats/common/json.h"
#include "formats/source/preamble.h"

namespace ovenbird::source {

inline constexpr std::string_view kQuestSuffix = ".quest.json";

/// The centre of an element on the canvas, in pixels. Y grows downwards.
struct CanvasPoint {
    float x = 0;
    float y = 0;

    bool operator==(const CanvasPoint&) const = default;
};

/// Where an element was read, for messages. It takes no part in comparisons.
struct ReadAt {
    Place place;

    bool operator==(const ReadAt&) const { return true; }
};

struct QuestCondition {
    enum class Kind : std::uint8_t {
        all,        ///< Every one of `parts`. With none, it always holds.
        any,        ///< At least one of `parts`.
        after,      ///< The step was done, the quest or level is completed, or the goal holds.
        not_after,  ///< The opposite. A step must not be in progress either.
        during,     ///< The step is in progress.
        done,       ///< The step was done between `min` and `max` times.
        has,        ///< The item, counter or place holds between `min` and `max`.
    };

    Kind kind = Kind::all;
    std::string target;
    std::uint32_t min = 1;             ///< For `done` and `has`.
    std::optional<std::uint32_t> max;  ///< For `done` and `has`.
    std::vector<QuestCondition> parts;

    bool operator==(const QuestCondition&) const = default;
};

/// All must hold.
using QuestConditions = std::vector<QuestCondition>;

/// So many of an item, a counter or a place.
struct QuestAmount {
    std::string id;
    std::uint32_t count = 1;

    bool operator==(const QuestAmount&) const = default;
};

struct QuestStep {
    std::string id;
    std::string title;
    std::string journal;
    std::string quest;  ///< May be empty.
    QuestConditions when;
    std::optional<std::uint32_t> repeat = 1;  ///< How often it can be done. Nothing for no limit.
    bool instant = false;                     ///< One event, with no time in progress.
    bool abort = false;                       ///< It can be given up while in progress.
    std::vector<QuestAmount> takes;           ///< When it begins. An abort gives them back.
    std::vector<QuestAmount> gives;           ///< When it ends.
    std::string at;                           ///< A navigation node of its quest's level.
    std::vector<std::string> opens;           ///< Gates of that level, when it ends.
    json::Object properties;                  ///< Text, numbers, true or false.
    std::optional<CanvasPoint> position;
    ReadAt read_at;

    bool operator==(const QuestStep&) const = default;
};

struct QuestItem {
    std::string id;
    std::string title;
    std::string journal;
    bool counter = false;  ///< A number that the story keeps, and not a thing that the player carries.
    std::uint32_t initial = 0;
    std::optional<std::uint32_t> max;  ///< What would give more waits until there is room.
    json::Object properties;
    std::optional<CanvasPoint> position;
    ReadAt read_at;

    bool operator==(const QuestItem&) const = default;
};

struct Quest {
    std::string id;
    std::string title;
    std::string journal;
    std::string level;     ///< May be empty.
    QuestConditions when;  ///< Added to the conditions of each of its steps.
    json::Object properties;
    ReadAt read_at;

    bool operator==(const Quest&) const = default;
};

struct QuestLevel {
    std::string id;
    std::string title;
    std::string journal;
    QuestConditions when;    ///< Added to the conditions of each of its steps.
    std::string navigation;  ///< A *.level.json, relative to this file. May be empty.
    std::string start;       ///< The node where the player starts. Empty for the level's only spawn.
    std::string profile;     ///< The player's agent profile. Empty for the first.
    json::Object properties;
    ReadAt read_at;

    bool operator==(const QuestLevel&) const = default;
};

/// One way for a quest, a level or the campaign to end.
struct QuestGoal {
    std::string id;
    std::string title;
    std::string journal;
    std::string of;  ///< A quest or a level. Empty for the campaign.
    QuestConditions when;
    bool bad = false;  ///< An intended bad ending: a failure, but no soft-lock.
    json::Object properties;
    std::optional<CanvasPoint> position;
    ReadAt read_at;

    bool operator==(const QuestGoal&) const = default;
};

struct NetPlace {
    std::string id;
    std::string title;
    std::uint32_t initial = 0;
    std::optional<CanvasPoint> position;
    ReadAt read_at;

    bool operator==(const NetPlace&) const = default;
};

struct NetTransition {
    std::string id;
    std::string title;
    std::optional<CanvasPoint> position;
    ReadAt read_at;

    bool operator==(const NetTransition&) const = default;
};

/// Joins a transition and a place, an item or a counter. Read and inhibitor arcs end at the transition.
struct NetArc {
    enum class Kind : std::uint8_t { normal, read, inhibitor };

    std::string id;
    std::string from;
    std::string to;
    Kind kind = Kind::normal;
    std::uint32_t weight = 1;
    ReadAt read_at;

    bool operator==(const NetArc&) const = default;
};

struct QuestRename {
    std::string from;
    std::string to;

    bool operator==(const QuestRename&) const = default;
};

/// Mends a save that was written before the rule existed. Its changes apply in the order of the members.
struct QuestMigration {
    std::string id;
    std::vector<std::string> retired;  ///< Ids that only earlier releases have, which `when` may test.
    QuestConditions when;
    std::vector<QuestRename> renames;
    std::vector<QuestAmount> sets;  ///< For a step, the times that it was done; it is no longer in progress.
    std::vector<QuestAmount> takes;
    std::vector<QuestAmount> gives;
    ReadAt read_at;

    bool operator==(const QuestMigration&) const = default;
};

enum class QuestText : std::uint8_t { title, journal };
inline constexpr std::array<std::string_view, 2> kQuestTextNames{"title", "journal"};

struct QuestTranslation {
    std::string element;
    QuestText field = QuestText::title;
    std::string language;
    std::string text;
    std::string original;  ///< What was translated, to notice when it changes. May be empty.
    ReadAt read_at;

    bool operator==(const QuestTranslation&) const = default;
};

/// A comment frame on the canvas.
struct CanvasComment {
    std::string id;
    std::string text;
    float x = 0;  ///< Of the top left corner.
    float y = 0;
    float width = 320;
    float height = 160;
    std::string colour;  ///< "#rrggbb", or empty for the theme's.

    bool operator==(const CanvasComment&) const = default;
};

struct QuestFile {
    Preamble preamble;
    // These four count only in the file that is baked, and not in those that it includes.
    std::string title;
    std::string language = "en";
    bool allow_soft_lock = false;
    bool allow_unknown = false;

    std::vector<std::string> includes;  ///< Relative to this file.
    std::vector<QuestLevel> levels;
    std::vector<Quest> quests;
    std::vector<QuestItem> items;
    std::vector<QuestStep> steps;
    std::vector<QuestGoal> goals;
    std::vector<NetPlace> places;
    std::vector<NetTransition> transitions;
    std::vector<NetArc> arcs;
    std::vector<QuestMigration> migrations;
    std::vector<CanvasComment> comments;
    std::vector<QuestTranslation> translations;

    bool operator==(const QuestFile&) const = default;
};

std::optional<QuestFile> read_quest_file(std::string_view text, const std::filesystem::path& file,
                                         Diagnostics& diagnostics);
std::string write_quest_file(const QuestFile& quests);

}  // namespace ovenbird::source
