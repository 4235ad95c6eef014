// Bakes and validates a level. The command line and the editor's preview both go through it.
#pragma once

#include "bakers/common/kind.h"
#include "bakers/nav/asset/assemble.h"
#include "bakers/nav/import/model.h"
#include "bakers/nav/surface/surface_baker.h"

namespace ovenbird::nav {

struct PlacedMesh {
    std::string id;
    /// In world space. The same object as in the last bake, unless the file or its transform changed.
    std::shared_ptr<const Model> model;
    std::vector<source::Marking> markings;  ///< For each part, after rules and overrides.
};

struct BakedProfile {
    std::string id;
    SurfaceSettings settings;
    std::vector<Volume> volumes;
    std::vector<std::string> volume_ids;  ///< The area or gate behind each volume.
    Surface surface;                      ///< Before islands are pruned; the asset has what is left.
    std::size_t tiles_redone = 0;
    ProfileReport report;
};

/// Immutable, so any thread may read it. After an error it holds as much as could be made.
struct LevelBake {
    std::vector<PlacedMesh> meshes;  ///< Those that could be read.
    std::shared_ptr<const Geometry> geometry;
    /// The level's nodes that are not pending, moved to their empties, and then one for each other empty. To
    /// edit one of those, copy it into the level; to move it, also clear Node::empty.
    std::vector<source::Node> nodes;
    std::vector<std::string> areas;  ///< By the index that polygons carry. 0 is "ground".
    std::vector<std::string> gates;  ///< Likewise.
    std::vector<BakedProfile> profiles;
    Bytes asset;  ///< Empty if nothing could be baked. It is there despite failed validation.
    /// `asset`, opened. Its profiles, nodes, areas and gates are in the order of the lists above.
    std::optional<Asset> opened;
    Diagnostics diagnostics;
    std::chrono::duration<double> time{};  ///< Without reading files.
};

/// Keeps models, geometry and tiles between bakes, so that an edit redoes only what it touches and still
/// gives the bytes of a fresh bake. Use it from one thread at a time.
class LevelBaker {
public:
    enum class Purpose : std::uint8_t {
        ship,
        preview,  ///< May leave out search data that only makes queries faster.
        raw,      ///< As ship, with no validation: for a bare mesh, which nobody has marked up.
    };

    /// Bakes every profile, unless one is named. `tiles` keeps tiles between runs.
    explicit LevelBaker(Purpose purpose = Purpose::ship, std::string only_profile = {},
                        PartCache* tiles = nullptr);
    ~LevelBaker();

    /// `file` is where the level is or will be saved; it is not read. Null only when cancelled, and what was
    /// done until then is kept for the next bake.
    std::shared_ptr<const LevelBake> bake(const source::Level& level, const std::filesystem::path& file,
                                          FileProvider& files, Progress& progress,
                                          const source::Places& places = {});

    /// The meshes alone, to show while the first bake runs. The bake reuses them.
    std::vector<PlacedMesh> load_meshes(const source::Level& level, const std::filesystem::path& file,
                                        FileProvider& files, Diagnostics& diagnostics);

    /// Every file that the last level's meshes and profiles were read from or missed, for a watcher.
    std::vector<std::filesystem::path> files_read() const;

    /// Files are read once. After this, the meshes that needed this one are read again.
    void file_changed(const std::filesystem::path& file);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Reads a level source or a raw mesh, applies the options, and bakes it. Null after an error or when
/// cancelled. `level`, if given, receives the source as it was baked.
std::shared_ptr<const LevelBake> bake_level_file(const BakeRequest& request, source::Level* level = nullptr);

}  // namespace ovenbird::nav
