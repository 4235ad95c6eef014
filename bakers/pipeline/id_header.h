// A C header with a constant for each id, so that a renamed gate or step breaks the game's build, not the
// game.
#pragma once

#include <map>

#include "bakers/common/kind.h"

namespace ovenbird {

class IdHeader {
public:
    /// `name` is the asset's path in the output folder. False after an error.
    bool add(const std::filesystem::path& name, const AssetRequest& asset);

    std::string text() const;

private:
    struct Constant {
        std::string origin;  ///< Tells apart two ids that come to one name.
        std::string value;
    };

    std::map<std::string, std::vector<Constant>> constants_;
};

}  // namespace ovenbird
