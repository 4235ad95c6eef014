// The files of one campaign.
#pragma once

#include "formats/common/files.h"
#include "formats/petri/net.h"
#include "formats/source/quest.h"

namespace ovenbird::quest {

inline constexpr std::size_t kMaxSourceFiles = 10'000;

struct SourceFile {
    std::filesystem::path path;
    source::QuestFile content;
};

/// The file that is baked comes first, and then each file that it includes, once.
using Sources = std::vector<SourceFile>;

/// Reads a *.quest.json with all that it includes, or a .pnml. `unsaved` documents stand in for their files.
std::optional<Sources> load_sources(const std::filesystem::path& input, FileProvider& files,
                                    Diagnostics& diagnostics, std::span<const SourceFile> unsaved = {});

/// A plain net, such as one read from PNML, as a source. The ids of its arcs and goals start with
/// `id_prefix`.
source::QuestFile source_of_net(const petri::Net& net, const petri::Goal& goal,
                                std::string_view id_prefix = {});

}  // namespace ovenbird::quest
