// What `diff` and the header of ids know of a campaign.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird::quest {

std::optional<std::vector<AssetElement>> elements_of(const AssetRequest& asset);

}  // namespace ovenbird::quest
