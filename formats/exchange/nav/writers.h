// A navmesh in other people's formats.
#pragma once

#include <ovenbird/nav.h>

#include "formats/common/files.h"

namespace ovenbird::nav {

/// The triangles that follow the ground: welded, facing up, with a group for each area.
std::string write_obj(const Asset& asset, Mesh mesh);

/// A map seen from above, with -Z at the top.
std::string write_svg(const Asset& asset, Mesh mesh);

/// The width of Detour's polygon references. Its files do not say which they were written for.
enum class DetourRefs : std::uint8_t { bits32, bits64 };

/// A tile set as RecastDemo saves it. Warns of what Detour cannot hold; diagnostics name no file.
std::optional<Bytes> write_detour(const Asset& asset, Mesh mesh, DetourRefs refs, Diagnostics& diagnostics);

}  // namespace ovenbird::nav
