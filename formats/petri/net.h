// The plain Petri net that PNML files and quest sources both come down to.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ovenbird::petri {

using Tokens = std::uint32_t;
using PlaceIndex = std::uint32_t;
using TransitionIndex = std::uint32_t;

/// The most tokens in a place, and the largest weight.
inline constexpr Tokens kMaxTokens = 0x7fff'ffff;

/// The centre of a node on a drawing. +Y is down.
struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

struct Place {
    std::string id;    ///< Stable across edits, and unique among places and transitions.
    std::string name;  ///< For people. May be empty.
    Tokens initial = 0;
    std::optional<Point> position;

    bool operator==(const Place&) const = default;
};

struct Transition {
    std::string id;
    std::string name;
    std::optional<Point> position;

    bool operator==(const Transition&) const = default;
};

enum class ArcKind : std::uint8_t {
    input,      ///< Needs `weight` tokens and takes them.
    output,     ///< Gives `weight` tokens.
    read,       ///< Needs `weight` tokens and leaves them.
    inhibitor,  ///< Blocks at `weight` tokens or more.
};

struct Arc {
    ArcKind kind = ArcKind::input;
    PlaceIndex place = 0;
    TransitionIndex transition = 0;
    Tokens weight = 1;  ///< From 1 to kMaxTokens.

    bool operator==(const Arc&) const = default;
};

/// Several arcs may join the same two nodes. Input weights then add up, as do output weights, while each
/// read and inhibitor arc is tested on its own against the marking before the firing.
struct Net {
    std::string name;
    std::vector<Place> places;
    std::vector<Transition> transitions;
    std::vector<Arc> arcs;

    bool operator==(const Net&) const = default;
};

/// Tokens by place index.
using Marking = std::vector<Tokens>;

/// Holds when the place has from `at_least` to `at_most` tokens.
struct Bound {
    PlaceIndex place = 0;
    Tokens at_least = 1;
    Tokens at_most = kMaxTokens;

    bool operator==(const Bound&) const = default;
};

/// Holds when all its bounds do, so an empty one always holds.
using Condition = std::vector<Bound>;
/// Holds when any of its conditions does: one for each intended ending. An empty one never holds.
using Goal = std::vector<Condition>;

/// What all the arcs between one transition and one place come to.
struct Effect {
    PlaceIndex place = 0;
    std::int64_t at_least = 0;
    std::int64_t at_most = kMaxTokens;  ///< kMaxTokens unless an inhibitor arc lowers it.
    std::int64_t change = 0;
};

/// For each transition, its effects in order of place.
std::vector<std::vector<Effect>> effects_of(const Net& net);

Marking initial_marking(const Net& net);
bool holds(const Condition& condition, const Marking& marking);
bool holds(const Goal& goal, const Marking& marking);
bool is_enabled(std::span<const Effect> transition, const Marking& marking);
/// False, with the marking as it was, when the transition is not enabled or a place would pass kMaxTokens.
bool fire(std::span<const Effect> transition, Marking& marking);

/// These search the whole list.
std::optional<PlaceIndex> find_place(const Net& net, std::string_view id);
std::optional<TransitionIndex> find_transition(const Net& net, std::string_view id);

}  // namespace ovenbird::petri
