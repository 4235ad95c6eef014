// What `diff` and the header of ids know of a level.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::nav {

/// For Kind::elements.
std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& request);

/// For Kind::compare: where ground was lost or gained, and which nodes were cut off from each other or
/// joined.
std::optional<json::Object> compare_assets(const AssetRequest& before, const AssetRequest& after);

}  // namespace ovenbird::nav
