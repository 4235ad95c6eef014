// Writes a campaign as an .obquest, and reads one back for the tools.
#pragma once

#include "bakers/common/kind.h"
#include "bakers/quest/campaign.h"

namespace ovenbird::quest {

/// Proves nothing, so it is quick enough for a preview. `proof` is what `info` will report.
Bytes write_asset(const Campaign& campaign, const json::Object& proof = {});

/// Verifies an asset and gives it back without source files, properties, level maps, and the endings of
/// single elements. For a patch check, take `net` and `migrations`.
std::optional<Campaign> read_asset(const AssetRequest& asset, json::Object* proof = nullptr);

}  // namespace ovenbird::quest
