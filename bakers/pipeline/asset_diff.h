// What a rebake lost or gained.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

struct AssetDiff {
    struct Change {
        std::string category;  ///< Empty, as is the id, for a figure of the whole asset.
        std::string id;
        std::string fact;
        json::Value before;
        json::Value after;
    };

    std::string_view kind;
    bool identical = false;
    std::vector<AssetElement> lost;
    std::vector<AssetElement> gained;
    std::vector<Change> changed;
    json::Object own;  ///< From Kind::compare.
};

std::optional<AssetDiff> diff_assets(const AssetRequest& before, const AssetRequest& after);

}  // namespace ovenbird
