// What one agent knows and thinks of a level. Give it to a search in PathOptions::knowledge.
#pragma once

#include <ovenbird/nav_query.h>

namespace ovenbird::nav {

struct KnowledgeData;

/// As a time: it never runs out.
inline constexpr float kForever = std::numeric_limits<float>::infinity();

/// An upright cylinder around a point.
struct Place {
    Vec3 centre;
    float radius = 1;
    float vertical = 2;  ///< How far it reaches up and down.
};

struct KnowledgeLimits {
    std::uint32_t discoveries = 64;  ///< One more pushes out the one that was seen longest ago.
    std::uint32_t avoided = 8;       ///< At most kMaxAvoided.
};

inline constexpr std::uint32_t kMaxAvoided = 64;

/// It starts out knowing everything. It holds areas and places, never polygons, so its size does not depend
/// on the mesh, and it serves every profile of its asset. With another asset it is ignored. Each setter gives
/// invalid_argument for a value out of range, and changes nothing then.
class Knowledge {
public:
    static Result<Knowledge> create(const Asset& asset, const KnowledgeLimits& limits = {},
                                    const Allocator& allocator = default_allocator());

    Knowledge(Knowledge&& other) noexcept;
    Knowledge& operator=(Knowledge&& other) noexcept;
    ~Knowledge();

    /// Ground is known if its area is, or if a discovery touches its polygon.
    Status set_area_known(std::uint32_t area, bool known);
    void set_all_areas_known(bool known);
    /// May be called every frame: a place within a quarter of its radius of an earlier one renews that one.
    Status discover(const Place& place, float seconds = kForever);
    /// Drops the discoveries whose centres lie in the place.
    void forget(const Place& place);
    bool knows(Mesh mesh, const Location& location) const;

    /// Replaces the overlay's cost, unless that is kForbidden. Nothing gives the overlay its say again.
    Status set_area_cost(std::uint32_t area, std::optional<float> cost);
    /// No step in the area may go against the direction, seen from above. A zero direction lifts the rule.
    Status set_one_way(std::uint32_t area, Vec3 direction);

    /// Each metre in the place costs `extra_cost` more; with kForbidden, paths keep out, though they may
    /// leave it. The id is the game's own, and replaces an earlier place. Gives out_of_memory when the list
    /// is full.
    Status avoid(std::uint32_t id, const Place& place, float extra_cost = kForbidden,
                 float seconds = kForever);
    Status stop_avoiding(std::uint32_t id);

    /// Lets time pass, and forgets what has run out.
    void advance(float seconds);

    bool area_known(std::uint32_t area) const;
    std::uint32_t discovery_count() const;
    Place discovery(std::uint32_t index) const;
    std::uint32_t avoided_count() const;
    Place avoided(std::uint32_t index) const;

    /// These are as Overlay's.
    std::uint32_t revision() const;
    std::size_t save(std::span<std::byte> out) const;
    RestoreReport restore(std::span<const std::byte> saved);

    /// For Ovenbird's own use.
    const KnowledgeData& data() const { return *data_; }

private:
    explicit Knowledge(KnowledgeData* data) : data_(data) {}

    KnowledgeData* data_;
};

}  // namespace ovenbird::nav
