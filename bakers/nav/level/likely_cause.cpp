#include "bakers/nav/level/likely_cause.h"

#include <fmt/core.h>

#include "bakers/nav/import/affine.h"

namespace ovenbird::nav {
namespace {

std::vector<const Model::Part*> walkable_parts(std::span<const PlacedMesh> meshes) {
    std::vector<const Model::Part*> parts;
    for (const PlacedMesh& mesh : meshes) {
        for (std::size_t index = 0; index < mesh.markings.size(); ++index) {
            if (mesh.markings[index].use == source::Marking::Use::walkable)
                parts.push_back(&mesh.model->parts[index]);
        }
    }
    return parts;
}

/// Of at least one part.
Box extent_of(std::span<const Model::Part* const> parts) {
    Box box = parts.front()->bounds;
    for (const Model::Part* part : parts) box = merged(box, part->bounds);
    return box;
}

/// Compares the area of the faces that look along each axis, to within 45 degrees. Empty if they look right.
std::string wrong_way_round(std::span<const Model::Part* const> parts) {
    double up = 0;
    double down = 0;
    double along_z = 0;
    for (const Model::Part* part : parts) {
        const std::vector<Vec3>& at = part->vertices;
        for (const auto& [a, b, c] : part->triangles) {
            const Vec3 normal = cross(at[b] - at[a], at[c] - at[a]);
            const float size = length(normal);
            const float mostly = size / std::sqrt(2.0F);
            if (normal.y > mostly) up += size;
            if (normal.y < -mostly) down += size;
            if (normal.z > mostly) along_z += size;
        }
    }
    if (along_z > 2 * std::max(up, down))
        return "most faces look along +Z, so check the up axis (--set up=z, or the mesh's \"up\")";
    if (down > 2 * up)
        return "most level faces look down, so check their winding: a floor's corners run anticlockwise from "
               "above";
    return {};
}

}  // namespace

std::string why_nothing_is_walkable(std::span<const PlacedMesh> meshes, const SurfaceSettings& settings) {
    if (std::ranges::all_of(meshes, [](const PlacedMesh& mesh) { return mesh.markings.empty(); }))
        return "the meshes have no triangles";
    const std::vector<const Model::Part*> parts = walkable_parts(meshes);
    if (parts.empty()) return "every object is marked as ignored or as an obstacle";
    const auto [low, high] = extent_of(parts);
    if (settings.bounds && !touch(*settings.bounds, {low, high})) {
        return fmt::format(
            "the bounds miss the geometry, which reaches from {:.1f}, {:.1f}, {:.1f} to {:.1f}, {:.1f}, "
            "{:.1f}",
            low.x, low.y, low.z, high.x, high.y, high.z);
    }
    const Vec3 size = high - low;
    const float width = 2 * std::max(settings.radius, settings.drop_margin) + settings.cell_size;
    const std::string measured =
        fmt::format("the geometry measures {:.4g} × {:.4g} × {:.4g} m", size.x, size.y, size.z);
    std::string orientation = wrong_way_round(parts);
    if (std::max({size.x, size.y, size.z}) < 3 * width) {
        return fmt::format(
            "{}, and the agent is {} m wide, so check the units (--set scale=N, or the mesh's \"units\"){}{}",
            measured, 2 * settings.radius, orientation.empty() ? "" : "; also, ", orientation);
    }
    if (!orientation.empty()) return orientation;
    return measured +
           "; check the units (scale), the up axis (up), the faces' winding, and the agent's size and slope";
}

std::string why_little_is_walkable(std::span<const PlacedMesh> meshes, float area) {
    constexpr float kLittle = 0.1F;
    const std::vector<const Model::Part*> parts = walkable_parts(meshes);
    if (parts.empty()) return {};
    const auto [low, high] = extent_of(parts);
    const Vec3 size = high - low;
    return area < kLittle * size.x * std::max(size.y, size.z) ? wrong_way_round(parts) : "";
}

}  // namespace ovenbird::nav
