#include "editor/viewport/drawing.h"

namespace ovenbird::editor {
namespace {

std::uint16_t quarters(float pixels) {
    return static_cast<std::uint16_t>(pixels * 4);
}

}  // namespace

void Drawing::add_triangle(const std::array<Vec3, 3>& corners, Colour colour) {
    for (const Vec3 corner : corners) {
        triangles.push_back({corner, colour});
        grow(bounds, corner);
    }
}

void Drawing::add_line(Vec3 from, Vec3 to, Colour colour, float width) {
    for (const Vec3 end : {from, to}) {
        lines.push_back({end, colour, quarters(width)});
        grow(bounds, end);
    }
}

void Drawing::add_arrowhead(Vec3 from, Vec3 tip, float size, Colour colour, float width) {
    const Vec3 back = normalised(from - tip) * size;
    const Vec3 aside =
        (plan_length(back) > 0 ? normalised(cross(back, kAxes[1])) : kAxes[0]) * (size * 0.55F);
    add_line(tip, tip + back + aside, colour, width);
    add_line(tip, tip + back - aside, colour, width);
}

void Drawing::add_circle(Vec3 centre, float radius, Colour colour, float width) {
    constexpr int kStep = 15;
    const auto at = [&](int degrees) { return centre + direction_of(static_cast<float>(degrees)) * radius; };
    for (int degrees = 0; degrees < 360; degrees += kStep)
        add_line(at(degrees), at(degrees + kStep), colour, width);
}

void Drawing::add_box(const Box& box, Colour colour, float width) {
    const std::array<Vec3, 8> corners = corners_of(box);
    for (std::size_t bits = 0; bits < 8; ++bits) {
        for (const std::size_t axis : {1U, 2U, 4U}) {
            if ((bits & axis) == 0) add_line(corners[bits], corners[bits | axis], colour, width);
        }
    }
}

void Drawing::add_dot(Vec3 position, Colour colour, float size, DotShape shape) {
    dots.push_back({position, colour, quarters(size), shape});
    grow(bounds, position);
}

}  // namespace ovenbird::editor
