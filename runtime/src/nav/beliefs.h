// What Knowledge and Claims hold.
#pragma once

#include <ovenbird/nav_claims.h>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {

/// A list in memory of a fixed size.
template <class T>
struct Bounded {
    std::span<T> items() { return {buffer.begin(), count}; }
    std::span<const T> items() const { return {buffer.begin(), count}; }
    bool full() const { return count == buffer.size(); }

    bool add(const T& item) {
        if (full()) return false;
        buffer[count++] = item;
        return true;
    }

    /// Keeps the order. False if it removed nothing.
    template <class Test>
    bool remove_if(const Test& test) {
        const std::uint32_t before = std::exchange(count, 0);
        for (T& item : std::span(buffer.begin(), before)) {
            if (!test(item)) buffer[count++] = item;
        }
        return count != before;
    }

    /// Removes what runs out.
    bool advance(float seconds) {
        return seconds > 0 &&
               remove_if([&](T& item) { return item.seconds != kForever && (item.seconds -= seconds) <= 0; });
    }

    Buffer<T> buffer;
    std::uint32_t count = 0;
};

// These are saved as they are, so they only ever grow at the end.

struct AreaBelief {
    float cost = 0;   ///< 0 leaves it to the overlay.
    float way_x = 0;  ///< Of length 1 in a one-way area.
    float way_z = 0;
    std::uint32_t known = 1;

    bool is_one_way() const { return way_x != 0 || way_z != 0; }
};

struct Discovery {
    Place place;
    float seconds = 0;
};

struct Avoided {
    Place place;
    float seconds = 0;
    float extra_cost = 0;
    std::uint32_t id = 0;
};

struct Claim {
    std::uint32_t node = 0;  ///< Saved by its id instead.
    std::uint32_t owner = 0;
    float seconds = 0;
};

/// A straight stretch of a reserved lane.
struct Leg {
    Vec3 from;
    Vec3 to;
    float width = 0;
    float extra_cost = 0;
    std::uint32_t owner = 0;
    float seconds = 0;
};

struct KnowledgeData {
    Allocator allocator;
    const AssetData* asset = nullptr;
    Buffer<AreaBelief> areas;
    bool other_areas_known = true;   ///< For the areas that a later bake adds.
    Bounded<Discovery> discoveries;  ///< The one that was seen last is last.
    Bounded<Avoided> avoided;
    std::uint32_t revision = 0;
};

struct ClaimsData {
    Allocator allocator;
    const AssetData* asset = nullptr;
    Bounded<Claim> claims;
    Bounded<Leg> legs;
};

/// Sizes and positions stay within this many metres.
inline constexpr float kFarthest = 1e7F;

inline bool is_size(float metres) {
    return metres >= 0 && metres <= kFarthest;
}

inline bool is_position(Vec3 point) {
    return is_size(std::abs(point.x)) && is_size(std::abs(point.y)) && is_size(std::abs(point.z));
}

bool is_discovered(const KnowledgeData& knowledge, const MeshData& mesh, const Face& face);

}  // namespace ovenbird::nav
