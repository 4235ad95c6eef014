// Surfaces made by hand, so that the runtime is tested apart from the surface baker.
#pragma once

#include <ovenbird/nav_query.h>

#include "bakers/nav/asset/assemble.h"

namespace ovenbird::test {

/// Convex polygons that meet corner to corner, each within one tile.
struct Plan {
    struct Corner {
        std::int32_t x;
        std::int32_t z;
        float y = 0;

        friend auto operator<=>(const Corner&, const Corner&) = default;
    };
    struct Polygon {
        std::vector<Corner> corners;  ///< Wound as in TileMesh.
        std::uint8_t area = 0;
        std::uint16_t gate = nav::kNoGate;
    };

    nav::TileGrid grid;
    std::vector<Polygon> polygons;
};

/// Cells of one metre, x along a row and z down the rows: '.' is ground, a digit an area, 'A' to 'Z' a gate,
/// and anything else nothing. `tile_cells` is a power of two.
Plan draw_plan(const std::vector<std::string>& rows, int tile_cells = 8, float y = 0);

/// Rows for draw_plan: ground, with short runs of the letters in `patches`.
std::vector<std::string> random_rows(Random& random, std::string_view patches);

/// Splits some cells, and joins some neighbours into larger convex polygons, often with straight corners.
/// With `jitter` it first moves the corners that are not on a seam, so that few are left in line.
void scramble(Plan& plan, Random& random, bool jitter);

nav::Surface to_surface(const Plan& plan);

/// One profile, with as many areas and gates as the plan uses, and no pruning.
nav::AssemblyInput to_input(const Plan& plan);

/// An asset, opened and ready to ask. Throws when it cannot be made.
struct World {
    explicit World(const nav::AssemblyInput& input, nav::AssemblyMode mode = nav::AssemblyMode::full);
    explicit World(nav::Assembly made);

    struct Path : nav::PathResult {
        std::vector<nav::PathPoint> points;
    };
    /// Under `overlay`.
    Path path(const nav::Location& from, const nav::Location& to, bool exact = false);
    Path path(Vec3 from, Vec3 to, bool exact = false);
    Path path(Vec3 from, Vec3 to, nav::PathOptions options);

    nav::Assembly assembly;
    nav::Asset asset;
    nav::Mesh mesh;
    nav::Overlay overlay;
    nav::Query query;
};

World::Path ask(nav::Query& query, const nav::Location& from, const nav::Location& to,
                const nav::PathOptions& options = {});

template <class Object>
Bytes saved_state(const Object& object) {
    Bytes bytes(object.save({}));
    object.save(bytes);
    return bytes;
}

}  // namespace ovenbird::test
