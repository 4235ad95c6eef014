// A mesh file as named objects and empties, read with Assimp.
#pragma once

#include "bakers/nav/surface/scene.h"
#include "formats/common/files.h"
#include "formats/source/level.h"

namespace ovenbird::nav {

/// Counted after instances are copied out, in one file and in a whole level.
inline constexpr std::size_t kMaxTriangles = 50'000'000;

struct Model {
    /// One instance of an object, in one material. The parts of an instance are adjacent.
    struct Part {
        std::string name;                 ///< Of the object. Never empty; instances may share it.
        std::vector<std::string> groups;  ///< The names above it in the file's tree.
        std::uint32_t instance = 0;
        std::string material;
        std::array<float, 3> colour{0.6F, 0.6F, 0.6F};  ///< The material's, from 0 to 1.
        std::vector<Vec3> vertices;
        std::vector<std::array<std::uint32_t, 3>> triangles;  ///< Anticlockwise, seen from the front.
        Box bounds;
    };

    struct Empty {
        std::string name;  ///< Unique in the model.
        Vec3 position;
        Vec3 forward;  ///< Its -Z axis.
        Vec3 up;       ///< Its +Y axis.
    };

    std::vector<Part> parts;
    std::vector<Empty> empties;
};

/// The extensions of the formats that are tested. Others that Assimp reads are taken too.
inline constexpr std::array<std::string_view, 7> kMeshExtensions{".obj", ".gltf", ".glb", ".fbx",
                                                                 ".dae", ".ply",  ".stl"};

bool is_mesh_file(const std::filesystem::path& file);

/// With the file's own transforms, units and up axis applied. It has at least one triangle or empty.
std::optional<Model> import_model(const std::filesystem::path& file, FileProvider& files,
                                  Diagnostics& diagnostics);

/// In the world, as `mesh` places it. Gives nothing, after an error, if that is past the coordinate limit.
std::optional<Model> place_model(Model model, const source::Mesh& mesh, Diagnostics& diagnostics);

/// Adds a model's triangles. `markings` and `areas` (indices) have one entry for each part, or none for
/// plain walkable ground.
void add_to_scene(Scene& scene, const Model& model, std::span<const source::Marking> markings = {},
                  std::span<const std::uint8_t> areas = {});

/// A whole file as walkable geometry.
std::optional<Scene> import_scene(const std::filesystem::path& file, Diagnostics& diagnostics,
                                  float units = 1, source::UpAxis up = source::UpAxis::y);

}  // namespace ovenbird::nav
