// Who holds which node, smart object or route. Give it to a search in PathOptions::claims.
#pragma once

#include <ovenbird/nav_knowledge.h>

namespace ovenbird::nav {

struct ClaimsData;

struct ClaimsLimits {
    std::uint32_t claims = 256;  ///< Of nodes, held at once.
    std::uint32_t legs = 64;     ///< Of reserved paths, in all. At most kMaxReservedLegs.
};

inline constexpr std::uint32_t kMaxReservedLegs = 128;

struct Reservation {
    float seconds = 10;
    float width = 3;        ///< Of the lane along the path.
    float extra_cost = 20;  ///< Of each metre that others walk in the lane. With kForbidden, they keep out.
    float free_ends = 3;  ///< This much of each end stays free, since a squad shares its start and its goal.
};

/// One for the game, or one for each squad. An owner is any number of the game's but kNone. It serves every
/// profile of its asset; with another asset it is ignored. Threads may share it while none changes it.
class Claims {
public:
    static Result<Claims> create(const Asset& asset, const ClaimsLimits& limits = {},
                                 const Allocator& allocator = default_allocator());

    Claims(Claims&& other) noexcept;
    Claims& operator=(Claims&& other) noexcept;
    ~Claims();

    /// A node has room for one owner, or for as many as its `places` property says. Claiming again renews the
    /// time. False when others fill the node, the list is full or an argument is out of range.
    bool claim(std::uint32_t node, std::uint32_t owner, float seconds = kForever);
    /// False if the owner did not hold it.
    bool release(std::uint32_t node, std::uint32_t owner);
    /// Its nodes and its route.
    void release_all(std::uint32_t owner);

    /// Whether the owner holds the node, or there is room.
    bool is_free(std::uint32_t node, std::uint32_t owner = kNone) const;
    /// One of those who hold the node, or kNone past the last.
    std::uint32_t holder(std::uint32_t node, std::uint32_t index = 0) const;

    /// Claims all but the two ends of a route from Query::find_node_route. If one fails, it claims none.
    bool reserve_nodes(std::span<const std::uint32_t> route, std::uint32_t owner, float seconds = 10);
    /// Reserves a lane along a path, in place of the owner's last. Gives out_of_memory, and changes nothing,
    /// when its legs do not fit.
    Status reserve_path(std::span<const PathPoint> path, std::uint32_t owner,
                        const Reservation& reservation = {});

    /// Lets time pass, and releases what has run out.
    void advance(float seconds);

    /// These are as Overlay's.
    std::size_t save(std::span<std::byte> out) const;
    RestoreReport restore(std::span<const std::byte> saved);

    /// For Ovenbird's own use.
    const ClaimsData& data() const { return *data_; }

private:
    explicit Claims(ClaimsData* data) : data_(data) {}

    ClaimsData* data_;
};

}  // namespace ovenbird::nav
