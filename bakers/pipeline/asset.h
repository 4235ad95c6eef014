// Inspects and converts a baked asset of any kind.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

/// By the header alone. Null after an error.
const Kind* kind_of_asset(const AssetRequest& asset);

/// Verifies the asset. Gives "kind", "version", "bytes" and the kind's figures.
std::optional<json::Object> describe_asset(const AssetRequest& asset);

std::optional<std::vector<AssetElement>> elements_of_asset(const AssetRequest& asset);

/// Converts to the format that the extension of `output` names. Writes nothing.
std::optional<Bytes> export_asset(const AssetRequest& asset, const std::filesystem::path& output,
                                  std::span<const Setting> settings);

}  // namespace ovenbird
