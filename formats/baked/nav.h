// The arrays of a nav asset. docs/nav-runtime.md explains how they fit together.
#pragma once

#include <array>
#include <cstdint>

#include "formats/baked/container.h"

namespace ovenbird::baked::nav {

inline constexpr Tag kKind = tag("NAVM");
inline constexpr std::uint32_t kVersion = 1;

inline constexpr std::uint32_t kNone = 0xFFFFFFFF;
inline constexpr std::uint16_t kNoGate = 0xFFFF;
inline constexpr std::uint32_t kMaxProfiles = 256;
inline constexpr std::uint32_t kMaxAreas = 256;
inline constexpr std::uint32_t kMaxCorners = 32;
/// A tile's own coordinates run from 0 to this, both included.
inline constexpr std::int32_t kTileUnits = 32768;
/// Tile coordinates stay within this of 0.
inline constexpr std::int32_t kMaxTileCoordinate = 1 << 24;

/// A profile's tiles lie in a square of this many a side.
inline constexpr std::int32_t kMaxTileSpan = 1023;

/// The elements `first` to `first + count - 1` of another array.
struct Range {
    std::uint32_t first;
    std::uint32_t count;
};

// ---- Arrays that all profiles share.

inline constexpr Tag kText = tag("TEXT");  // char

inline constexpr Tag kProfiles = tag("PROF");
/// World x = origin + (tile.x * kTileUnits + vertex.x) * unit, and likewise z.
struct Profile {
    double origin;
    double unit;
    StringRef name;
    float radius;
    float height;
    float climb;
    float slope;
    float cell_size;
    std::uint32_t island_count;
};
static_assert(sizeof(Profile) == 48);

inline constexpr Tag kAreas = tag("AREA");
struct Area {
    StringRef name;
    float cost;
};

inline constexpr Tag kGates = tag("GATE");
struct Gate {
    StringRef id;
    std::uint32_t open;
};

inline constexpr Tag kLinks = tag("LINK");
struct Link {
    StringRef id;
    StringRef type;
    std::array<float, 3> from;
    std::array<float, 3> to;
    float cost;
    std::uint32_t gate;  ///< Or kNone.
    std::uint32_t two_way;
};

inline constexpr Tag kNodes = tag("NODE");
struct Node {
    StringRef id;
    StringRef type;
    std::array<float, 3> position;
    float facing;
    float radius;
    Range tags;
    Range properties;
};

inline constexpr Tag kNodeTags = tag("NTAG");  // StringRef

inline constexpr Tag kProperties = tag("PROP");
struct Property {
    double number;
    StringRef key;
    StringRef text;
    std::uint64_t type;  ///< 0 text, 1 number, 2 flag.
};
static_assert(sizeof(Property) == 32);

inline constexpr Tag kRoutes = tag("ROUT");
struct Route {
    StringRef id;
    Range stops;
    std::uint32_t loop;
};

inline constexpr Tag kStops = tag("STOP");
struct Stop {
    std::uint32_t node;
    float wait;
};

/// Optional. Two bits for each ordered pair of nodes, lowest bits first: the runtime's Visibility of node
/// `to` from node `from` is entry `from * node count + to`.
inline constexpr Tag kVisibility = tag("VISI");  // uint8

inline constexpr Tag kFlowFields = tag("FLOW");
struct FlowField {
    StringRef id;
    float cell_size;
    Range goals;
};
inline constexpr Tag kFlowGoals = tag("FGOL");  // uint32: a node

// ---- A tile's block. It names nothing outside itself but areas and gates.

/// The header is followed by these arrays in this order, each starting at a multiple of 4 bytes: Vertex,
/// Polygon (and one more, which ends the last ranges), Corner, Piece, Slot, Triangle, and covers (uint16).
/// A reader ignores what comes after them.
struct BlockHeader {
    std::uint32_t vertex_count;
    std::uint32_t outline_vertex_count;  ///< The first ones, which polygons use.
    std::uint32_t polygon_count;
    std::uint32_t corner_count;
    std::uint32_t piece_count;
    std::uint32_t slot_count;
    std::uint32_t triangle_count;
    std::uint32_t cover_count;
    float min_y;
    float max_y;
};

/// The polygons that use one vertex form a single fan in a single piece.
struct Vertex {
    std::uint16_t x;
    std::uint16_t z;
    float y;  ///< World height.
};

/// Polygon::box counts in steps of 1 << kBoxShift units.
inline constexpr int kBoxShift = 8;

/// Convex. It and the triangles are wound so that (b.x - a.x) * (c.z - a.z) >= (b.z - a.z) * (c.x - a.x).
struct Polygon {
    std::uint32_t first_corner;
    std::uint32_t ways;  ///< A bit for each edge that is neither a wall nor a dead end.
    // Its heights come from its own triangles, whose middles lie in it, and from its cover, which lists the
    // others that reach into it. Each range ends where the next polygon's starts.
    std::uint32_t first_triangle;
    std::uint32_t first_cover;
    std::uint16_t piece;
    std::uint8_t corner_count;
    std::uint8_t area;
    std::array<std::uint8_t, 4> box;  ///< Least x, least z, greatest x, greatest z; all rounded down.
};
static_assert(sizeof(Polygon) == 24);

/// What lies across an edge.
enum class Edge : std::uint8_t {
    wall,
    inner,     ///< A polygon of the same piece.
    dead_end,  ///< Likewise, but a branch whose only way out, links aside, is back through this edge.
    border,    ///< A polygon of another piece of this tile.
    seam,      ///< Another tile.
};

/// A polygon's corner, and its edge from there to the next corner.
struct Corner {
    std::uint16_t vertex;
    std::uint16_t neighbour;      ///< A polygon; for a seam, a slot.
    std::uint8_t neighbour_edge;  ///< Which of that polygon's edges this one is.
    Edge edge;
    std::uint16_t x;  ///< Those of the vertex, repeated where searches read them.
    std::uint16_t z;
};
static_assert(sizeof(Corner) == 10);

/// The connected polygons of one area and one gate.
struct Piece {
    float size;  ///< In square units.
    std::uint16_t gate;
    std::uint16_t area;
};

/// An edge on the tile's border. The profile's seams say what it meets, so a block never changes when its
/// neighbour does.
struct Slot {
    std::uint16_t polygon;
    std::uint16_t edge;
};

using Triangle = std::array<std::uint16_t, 3>;

/// Where each array of a block starts, in bytes from its header.
struct BlockLayout {
    explicit constexpr BlockLayout(const BlockHeader& header)
        : polygons(after<Vertex>(vertices, header.vertex_count)),
          corners(after<Polygon>(polygons + sizeof(Polygon), header.polygon_count)),
          pieces(after<Corner>(corners, header.corner_count)),
          slots(after<Piece>(pieces, header.piece_count)),
          triangles(after<Slot>(slots, header.slot_count)),
          covers(after<Triangle>(triangles, header.triangle_count)),
          end(after<std::uint16_t>(covers, header.cover_count)) {}

    std::uint64_t vertices = sizeof(BlockHeader);
    std::uint64_t polygons, corners, pieces, slots, triangles, covers, end;

private:
    template <class T>
    static constexpr std::uint64_t after(std::uint64_t start, std::uint64_t count) {
        return (start + count * sizeof(T) + 3) / 4 * 4;
    }
};

// ---- Arrays of one profile, which is their index in the container's table. Those with an element for each
// slot, piece or vertex run through the tiles in order.

inline constexpr Tag kBlocks = tag("BLOK");  // uint32: the blocks, one after another

inline constexpr Tag kTiles = tag("TILE");
/// Sorted by x and then z.
struct Tile {
    std::int32_t x;
    std::int32_t z;
    std::uint32_t words;  ///< The size of its block, in units of 4 bytes.
};

inline constexpr Tag kSeams = tag("SEAM");
/// For each slot, the edge that it meets.
struct Seam {
    std::uint32_t tile;  ///< With kNone the slot is a wall.
    Slot slot;
};

inline constexpr Tag kPieceRegions = tag("PREG");  // uint32 for each piece

inline constexpr Tag kRegions = tag("REGN");
struct Region {
    std::uint32_t island;
    std::uint32_t group;  ///< Islands that links join, in either direction, share it. Below island_count.
    float size;           ///< In square metres.
    std::uint16_t gate;
    std::uint16_t area;
    Range exits;
};

inline constexpr Tag kExits = tag("EXIT");
struct Exit {
    std::uint32_t region;
    std::uint32_t link;  ///< Or kNone.
};

/// A point on the mesh.
struct Anchor {
    std::array<float, 3> position;
    std::uint32_t tile;  ///< With kNone it is nowhere.
    std::uint32_t polygon;
};
inline constexpr Tag kLinkEnds = tag("LEND");     // Anchor: from and to of each link
inline constexpr Tag kNodeAnchors = tag("NANC");  // Anchor for each node
inline constexpr Tag kJoinRanges = tag("JRNG");   // Range of kJoins for each node
inline constexpr Tag kJoins = tag("JOIN");        // uint32: a node
inline constexpr Tag kRouteUses = tag("RUSE");    // uint8 for each route: 1 if it is meant for the profile

/// Optional. For each outline vertex, the shortest distances to its group's landmarks, seen from above and
/// rounded down to steps. They are taken with every gate open and every link two-way, so they remain lower
/// bounds whatever the game closes.
inline constexpr Tag kLandmarks = tag("LMRK");
inline constexpr std::size_t kLandmarkCount = 8;
using Distances = std::array<std::int16_t, kLandmarkCount>;
inline constexpr Tag kLandmarkSteps = tag("LSTP");  // float for each group: a step, in tile units

/// Optional. Each tile has a range of words: a FlowPatch for each field and each polygon, in that order, and
/// then their cells. The range is empty where no field reaches.
inline constexpr Tag kFlowRanges = tag("FRNG");  // Range for each tile
inline constexpr Tag kFlowWords = tag("FDAT");   // uint32

/// The cells around one polygon, in rows along x. Cell (x, z) has its middle at (x, z) * cell_size.
struct FlowPatch {
    std::uint32_t first_word;  ///< From the start of the tile's range.
    std::int32_t x;
    std::int32_t z;
    std::uint16_t width;  ///< 0 where the field leads nowhere.
    std::uint16_t depth;
};

/// The lowest two bits of FlowCell::way. Above them are an index, or x and then z in 15 signed bits each.
enum class FlowWay : std::uint8_t {
    heading,  ///< x and z are a direction.
    aim,      ///< x and z lead from the cell's middle to a point to make for, in kFlowSteps a cell.
    link,     ///< The index is of the entry in kLinkEnds to make for.
    goal,     ///< The index is of a node.
};

inline constexpr std::int32_t kFlowSteps = 4096;

struct FlowCell {
    float time;  ///< Negative where the field leads nowhere.
    std::uint32_t way;
};

// ---- An .obtiles file: a container of kResidentKind, and then one of kTileKind for each tile.

/// As kKind, but with kTileFiles in place of the arrays that a tile's own container has.
inline constexpr Tag kResidentKind = tag("NAVR");
/// One tile's part of kBlocks, kSeams, kPieceRegions, kLandmarks and kFlowWords.
inline constexpr Tag kTileKind = tag("NAVT");

inline constexpr Tag kTileFiles = tag("TFIL");
struct TileFile {
    std::uint64_t offset;    ///< From the end of the resident container.
    std::uint64_t checksum;  ///< As in its header, which ties it to this bake.
    std::uint64_t size;
    float min_y;
    float max_y;
};

// ---- Saved state: the container's header with no arrays, and then what each `save` writes.

inline constexpr Tag kSavedOverlay = tag("NOVL");
inline constexpr Tag kSavedObstacles = tag("NOBS");
inline constexpr Tag kSavedKnowledge = tag("NKNW");
inline constexpr Tag kSavedClaims = tag("NCLM");
inline constexpr std::uint32_t kSaveVersion = 1;

}  // namespace ovenbird::baked::nav
