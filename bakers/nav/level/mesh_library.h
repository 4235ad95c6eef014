// A level's meshes: read once, placed again only when their transform changes, and marked by the rules.
#pragma once

#include <map>

#include "bakers/nav/level/level_baker.h"
#include "bakers/nav/level/reporter.h"

namespace ovenbird::nav {

class MeshLibrary {
public:
    /// Leaves out, after an error, each mesh that cannot be read. Forgets what the level no longer uses.
    std::vector<PlacedMesh> load(const source::Level& level, FileProvider& files, const Reporter& reporter);

    std::vector<std::filesystem::path> files_read() const;
    void file_changed(const std::filesystem::path& file);

private:
    struct Placement {
        source::Mesh transform;  ///< With nothing else set.
        std::shared_ptr<const Model> model;
    };
    struct Import {
        std::optional<Model> model;
        Diagnostics diagnostics;
        std::vector<std::filesystem::path> files;
        std::vector<Placement> placements;
    };

    Import& import(const std::filesystem::path& file, FileProvider& files);

    std::map<std::filesystem::path, Import> imports_;
};

}  // namespace ovenbird::nav
