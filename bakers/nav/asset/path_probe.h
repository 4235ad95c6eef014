// Asks an asset for paths in a person's terms: gates and areas by name, results as JSON.
#pragma once

#include <ovenbird/nav_query.h>

#include "bakers/nav/asset/inspect.h"

namespace ovenbird::nav {

struct PathEnds {
    Vec3 from;
    Vec3 to;
};

/// Six numbers a line. Skips empty lines, comments that start with #, and headings above the first numbers.
std::optional<std::vector<PathEnds>> read_path_queries(const std::filesystem::path& file,
                                                       Diagnostics& diagnostics);

struct ProbeSettings {
    bool exact = false;
    Snap snap;
    std::vector<std::string> open;
    std::vector<std::string> close;
    std::vector<Setting> costs;
};

class PathProbe {
public:
    /// The request's bytes must outlive the probe.
    static std::optional<PathProbe> open(const AssetRequest& request, const ProbeSettings& settings);

    /// Gives "status", "length", "cost", "points", and "links" when the path takes any.
    json::Object find(const PathEnds& ends);

    const OpenedAsset& opened() const { return opened_; }
    const Overlay& overlay() const { return overlay_; }

private:
    PathProbe(OpenedAsset opened, Overlay overlay, Query query, const ProbeSettings& settings);

    OpenedAsset opened_;
    Overlay overlay_;
    Query query_;
    bool exact_;
    Snap snap_;
    std::vector<PathPoint> points_;
};

}  // namespace ovenbird::nav
