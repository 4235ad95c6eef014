// What the nav kind does with a finished asset: opens it, describes it and exports it.
#pragma once

#include <ovenbird/nav.h>

#include "bakers/common/kind.h"

namespace ovenbird::nav {

struct OpenedAsset {
    Asset asset;
    Mesh mesh;  ///< Of the profile that was asked for.
};

std::optional<OpenedAsset> open_asset(const AssetRequest& request);

/// Square metres, seen from above.
double area_of(Mesh mesh);

/// For Kind::describe.
std::optional<json::Object> describe_asset(const AssetRequest& request);

/// For Kind::exporters: .obj, .svg and .navmesh.
std::span<const Exporter> exporters();

}  // namespace ovenbird::nav
