// Agent profiles that many levels take from one file.
#pragma once

#include "bakers/nav/level/reporter.h"
#include "formats/common/files.h"

namespace ovenbird::nav {

/// Gives each profile that has `from` its values, and clears `from`. Gives the files that it asked for.
std::vector<std::filesystem::path> take_shared_profiles(std::vector<source::Profile>& profiles,
                                                        FileProvider& files, const Reporter& reporter);

}  // namespace ovenbird::nav
