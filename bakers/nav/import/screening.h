// Looks over a mesh file before Assimp does, which accepts some damaged files and crashes on others.
#pragma once

#include "formats/common/files.h"

namespace ovenbird::nav {

/// Gives the bytes for Assimp to read, or nothing after an error. Text loses what Assimp would misread, such
/// as a byte order mark or indents.
std::optional<Bytes> screen_mesh_file(const std::filesystem::path& file, Bytes bytes,
                                      Diagnostics& diagnostics);

}  // namespace ovenbird::nav
