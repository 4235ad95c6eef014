// Coloured triangles, lines and dots in the world: all that the 3D view shows.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "editor/viewport/space.h"

namespace ovenbird::editor {

struct Colour {
    std::uint8_t red = 0;
    std::uint8_t green = 0;
    std::uint8_t blue = 0;
    std::uint8_t alpha = 0;

    /// From 0xRRGGBB.
    static constexpr Colour of(std::uint32_t rgb, std::uint8_t alpha = 255) {
        return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                static_cast<std::uint8_t>(rgb), alpha};
    }
    constexpr Colour with_alpha(std::uint8_t value) const { return {red, green, blue, value}; }
    bool operator==(const Colour&) const = default;
};

enum class DotShape : std::uint8_t { disc, square, diamond, ring, triangle };

struct Drawing {
    struct Vertex {
        Vec3 position;
        Colour colour;
        std::uint16_t size = 0;  ///< Of a line or dot, in quarters of a pixel.
        DotShape shape = DotShape::disc;
    };

    void add_triangle(const std::array<Vec3, 3>& corners, Colour colour);
    /// Widths and sizes are in pixels, whatever the distance.
    void add_line(Vec3 from, Vec3 to, Colour colour, float width = 2);
    /// Two strokes at `tip`, `size` metres long.
    void add_arrowhead(Vec3 from, Vec3 tip, float size, Colour colour, float width = 2);
    /// Level.
    void add_circle(Vec3 centre, float radius, Colour colour, float width = 1.5F);
    void add_box(const Box& box, Colour colour, float width = 1.5F);
    void add_dot(Vec3 position, Colour colour, float size = 12, DotShape shape = DotShape::disc);

    std::vector<Vertex> triangles;
    std::vector<Vertex> lines;
    std::vector<Vertex> dots;
    Box bounds = kNoBox;
};

/// A drawing goes to the graphics card once, and stays there while it is the same object. So keep large ones
/// between frames, and replace only those that change.
struct Layer {
    /// In the order of drawing.
    enum class Style : std::uint8_t {
        solid,  ///< Lit, and hides what is behind it.
        decal,  ///< Lies on solids, with its triangles outlined.
        ghost,  ///< Lit and see-through.
        marks,  ///< Unlit, and faint where a solid hides it.
    };

    std::shared_ptr<const Drawing> drawing;
    Style style = Style::marks;
    Vec3 offset;
};

}  // namespace ovenbird::editor
