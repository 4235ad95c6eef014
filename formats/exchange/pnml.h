// Place/transition nets in PNML, as the standard and the common tools write it.
#pragma once

#include "formats/common/files.h"
#include "formats/petri/net.h"

namespace ovenbird::pnml {

struct Document {
    petri::Net net;
    petri::Goal goal;  ///< From the file's final markings. Empty when it has none.
};

/// `file` is for messages. Warns of decoration that it skips, and refuses what would change the net's
/// meaning.
std::optional<Document> read(std::span<const std::byte> bytes, const std::filesystem::path& file,
                             Diagnostics& diagnostics);

/// Reading the text gives the same behaviour, ids, positions and goal. Warns when other tools may not.
std::string write(const petri::Net& net, const petri::Goal& goal, Diagnostics& diagnostics);

}  // namespace ovenbird::pnml
