// Reads the trees of BehaviorTree.CPP's XML, format 4.
#pragma once

#include "formats/common/files.h"
#include "formats/source/behaviour.h"

namespace ovenbird {

/// Each tree becomes a behaviour, the main one first. `files` reads what the text includes.
std::optional<source::BehaviourFile> import_behaviortree(std::string_view text,
                                                         const std::filesystem::path& file,
                                                         FileProvider& files, Diagnostics& diagnostics);

}  // namespace ovenbird
