// Draws what the runtime knows, through a callback of the game's.
#pragma once

#include <ovenbird/axes.h>

#include <array>
#include <cstdint>

namespace ovenbird {

struct Shape {
    /// Values never change; new ones go at the end, so skip a kind that you do not know.
    enum class Kind : std::int32_t { line, triangle, label };

    Kind kind = Kind::line;
    std::array<Vec3, 3> points{};  ///< Two for a line, and one for a label.
    std::uint32_t colour = 0;      ///< 0xRRGGBBAA.
    const char* text = "";         ///< A label's, in UTF-8. Valid during the callback.
};

/// Takes Ovenbird's coordinates, and hands the callback the engine's. Drawing allocates nothing.
struct DebugDraw {
    void (*shape)(void* user, const Shape& shape) = nullptr;
    void* user = nullptr;
    Axes axes;

    void line(Vec3 from, Vec3 to, std::uint32_t colour) const;
    void triangle(Vec3 a, Vec3 b, Vec3 c, std::uint32_t colour) const;
    void label(Vec3 at, const char* text, std::uint32_t colour) const;
    /// A level ring of lines.
    void circle(Vec3 centre, float radius, std::uint32_t colour) const;
};

namespace nav {
class Mesh;
class Overlay;

/// The parts of a level, as bits.
inline constexpr std::uint32_t kDrawGround = 1, kDrawWalls = 2, kDrawEdges = 4, kDrawLinks = 8,
                               kDrawNodes = 16;

/// Ground is blue, green in an open gate, amber in an area, and red where the overlay shuts it.
void draw(const Mesh& mesh, const DebugDraw& out, const Overlay* overlay = nullptr,
          std::uint32_t parts = ~0U);
}  // namespace nav

namespace sound {
struct Source;

/// The source's path around `origin`, with its place and id at a time.
void draw(const Source& source, const DebugDraw& out, double time = 0, Vec3 origin = {});
}  // namespace sound

}  // namespace ovenbird
