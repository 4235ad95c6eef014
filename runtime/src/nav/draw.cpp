#include <ovenbird/debug_draw.h>

#include <numbers>

#include "runtime/src/nav/data.h"

namespace ovenbird::nav {
namespace {

constexpr std::uint32_t kGround = 0x3C9BDC60;
constexpr std::uint32_t kArea = 0xE6A53260;
constexpr std::uint32_t kOpen = 0x46BE6E60;
constexpr std::uint32_t kShut = 0xDC463C60;
constexpr std::uint32_t kWall = 0x1E4B6EFF;
constexpr std::uint32_t kEdge = 0x1E4B6E50;
constexpr std::uint32_t kNode = 0xFFFFFFFF;
constexpr std::uint32_t kRoute = 0xF0D246FF;
constexpr std::uint32_t kOpaque = 0xFF;

struct Painter {
    const Mesh& mesh;
    const AssetData& asset;
    const DebugDraw& out;
    const Overlay* overlay;

    bool shut(std::uint32_t gate) const {
        if (gate >= asset.gates.size()) return false;
        return overlay != nullptr ? !overlay->gate_open(gate) : asset.gates[gate].open == 0;
    }

    void ground(std::uint32_t tile) const {
        for (std::uint32_t index = 0; index < mesh.triangle_count(tile); ++index) {
            const auto [corners, polygon] = mesh.triangle(tile, index);
            const PolygonInfo info = mesh.polygon(polygon);
            std::uint32_t colour = info.gate != kNone ? kOpen : info.area != 0 ? kArea : kGround;
            if (shut(info.gate) || (overlay != nullptr && overlay->area_cost(info.area) == kForbidden))
                colour = kShut;
            out.triangle(corners[0], corners[1], corners[2], colour);
        }
    }

    void outline(PolygonRef polygon, std::uint32_t parts) const {
        const std::uint32_t count = mesh.polygon(polygon).corner_count;
        for (std::uint32_t index = 0; index < count; ++index) {
            const auto [position, other] = mesh.corner(polygon, index);
            const bool wall = other.tile == kNone;
            const bool drawn_already =
                std::pair(other.tile, other.index) < std::pair(polygon.tile, polygon.index);
            if (drawn_already || (parts & (wall ? kDrawWalls : kDrawEdges)) == 0) continue;
            out.line(position, mesh.corner(polygon, (index + 1) % count).position, wall ? kWall : kEdge);
        }
    }

    void links() const {
        for (std::uint32_t link = 0; link < asset.links.size(); ++link) {
            const auto [from, to] = mesh.link_ends(link);
            if (!from) continue;
            const bool off =
                shut(asset.links[link].gate) || (overlay != nullptr && !overlay->link_enabled(link));
            const std::uint32_t colour = (off ? kShut : kOpen) | kOpaque;
            out.line(from.position, to.position, colour);
            out.circle(to.position, mesh.agent().radius, colour);
            if (asset.links[link].two_way != 0) out.circle(from.position, mesh.agent().radius, colour);
        }
    }

    void nodes() const {
        for (std::uint32_t route = 0; route < asset.routes.size(); ++route) {
            const stored::Route& found = asset.routes[route];
            const auto place = [&](std::uint32_t stop) {
                return to_vec(
                    asset.nodes[asset.stops[found.stops.first + stop % found.stops.count].node].position);
            };
            if (!mesh.has_route(route)) continue;
            for (std::uint32_t stop = found.loop != 0 ? 0 : 1; stop < found.stops.count; ++stop)
                out.line(place(stop + found.stops.count - 1), place(stop), kRoute);
        }
        for (const stored::Node& node : asset.nodes) {
            const Vec3 at = to_vec(node.position);
            const float angle = node.facing * (std::numbers::pi_v<float> / 180);
            out.circle(at, 0.25F, kNode);
            out.line(at, at + Vec3{-std::sin(angle), 0, -std::cos(angle)} * 0.6F, kNode);
            out.label(at, asset.string(node.id).data(), kNode);
        }
    }
};

}  // namespace

void draw(const Mesh& mesh, const DebugDraw& out, const Overlay* overlay, std::uint32_t parts) {
    const AssetData* asset = mesh.data().defaults->asset;
    if (mesh.tile_count() == 0) return;
    const Painter painter{mesh, *asset, out,
                          overlay != nullptr && overlay->data().asset == asset ? overlay : nullptr};
    for (std::uint32_t tile = 0; tile < mesh.tile_count() && (parts & kDrawGround) != 0; ++tile)
        painter.ground(tile);
    for (std::uint32_t tile = 0; tile < mesh.tile_count(); ++tile) {
        for (std::uint32_t index = 0; index < mesh.polygon_count(tile); ++index)
            painter.outline({tile, index}, parts);
    }
    if ((parts & kDrawLinks) != 0) painter.links();
    if ((parts & kDrawNodes) != 0) painter.nodes();
}

}  // namespace ovenbird::nav
