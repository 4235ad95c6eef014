// The behaviour kind, for the pipeline's table.
#pragma once

#include "bakers/common/kind.h"
#include "formats/source/behaviour.h"

namespace ovenbird::behaviour {

Kind kind();

/// Reads a source, or imports BehaviorTree.CPP's XML.
std::optional<source::BehaviourFile> load_source(const std::filesystem::path& input, FileProvider& files,
                                                 Diagnostics& diagnostics);

}  // namespace ovenbird::behaviour
