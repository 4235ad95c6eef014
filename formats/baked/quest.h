// The arrays of an .obquest.
//
// The runtime sees the net as guards. A guard is a conjunction of bounds on places. The first guards are the
// transitions; the others say when an element has a standing, such as when a goal holds. Each place lists the
// token counts at which a guard's bound turns true or false, so a firing visits only those that it crosses.
#pragma once

#include <string_view>

#include "formats/baked/container.h"

namespace ovenbird::baked::quest {

inline constexpr Tag kKind = tag("QEST");
inline constexpr std::uint32_t kVersion = 1;
inline constexpr std::uint32_t kNone = UINT32_MAX;

struct Range {
    std::uint32_t first;
    std::uint32_t count;
};

/// Element 0 is the campaign. A parent comes before its children.
struct Element {
    StringRef id;
    StringRef navigation;
    Range properties;
    std::uint32_t parent;
    std::uint32_t count;  ///< A place, or kNone. No two elements share one.
    std::uint32_t kind;   ///< An ElementKind.
};

struct Property {
    StringRef key;
    StringRef value;
};

/// One for each element, in an array for each language.
struct Words {
    StringRef title;
    StringRef journal;
};

struct Event {
    StringRef id;
    std::uint32_t element;
    std::uint32_t kind;  ///< An EventKind.
};

struct Place {
    StringRef id;
    std::uint32_t initial;
    std::uint32_t element;
};

/// The events' transitions follow each other, in the order of the events.
struct Guard {
    std::uint32_t event;  ///< kNone unless it is a transition.
    std::uint32_t element;
    std::uint32_t standing;  ///< The least that the element has while the guard holds.
    Range changes;
};

/// A transition has at most one for each place, in the order of places.
struct Change {
    std::uint32_t place;
    std::int32_t amount;
};

/// A guard needs at least this many tokens, or with `kBelow` fewer than this. Sorted by place, then by
/// tokens.
struct Threshold {
    static constexpr std::uint32_t kBelow = 1U << 31;

    std::uint32_t place;
    std::uint32_t tokens;  ///< From 1.
    std::uint32_t guard;   ///< With kBelow added for an upper bound.
};

// A migration numbers the places of the net, and after them the retired ones.
struct Migration {
    StringRef id;
    Range tests;
    Range assignments;
};

struct Bound {
    std::uint32_t place;
    std::uint32_t at_least;
    std::uint32_t at_most;
};

struct Assignment {
    std::uint32_t place;
    std::uint32_t from;  ///< May be kNone.
    std::int32_t amount;
};

inline constexpr Tag kText = tag("TEXT");
inline constexpr Tag kElements = tag("ELEM");
inline constexpr Tag kProperties = tag("PROP");
inline constexpr Tag kLanguages = tag("LANG");  ///< StringRef
inline constexpr Tag kWords = tag("WORD");      ///< All of the first language, then all of the next.
inline constexpr Tag kEvents = tag("EVNT");
inline constexpr Tag kPlaces = tag("PLAC");
inline constexpr Tag kGuards = tag("GARD");
inline constexpr Tag kChanges = tag("CHNG");
inline constexpr Tag kThresholds = tag("THRS");
inline constexpr Tag kMigrations = tag("MIGR");
inline constexpr Tag kTests = tag("MTST");  ///< Bound
inline constexpr Tag kAssignments = tag("MSET");
inline constexpr Tag kRetired = tag("RETI");  ///< StringRef

/// Hash tables with linear probing, whose sizes are powers of two. The low bits of an id's key pick its first
/// slot. A slot holds the id's index in those bits and the rest of the key above them, or else kNone.
inline constexpr Tag kIdTable = tag("HASH");
enum IdTable : std::uint8_t { kElementIds, kEventIds, kPlaceIds, kMigrationIds, kRetiredIds, kIdTableCount };

/// FNV-1a. Pass an earlier result to go on from there.
constexpr std::uint32_t hash(std::string_view bytes, std::uint32_t state = 0x811C9DC5) {
    for (const char byte : bytes) state = (state ^ static_cast<unsigned char>(byte)) * 0x01000193U;
    return state;
}

constexpr std::uint32_t key_of(std::string_view id) {
    const std::uint32_t bits = hash(id) * 0x9E3779B1U;
    return bits ^ (bits >> 15);
}

// The rest is for the tools. The runtime reads none of it.

/// Both are NaN for no position.
struct Point {
    float x;
    float y;
};

struct Arc {
    std::uint32_t kind;  ///< Input, output, read, inhibitor.
    std::uint32_t place;
    std::uint32_t transition;
    std::uint32_t weight;
};

struct Link {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t kind;  ///< Needs, excludes, takes, gives.
};

struct Comment {
    StringRef text;
    StringRef colour;
    Point corner;
    Point size;
};

inline constexpr Tag kArcs = tag("ARCS");
inline constexpr Tag kTransitionIds = tag("TRAN");  ///< StringRef
inline constexpr Tag kEndings = tag("ENDS");        ///< Range of kEndingBounds, for each way to the goal.
inline constexpr Tag kEndingBounds = tag("ENDB");
inline constexpr Tag kPositions = tag("POSN");  ///< Point, for each element.
inline constexpr Tag kBadGoals = tag("BADG");   ///< Indices of elements.
inline constexpr Tag kLinks = tag("LINK");
inline constexpr Tag kComments = tag("NOTE");
inline constexpr Tag kProof = tag("PROF");  ///< A JSON object.

}  // namespace ovenbird::baked::quest
