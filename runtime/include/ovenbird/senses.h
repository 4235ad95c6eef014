// What a character sees, hears and remembers, and where it should look for what it lost. docs/senses.md shows
// them in use.
#pragma once

#include <ovenbird/nav_query.h>

namespace ovenbird {
struct DebugDraw;
}

namespace ovenbird::senses {

struct SensesData;
struct SearchGridData;
struct OccupancyData;

using nav::kNone;

struct Sight {
    float range = 20;
    float angle = 120;    ///< The cone's whole width in degrees, seen from above. Up to 360.
    float all_round = 1;  ///< Within this it notices things behind it too.
    float eye_height = 1.6F;
};

struct Observer {
    nav::Location location;  ///< Of its feet.
    Vec3 forward{0, 0, -1};  ///< Of any length.
    Sight sight;
};

struct Noise {
    Vec3 position;
    float range = 10;  ///< Metres of path after which it has died away.
};

struct Heard {
    float loudness = 0;  ///< 1 at the source, falling evenly to 0. At 0 nothing else is set.
    float distance = 0;  ///< Along the path, with what closed gates add.
    Vec3 from;           ///< The source, or the last corner that the sound came round.
};

struct SensesSettings {
    /// The game's gates. It must outlive the senses and stay where it is. Costs and links do not count.
    const nav::Overlay* overlay = nullptr;
    /// Metres that a sound loses when closed gates leave it no open way. Infinity makes them soundproof.
    float gate_muffling = 8;
    /// The game's own line of sight, from an eye to a point at the same height above the target's feet.
    /// Without it, sight goes along the mesh, and its walls and closed gates stop it.
    bool (*line_of_sight)(void* user, Vec3 eye, Vec3 target) = nullptr;
    void* user = nullptr;
};

/// Sight and hearing for any number of characters on one mesh. It holds scratch memory: give each thread its
/// own. Only `create` allocates. What is nowhere or not finite is neither seen nor heard.
class Senses {
public:
    static Result<Senses> create(const nav::Asset& asset, nav::Mesh mesh, const SensesSettings& settings = {},
                                 const Allocator& allocator = default_allocator());

    Senses(Senses&& other) noexcept;
    Senses& operator=(Senses&& other) noexcept;
    ~Senses();

    /// How well it sees someone whose feet are at `target`: 0 for not at all, and otherwise from 1 close
    /// ahead down to 0.25 at the cone's far corners.
    float see(const Observer& observer, Vec3 target);
    /// `keenness` multiplies the noise's range.
    Heard hear(const nav::Location& listener, const Noise& noise, float keenness = 1);

    /// For Ovenbird's own use.
    SensesData& data() const { return *data_; }

private:
    explicit Senses(SensesData* data) : data_(data) {}

    SensesData* data_;
};

/// Values never change; new ones go at the end.
enum class Sense : std::uint8_t { sight, hearing, told };

struct Recollection {
    std::uint32_t target = kNone;  ///< The game's own number for it.
    Vec3 position;                 ///< Where it was last known to be.
    Vec3 velocity;
    float age = 0;         ///< Seconds since then.
    float confidence = 0;  ///< From 1 down to 0, where it is forgotten.
    Sense sense = Sense::sight;
};

/// What one character remembers. A plain value: copy it to save it.
class Memory {
public:
    static constexpr std::uint32_t kCapacity = 8;

    /// Full confidence fades evenly to nothing in this many seconds.
    explicit Memory(float span = 10) : span_(span) {}

    /// Takes the new position, and the greater of the two confidences. When the memory is full, the faintest
    /// gives way. False, with nothing changed, if that is the new one, or if a number is not finite.
    bool notice(std::uint32_t target, Vec3 position, Vec3 velocity = {}, float confidence = 1,
                Sense sense = Sense::sight);
    void update(float seconds);
    void forget(std::uint32_t target);

    /// Null when it is not remembered. Pointers and spans last until the memory changes.
    const Recollection* recall(std::uint32_t target) const;
    /// The most confident first.
    std::span<const Recollection> all() const { return {items_.data(), count_}; }

private:
    float span_;
    std::uint32_t count_ = 0;
    std::array<Recollection, kCapacity> items_;
};

inline constexpr float kReckoningSeconds = 3;
inline constexpr float kSearchSpacing = 1.5F;

/// Dead reckoning: where the target is if it kept its velocity for up to `horizon` seconds, sliding along
/// walls. Nowhere when its last known position is off the mesh.
nav::Location reckon(nav::Mesh mesh, const Recollection& recollection, float horizon = kReckoningSeconds,
                     const nav::Overlay* overlay = nullptr);

/// Points spread over every floor of a mesh, and the ways between them. Immutable: all occupancy maps of a
/// level share one. Moving it leaves them valid.
class SearchGrid {
public:
    /// It is laid on the mesh as baked, even if that of a LiveMesh is given. `spacing` is from 0.25 m up.
    /// invalid_argument when that gives more than 2^22 cells.
    static Result<SearchGrid> create(const nav::Asset& asset, nav::Mesh mesh, float spacing = kSearchSpacing,
                                     const Allocator& allocator = default_allocator());

    SearchGrid(SearchGrid&& other) noexcept;
    SearchGrid& operator=(SearchGrid&& other) noexcept;
    ~SearchGrid();

    std::uint32_t cell_count() const;
    nav::Location cell(std::uint32_t index) const;
    /// kNone off the mesh.
    std::uint32_t cell_at(Vec3 position) const;

    /// For Ovenbird's own use.
    const SearchGridData& data() const { return *data_; }

private:
    explicit SearchGrid(SearchGridData* data) : data_(data) {}

    SearchGridData* data_;
};

/// The chance that one lost target is in each cell: for a guard, or for a team that searches together. Only
/// `create` allocates.
class OccupancyMap {
public:
    static Result<OccupancyMap> create(const SearchGrid& grid,
                                       const Allocator& allocator = default_allocator());

    OccupancyMap(OccupancyMap&& other) noexcept;
    OccupancyMap& operator=(OccupancyMap&& other) noexcept;
    ~OccupancyMap();

    /// The target is known to be here, and is likelier to go on the way that it was going.
    /// invalid_argument off the mesh.
    Status place(Vec3 position, Vec3 velocity = {});
    /// Lets the chance flow as far as a target at this speed could get, but not through closed gates.
    void spread(float seconds, float speed, const nav::Overlay* overlay = nullptr);
    /// The observer does not see the target: empties the cells in view or under an obstacle, and scales up
    /// the rest.
    void look(Senses& senses, const Observer& observer);
    void clear();

    /// The likeliest cell. Nowhere when the map is empty, as it is once every place has been ruled out.
    nav::Location where_to_search() const;
    /// For each cell of the grid. They sum to 1, or are all 0.
    std::span<const float> chances() const;
    /// An upright line on each cell, as tall as its chance.
    void draw(const DebugDraw& out) const;

private:
    explicit OccupancyMap(OccupancyData* data) : data_(data) {}

    OccupancyData* data_;
};

}  // namespace ovenbird::senses
