// Bakes what changed in a project.
#pragma once

#include "bakers/pipeline/inputs.h"
#include "bakers/pipeline/targets.h"

namespace ovenbird {

inline constexpr std::uintmax_t kDefaultCacheBytes = std::uintmax_t{5} << 30;

struct BuildOptions {
    std::filesystem::path project;  ///< The project file.
    std::filesystem::path folder;   ///< Assets keep their places within the project under it.
    std::filesystem::path cache;    ///< Empty for one inside `folder`.
    std::uintmax_t cache_bytes = kDefaultCacheBytes;
    Selection selection;
    bool fail_fast = false;  ///< Starts no more sources after one has failed.
    bool werror = false;
    unsigned threads = 0;
    BakeOptions bake;
};

struct BuiltAsset {
    enum class Outcome : std::uint8_t { skipped, failed, baked, reused };

    bool succeeded() const { return outcome == Outcome::baked || outcome == Outcome::reused; }

    Target target;
    Outcome outcome = Outcome::skipped;
    std::string why;  ///< Why the file had to be written. Empty when it was left alone.
    Diagnostics diagnostics;
    Inputs inputs;  ///< By paths that hold from the working folder.
};

struct BuildResult {
    std::size_t count(BuiltAsset::Outcome outcome) const;
    /// The project file and all that its sources read.
    Inputs inputs() const;

    std::vector<BuiltAsset> assets;  ///< The selected ones, in the project's order.
    std::vector<Target> targets;     ///< Selected or not.
    Inputs project;
    Diagnostics project_diagnostics;  ///< Those that belong to no one source.
    std::size_t tiles_baked = 0;
    std::size_t tiles_reused = 0;
};

/// `diagnostics` gets those of the project and of every source, in an order that does not depend on threads.
BuildResult build_project(const BuildOptions& options, Progress& progress, Diagnostics& diagnostics);

}  // namespace ovenbird
