#include "bakers/sound/drawing.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "bakers/common/markup.h"
#include "runtime/src/sound/path.h"

namespace ovenbird::sound {
namespace {

constexpr float kSide = 800;
constexpr float kMargin = 70;
constexpr std::array kColours{"#d97a00", "#0b8bbd", "#cc3d96", "#2f9a3a", "#7a55e0", "#d9482b"};

/// In the world.
std::vector<Motion> trace(const Curve& curve, Space space, const Listener& listener) {
    const std::size_t parts = std::clamp<std::size_t>(1'000 / curve.pieces.size(), 1, 16);
    const Vec3 right = cross(listener.forward, listener.up);
    std::vector<Motion> points;
    for (auto piece = curve.pieces.begin(); piece != curve.pieces.end(); ++piece) {
        const double end = piece + 1 == curve.pieces.end() ? piece->start : (piece + 1)->start;
        for (std::size_t part = 0; part <= parts; ++part) {
            Vec3& at = points
                           .emplace_back(sample_piece(
                               *piece, std::lerp(piece->start, end, double(part) / double(parts))))
                           .position;
            if (space == Space::listener) at = listener.position + right * at.x - listener.forward * at.z;
        }
    }
    return points;
}

}  // namespace

std::string to_svg(const Asset& asset, std::span<const Curve> curves) {
    const Listener listener = asset.listener();
    Vec3 low = listener.position - Vec3{1, 0, 1};
    Vec3 high = listener.position + Vec3{1, 0, 1};
    std::vector<std::vector<Motion>> paths;
    for (std::uint32_t index = 0; index < curves.size(); ++index) {
        for (const Motion& point :
             paths.emplace_back(trace(curves[index], asset.source(index).space, listener))) {
            low = {std::min(low.x, point.position.x), 0, std::min(low.z, point.position.z)};
            high = {std::max(high.x, point.position.x), 0, std::max(high.z, point.position.z)};
        }
    }
    const float metres = std::max({high.x - low.x, high.z - low.z, 1.0F});
    const auto on_page = [&](Vec3 point) {
        const Vec3 at = (point - (low + high) * 0.5F) * ((kSide - 2 * kMargin) / metres);
        return fmt::format("{:.1f} {:.1f}", at.x + kSide / 2, at.z + kSide / 2);
    };

    std::string svg = fmt::format(
        R"svg(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {0}" font-family="sans-serif" font-size="15">
<rect width="{0}" height="{0}" fill="#fff"/>
<text x="12" y="{1}" fill="#666">From above, {2:.3g} m across</text>
<g transform="translate({3}) rotate({4:.1f})" fill="#3a4150"><circle r="10"/><path d="M-6 -7 0 -19 6 -7z"/></g>
)svg",
        kSide, kSide - 12, metres * kSide / (kSide - 2 * kMargin), on_page(listener.position),
        std::atan2(listener.forward.x, -listener.forward.z) * 180 / std::numbers::pi + 0.0);
    for (std::uint32_t index = 0; index < paths.size(); ++index) {
        const std::vector<Motion>& points = paths[index];
        std::string line;
        for (std::size_t at = 0; at < points.size(); ++at)
            line += (at == 0 || points[at].jumps != points[at - 1].jumps ? "M" : "L") +
                    on_page(points[at].position);
        svg += fmt::format(
            R"svg(<path d="{0}" fill="none" stroke="{1}" stroke-width="2.5" stroke-linecap="round"/>
<g transform="translate({2})" fill="{1}"><circle r="6"/><text y="-12" text-anchor="middle">{3}</text></g>
)svg",
            line, kColours[index % kColours.size()], on_page(points[0].position),
            as_xml(asset.source(index).id));
    }
    return svg + "</svg>\n";
}

}  // namespace ovenbird::sound
