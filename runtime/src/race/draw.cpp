#include <ovenbird/debug_draw.h>

#include "runtime/src/race/parts.h"

namespace ovenbird::race {
namespace {

using format::Point;

constexpr std::uint32_t kEdgeColour = 0xE0E0E0FF;
constexpr std::uint32_t kSideLineColour = 0x4090F0A0;

Vec3 beside(const Point& point, float offset) {
    return {static_cast<float>(point.x) - offset * point.along_y, point.z - offset * std::tan(point.bank),
            -static_cast<float>(point.y) - offset * point.along_x};
}

void draw_edges(const Line& line, const DebugDraw& out) {
    const std::span<const Point> points = Parts::points(line);
    for (std::size_t index = 1; index < points.size(); ++index) {
        const Point& from = points[index - 1];
        const Point& to = points[index];
        out.line(beside(from, from.room_left), beside(to, to.room_left), kEdgeColour);
        out.line(beside(from, -from.room_right), beside(to, -to.room_right), kEdgeColour);
    }
}

}  // namespace

void draw(const CarClass& car_class, const DebugDraw& out) {
    draw_edges(car_class.road(), out);
    draw_edges(car_class.line(Route::pit), out);
    for (const Route route : {Route::left, Route::right, Route::racing}) {
        const std::span<const Point> points = Parts::points(car_class.line(route));
        float fastest = 1e-3F;
        for (const Point& point : points) fastest = std::max(fastest, point.speed);
        for (std::size_t index = 1; index < points.size(); ++index) {
            const auto green = static_cast<std::uint32_t>(255 * points[index].speed / fastest);
            out.line(beside(points[index - 1], 0), beside(points[index], 0),
                     route == Route::racing ? (255 - green) << 24 | green << 16 | 0x30FF : kSideLineColour);
        }
    }
}

}  // namespace ovenbird::race
