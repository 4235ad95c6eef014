// The part of an agent or an obstacle that its neighbours deal with.
#pragma once

#include <ovenbird/crowd.h>

#include "runtime/src/crowd/flat.h"

namespace ovenbird::crowd {

enum class Role : std::uint8_t {
    absent,   ///< A free index, or an agent whose ground is gone.
    walker,   ///< It is going somewhere, and avoids the others.
    stander,  ///< It makes way for any walker.
    driven,   ///< A vehicle under way. Nothing turns it from its wish.
    carried,  ///< An obstacle, or an agent on a link. It is not on the mesh.
};

/// Who has the right of way: the lower. The high half is a ticket, and the low half an index.
using Rank = std::uint64_t;
inline constexpr Rank kNoRank = ~Rank{0};

struct Body {
    Flat at() const { return flat(location.position); }
    bool shares_floor(const Body& other) const { return low < other.high && other.low < high; }

    nav::Location location;
    float radius = 0;
    float low = 0;  ///< The heights that it takes up.
    float high = 0;
    Flat velocity;
    Flat course;  ///< Toward a point a little further along its way. Zero unless it is going somewhere.
    Flat shove;   ///< Where it wants others out of the way. Usually zero.
    Rank rank = kNoRank;  ///< Behind the shove.
    /// Drawn when it is first held up, and shared with those who queue with it, so that they pass as one.
    std::uint32_t ticket = kNone;
    Role role = Role::absent;
    /// From 0 to 1: how much it keeps right, for those who come the other way or hold up the ones ahead.
    float lane = 0;
    bool firm = false;
    bool settled = false;   ///< It has got as far as its order takes it.
    bool insists = false;   ///< It has been held up, and no longer goes round those who rank lower.
    bool queued = false;    ///< Right behind `blocker`, who goes the same way.
    bool yields = false;    ///< It is getting out of someone's way.
    std::uint8_t hops = 0;  ///< How many more times its shove may be passed on.

    Flat wish;           ///< The velocity that it would take if it were alone.
    float distance = 0;  ///< To where it means to stop.
    float max_speed = 0;
    float max_acceleration = 0;
    float lag = 0;  ///< Seconds for which it has made too little headway.
    /// From 0 to 1: for how long it has stood still at the head of a jam. Its shove then reaches further, and
    /// it turns its shoulders.
    float wedged = 0;
    /// While it feels its way round a firm body: positive to the right, and smaller the longer it is stopped.
    float circling = 0;
    float calm = 0;   ///< Seconds since it last lagged.
    float sight = 1;  ///< The share of its full view that it uses: less in a throng.
    std::uint32_t blocker = kNone;
    std::uint32_t bumped = kNone;  ///< A settled body right ahead.
    const nav::Overlay* overlay = nullptr;
};

}  // namespace ovenbird::crowd
