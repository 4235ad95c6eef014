#include "bakers/nav/import/model.h"

#include <fmt/core.h>

#include <algorithm>

#include "bakers/nav/import/affine.h"

namespace ovenbird::nav {
namespace {

Affine placement(const source::Mesh& mesh) {
    Affine transform = Affine::scaling(mesh.units, mesh.units, mesh.units);
    if (mesh.up == source::UpAxis::z) transform = Affine::rotation(0, -90) * transform;
    transform = Affine::rotation(2, mesh.rotation.z) * Affine::rotation(1, mesh.rotation.y) *
                Affine::rotation(0, mesh.rotation.x) *
                Affine::scaling(mesh.scale.x, mesh.scale.y, mesh.scale.z) * transform;
    transform.rows[0][3] = mesh.position.x;
    transform.rows[1][3] = mesh.position.y;
    transform.rows[2][3] = mesh.position.z;
    return transform;
}

bool in_range(Vec3 point) {
    return std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <=
           source::kCoordinateRange.high;
}

}  // namespace

std::optional<Model> place_model(Model model, const source::Mesh& mesh, Diagnostics& diagnostics) {
    const auto too_far = [&](const std::string& name) {
        diagnostics.add(
            {.code = "mesh.too-far",
             .message = fmt::format("the object \"{}\" reaches past the limit of {:.0f} km from the "
                                    "origin; check the mesh's units and position",
                                    name, source::kCoordinateRange.high / 1000),
             .element = mesh.id});
        return std::nullopt;
    };
    const Affine transform = placement(mesh);
    for (Model::Part& part : model.parts) {
        if (!transform_part(part, transform) || !in_range(part.bounds.min) || !in_range(part.bounds.max))
            return too_far(part.name);
    }
    for (Model::Empty& empty : model.empties) {
        transform_empty(empty, transform);
        if (!is_finite(empty.position) || !in_range(empty.position)) return too_far(empty.name);
    }
    return model;
}

void add_to_scene(Scene& scene, const Model& model, std::span<const source::Marking> markings,
                  std::span<const std::uint8_t> areas) {
    using Use = source::Marking::Use;
    std::optional<std::uint32_t> instance;
    for (std::size_t index = 0; index < model.parts.size(); ++index) {
        const Model::Part& part = model.parts[index];
        const Use use = markings.empty() ? Use::walkable : markings[index].use;
        if (use == Use::ignored) continue;
        if (instance != part.instance)
            scene.object_starts.push_back(static_cast<std::uint32_t>(scene.triangles.size()));
        instance = part.instance;
        const auto base = static_cast<std::uint32_t>(scene.vertices.size());
        const std::uint8_t area = areas.empty() ? 0 : areas[index];
        scene.vertices.insert(scene.vertices.end(), part.vertices.begin(), part.vertices.end());
        for (const auto& [a, b, c] : part.triangles)
            scene.triangles.push_back({{base + a, base + b, base + c}, area, use == Use::obstacle});
    }
}

std::optional<Scene> import_scene(const std::filesystem::path& file, Diagnostics& diagnostics, float units,
                                  source::UpAxis up) {
    FileProvider files;
    std::optional<Model> model = import_model(file, files, diagnostics);
    if (model) model = place_model(std::move(*model), {.units = units, .up = up}, diagnostics);
    if (!model) return std::nullopt;
    Scene scene;
    add_to_scene(scene, *model);
    return scene;
}

}  // namespace ovenbird::nav
