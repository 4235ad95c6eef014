#include "runtime/src/crowd/footing.h"

#include "runtime/src/nav/locate.h"
#include "runtime/src/nav/trace.h"

namespace ovenbird::crowd {
namespace {

/// Tries the polygon's triangles from the one that served last time.
float height_from(const nav::Face& part, nav::Point point, std::uint32_t& last) {
    const nav::Face face = part.whole();
    const nav::TileView& tile = *face.tile;
    const std::uint32_t count = tile.header->min_y < tile.header->max_y ? face.triangle_count() : 0;
    for (std::uint32_t tried = 0; tried < count; ++tried, ++last) {
        if (last >= count) last = 0;
        const nav::stored::Triangle& corners = face.triangle(last);
        const nav::Point a = tile.point(corners[0]) - point;
        const nav::Point b = tile.point(corners[1]) - point;
        const nav::Point c = tile.point(corners[2]) - point;
        const double u = cross(b, c);
        const double v = cross(c, a);
        const double w = cross(a, b);
        if (std::min({u, v, w}) <= 0) continue;
        const auto y = [&](std::size_t corner) { return tile.vertices[corners[corner]].y; };
        return static_cast<float>((u * y(0) + v * y(1) + w * y(2)) / (u + v + w));
    }
    return nav::height_in(part, point);
}

}  // namespace

nav::Location step_to(nav::Mesh mesh, const Body& body, Flat to, std::uint32_t& triangle) {
    const nav::Face face = mesh.data().face(body.location.polygon);
    const nav::Point point = mesh.data().to_point(raised(to));
    if (nav::nearest_in(face, point) != point) return mesh.slide(body.location, raised(to), body.overlay);
    return {raised(to, height_from(face, point, triangle)), body.location.polygon};
}

std::optional<Wall> wall_before(nav::Mesh mesh, const Body& body, Flat to) {
    const nav::MeshData& data = mesh.data();
    const nav::Face face = data.face(body.location.polygon);
    const nav::Point from = nav::strictly_inside(face, data.to_point(body.location.position));
    const nav::Trace hit = nav::trace(data, nav::Ground(data.rules(body.overlay), face), face, from,
                                      nav::on_lattice(data.to_point(raised(to))));
    if (!hit.blocked()) return std::nullopt;
    const nav::Point along = hit.face.point(hit.face.next(hit.wall)) - hit.face.point(hit.wall);
    const Flat normal = unit(Flat{static_cast<float>(-along.z), static_cast<float>(along.x)});
    return Wall{normal, std::max(dot(body.at() - flat(data.to_world(hit.end, 0)), normal), 0.0F)};
}

}  // namespace ovenbird::crowd
