#include <fmt/core.h>

#include <algorithm>

#include "formats/exchange/nav/welded_mesh.h"
#include "formats/exchange/nav/writers.h"

namespace ovenbird::nav {
namespace {

/// In OBJ a space ends a name, # starts a comment and a backslash joins lines.
std::string group_name(std::string_view area) {
    std::string name(area.empty() ? "_" : area);
    std::ranges::replace_if(name, [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\'; }, '_');
    return name;
}

}  // namespace

std::string write_obj(const Asset& asset, Mesh mesh) {
    WeldedMesh welded = weld(mesh);
    std::ranges::stable_sort(welded.triangles, {}, &WeldedMesh::Triangle::area);
    std::string text = "# Ovenbird navmesh. Metres, +Y up.\n";
    const auto out = std::back_inserter(text);
    for (const Vec3 vertex : welded.vertices)
        fmt::format_to(out, "v {} {} {}\n", vertex.x, vertex.y, vertex.z);
    std::uint32_t area = kNone;
    for (const WeldedMesh::Triangle& triangle : welded.triangles) {
        if (triangle.area != area)
            fmt::format_to(out, "g {}\n", group_name(asset.area(area = triangle.area).name));
        const auto [a, b, c] = triangle.corners;
        fmt::format_to(out, "f {} {} {}\n", a + 1, b + 1, c + 1);
    }
    return text;
}

}  // namespace ovenbird::nav
