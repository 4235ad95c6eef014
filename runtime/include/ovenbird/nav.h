// A baked level (.obnav): its navmeshes, what the designer placed on them, and the queries that need no
// search. Paths are in nav_query.h. docs/nav-runtime.md shows them in use.
#pragma once

#include <ovenbird/allocator.h>
#include <ovenbird/status.h>
#include <ovenbird/vec.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace ovenbird::nav {

struct AssetData;
struct MeshData;
class Overlay;

/// In place of any index.
inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

/// Good for one mesh of one bake. To save a place, save its position.
struct PolygonRef {
    std::uint32_t tile = kNone;
    std::uint32_t index = 0;

    friend constexpr bool operator==(PolygonRef, PolygonRef) = default;
};

/// In place of a polygon, for a place in a tile that a LiveMesh has not loaded.
inline constexpr PolygonRef kUnloaded{kNone, kNone - 1};

/// A point on a mesh. False when it is nowhere; every query accepts that.
struct Location {
    Vec3 position;
    PolygonRef polygon;

    explicit constexpr operator bool() const { return polygon.tile != kNone; }
};

/// How far a point may move to land on the mesh, in metres.
struct Snap {
    float sideways = 1;
    float vertical = 2;  ///< Up or down.
};

// Text and spans in the structs below point into the asset. A zero byte follows each text.

struct AgentInfo {
    float radius = 0;
    float height = 0;
    float climb = 0;
    float slope = 0;  ///< Degrees.
    float cell_size = 0;
};

struct AreaInfo {
    std::string_view name;
    float cost = 1;  ///< Of a metre.
};

struct GateInfo {
    std::string_view id;
    bool open = true;  ///< Until an overlay says otherwise.
};

struct LinkInfo {
    std::string_view id;
    std::string_view type;  ///< Such as "jump" or "ladder".
    Vec3 from;              ///< As placed. Mesh::link_ends has them on the mesh.
    Vec3 to;
    float cost = 1;  ///< Of a metre, in a straight line between its ends.
    bool two_way = false;
    std::uint32_t gate = kNone;  ///< The link is shut while this gate is.
};

struct NodeInfo {
    std::string_view id;
    std::string_view type;
    Vec3 position;     ///< As placed. Mesh::node_location has it on the mesh.
    float facing = 0;  ///< Degrees about +Y: 0 looks along -Z, and 90 along -X.
    float radius = 0;
    std::uint32_t tag_count = 0;
    std::uint32_t property_count = 0;
};

struct PropertyInfo {
    enum class Type : std::uint8_t { text, number, flag };

    std::string_view key;
    Type type = Type::text;
    std::string_view text;
    double number = 0;  ///< A flag is 0 or 1.
};

struct RouteStop {
    std::uint32_t node = 0;
    float wait = 0;  ///< Seconds.
};

struct RouteInfo {
    std::string_view id;
    bool loop = false;  ///< Otherwise it is walked back and forth.
    std::span<const RouteStop> stops;
};

struct PolygonInfo {
    std::uint32_t area = 0;
    std::uint32_t gate = kNone;
    std::uint32_t region = kNone;
    std::uint32_t island = kNone;  ///< Ground that is connected without links, with every gate open.
    std::uint32_t corner_count = 0;
};

/// A corner of a convex polygon, and the edge to the next. Corners run clockwise, seen from above.
struct CornerInfo {
    Vec3 position;
    PolygonRef neighbour;  ///< No tile at a wall.
};

/// A triangle of the surface that follows the ground. Anticlockwise from above, so it faces up.
struct TriangleInfo {
    std::array<Vec3, 3> corners;
    PolygonRef polygon;  ///< One that it overlaps, with its area, gate and island.
};

/// A way out of a region.
struct RegionExit {
    std::uint32_t region = 0;
    std::uint32_t link = kNone;  ///< kNone for a shared border.
};

/// Connected ground of one area and one gate. With their exits, regions say what lies behind which gates.
struct RegionInfo {
    std::uint32_t area = 0;
    std::uint32_t gate = kNone;  ///< The region is this gate's own ground.
    std::uint32_t island = 0;
    float size = 0;  ///< Square metres, seen from above.
    std::span<const RegionExit> exits;
};

struct RayHit {
    bool blocked = false;
    Location end;  ///< The target, or where the ray was stopped.
    Vec3 normal;   ///< Of what stopped it: level, and pointing back into the mesh.
};

/// What someone who stands at one node sees of someone at another. Values never change.
enum class Visibility : std::uint8_t {
    unknown,  ///< Not baked: see docs/levels.md.
    hidden,
    standing,  ///< Only while the other stands up.
    exposed,   ///< Even while the other crouches.
};

struct FlowFieldInfo {
    std::string_view id;
    float cell_size = 0;
    std::span<const std::uint32_t> goals;  ///< Nodes.
};

/// False where the field leads to no goal.
struct FlowSample {
    Vec3 direction;   ///< Level and of length 1, or zero right on a goal or the start of a link.
    float time = -1;  ///< To the nearest goal at 1 m/s, each metre counted at its cost.
    /// In the cell where the way goes on by a link: `direction` points at its start.
    std::uint32_t link = kNone;
    bool link_reversed = false;  ///< The link is taken from `to` to `from`.
    std::uint32_t goal = kNone;  ///< In the cell of a goal: its node, which `direction` points at.

    explicit constexpr operator bool() const { return time >= 0; }
};

/// What `restore` made of saved state. After a failure the object is as it was.
struct RestoreReport {
    Status status = Status::ok;
    std::uint32_t dropped = 0;  ///< Entries whose id the asset no longer has, or for which there is no room.

    explicit constexpr operator bool() const { return status == Status::ok; }
};

/// The navmesh of one agent profile: a small handle, valid while its asset lives. Safe to share between
/// threads. An index past its count gives an empty answer. A null overlay means the level as it was baked.
class Mesh {
public:
    explicit Mesh(const MeshData& data) : data_(&data) {}

    std::string_view name() const;
    AgentInfo agent() const;
    Box bounds() const;

    /// The nearest point that is not in a closed gate or a forbidden area. Ground right above or below the
    /// point counts as nearer by the agent's climb.
    Location nearest(Vec3 point, Snap snap = {}, const Overlay* overlay = nullptr) const;

    /// The same place after a LiveMesh has changed, or the nearest one if an obstacle now covers it. Queries
    /// do this themselves; call it before giving an old PolygonRef to `polygon`, `corner` or `connected`.
    Location relocate(const Location& location, Snap snap = {}) const;

    /// Changes whenever LiveMesh::commit changes the mesh. Always 0 for an asset's own mesh.
    std::uint32_t revision() const;

    /// Reads a baked flow field, in constant time. It knows nothing of overlays and obstacles.
    FlowSample flow(std::uint32_t field, const Location& at) const;

    /// The height of the mesh right above or below the point, on the floor nearest to it.
    std::optional<float> ground_height(Vec3 point, float vertical = Snap{}.vertical) const;

    /// Walks a straight line, seen from above, until a wall, a closed gate or a forbidden area stops it.
    /// The target's height is ignored.
    RayHit raycast(const Location& from, Vec3 to, const Overlay* overlay = nullptr) const;

    /// Moves toward a target, sliding along whatever is in the way. For the short steps of a frame.
    Location slide(const Location& from, Vec3 to, const Overlay* overlay = nullptr) const;

    /// In constant time. False means that no path exists, whatever is open. True promises one unless a
    /// one-way link, an obstacle or the overlay is in the way: Query::reachable settles that.
    bool connected(PolygonRef a, PolygonRef b) const;

    /// Nowhere for a node that is off this mesh, or not meant for this profile.
    Location node_location(std::uint32_t node) const;
    /// The nodes that this one leads to, joined by hand or by the baker, in rising order.
    std::span<const std::uint32_t> node_joins(std::uint32_t node) const;
    /// Both nowhere for a link that this profile cannot use.
    std::array<Location, 2> link_ends(std::uint32_t link) const;
    /// Whether the route is meant for this profile.
    bool has_route(std::uint32_t route) const;

    std::uint32_t island_count() const;
    std::uint32_t region_count() const;
    RegionInfo region(std::uint32_t index) const;

    std::uint32_t tile_count() const;
    std::uint32_t polygon_count(std::uint32_t tile) const;
    PolygonInfo polygon(PolygonRef polygon) const;
    CornerInfo corner(PolygonRef polygon, std::uint32_t index) const;
    /// Obstacles cut polygons only. A triangle whose polygon they cover entirely names no tile.
    std::uint32_t triangle_count(std::uint32_t tile) const;
    TriangleInfo triangle(std::uint32_t tile, std::uint32_t index) const;

    /// For Ovenbird's own use.
    const MeshData& data() const { return *data_; }

private:
    const MeshData* data_;
};

/// Immutable, and safe to share between threads. Moving it leaves meshes, overlays and queries valid.
/// An index past its count gives an empty answer, and each `find` gives kNone for an unknown name.
class Asset {
public:
    /// Verifies everything once. The bytes are read in place: they must start at a multiple of 8 and outlive
    /// the asset.
    static Result<Asset> open(std::span<const std::byte> bytes,
                              const Allocator& allocator = default_allocator());

    Asset(Asset&& other) noexcept;
    Asset& operator=(Asset&& other) noexcept;
    ~Asset();

    /// At least 1.
    std::uint32_t profile_count() const;
    std::uint32_t find_profile(std::string_view name) const;
    /// A mesh with no tiles when there is no such profile.
    Mesh mesh(std::uint32_t profile = 0) const;

    /// At least 1: area 0 is plain ground.
    std::uint32_t area_count() const;
    std::uint32_t find_area(std::string_view name) const;
    AreaInfo area(std::uint32_t index) const;

    std::uint32_t gate_count() const;
    std::uint32_t find_gate(std::string_view id) const;
    GateInfo gate(std::uint32_t index) const;

    std::uint32_t link_count() const;
    std::uint32_t find_link(std::string_view id) const;
    LinkInfo link(std::uint32_t index) const;

    std::uint32_t node_count() const;
    std::uint32_t find_node(std::string_view id) const;
    NodeInfo node(std::uint32_t index) const;
    std::string_view node_tag(std::uint32_t node, std::uint32_t index) const;
    PropertyInfo node_property(std::uint32_t node, std::uint32_t index) const;

    Visibility visibility(std::uint32_t from_node, std::uint32_t to_node) const;

    std::uint32_t flow_field_count() const;
    std::uint32_t find_flow_field(std::string_view id) const;
    FlowFieldInfo flow_field(std::uint32_t index) const;

    std::uint32_t route_count() const;
    std::uint32_t find_route(std::string_view id) const;
    RouteInfo route(std::uint32_t index) const;

    /// For Ovenbird's own use.
    const AssetData& data() const { return *data_; }

private:
    explicit Asset(AssetData* data) : data_(data) {}

    AssetData* data_;
};

}  // namespace ovenbird::nav
