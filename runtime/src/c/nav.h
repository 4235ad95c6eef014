// The handles of navigation, for the parts of the C API that build on it.
#pragma once

#include <ovenbird/c/nav.h>
#include <ovenbird/nav_live.h>
#include <ovenbird/nav_query.h>

#include "runtime/src/c/bridge.h"

struct ob_nav : ovenbird::c::Handle<ovenbird::nav::Asset> {
    ~ob_nav() {
        for (ovenbird::nav::LiveMesh* mesh : live) ovenbird::destroy_object(allocator, mesh);
    }

    ovenbird::Buffer<ovenbird::nav::LiveMesh*> live = {};  ///< For each profile, or empty.
};
struct ob_nav_overlay : ovenbird::c::Handle<ovenbird::nav::Overlay> {};
struct ob_nav_query : ovenbird::c::Handle<ovenbird::nav::Query> {};

namespace ovenbird::c {

/// The live one, if there is one. Nothing without the asset or the profile.
std::optional<nav::Mesh> mesh_of(const ob_nav* level, std::uint32_t profile);

inline const nav::Overlay* overlay_in(const ob_nav_overlay* overlay) {
    return overlay == nullptr ? nullptr : &overlay->value;
}

/// Null is nowhere.
nav::Location location_in(const Context& context, const ob_nav_location* location);
ob_nav_location location_out(const Context& context, const nav::Location& location);
/// The engine's unit vector for an angle in degrees about +Y.
ob_vec3 facing_out(const Context& context, float degrees);

nav::PathOptions path_options_in(const ob_nav_path_options* options);
/// The caller's array, for a search to write to. path_out then converts it where it lies.
std::span<nav::PathPoint> points_in(ob_nav_point* points, std::uint32_t capacity);
ob_status path_out(const Context& context, const nav::PathResult& result, std::span<nav::PathPoint> points,
                   ob_nav_path& path);

}  // namespace ovenbird::c
