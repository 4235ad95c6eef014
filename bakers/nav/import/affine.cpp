#include "bakers/nav/import/affine.h"

#include <algorithm>
#include <numbers>

namespace ovenbird::nav {
namespace {

/// A Taylor series, since the C library's result depends on the CPU.
double sine(double degrees) {
    double angle = std::remainder(degrees, 360.0);
    if (std::abs(angle) > 90) angle = std::copysign(180.0, angle) - angle;
    if (std::abs(angle) == 90) return angle / 90;
    const double radians = angle * std::numbers::pi / 180;
    double sum = 1;
    for (int power = 23; power > 1; power -= 2) sum = 1 - sum * radians * radians / (power * (power - 1));
    return sum * radians;
}

Vec3 apply(const Affine& transform, Vec3 v, double weight) {
    const auto row = [&](std::size_t index) {
        const auto& r = transform.rows[index];
        return static_cast<float>(r[0] * v.x + r[1] * v.y + r[2] * v.z + r[3] * weight);
    };
    return {row(0), row(1), row(2)};
}

}  // namespace

Affine Affine::scaling(double x, double y, double z) {
    return {{{{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, 0}}}};
}

Affine Affine::rotation(std::size_t axis, double degrees) {
    const std::size_t u = (axis + 1) % 3;
    const std::size_t v = (axis + 2) % 3;
    Affine result;
    result.rows[u][u] = result.rows[v][v] = sine(degrees + 90);
    result.rows[v][u] = sine(degrees);
    result.rows[u][v] = -result.rows[v][u];
    return result;
}

Affine Affine::operator*(const Affine& inner) const {
    Affine result;
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 4; ++column) {
            double sum = column == 3 ? rows[row][3] : 0;
            for (std::size_t k = 0; k < 3; ++k) sum += rows[row][k] * inner.rows[k][column];
            result.rows[row][column] = sum;
        }
    }
    return result;
}

Vec3 Affine::point(Vec3 at) const {
    return apply(*this, at, 1);
}

Vec3 Affine::direction(Vec3 along) const {
    return apply(*this, along, 0);
}

bool Affine::mirrors() const {
    const auto& [a, b, c] = rows;
    return a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
               a[2] * (b[0] * c[1] - b[1] * c[0]) <
           0;
}

bool transform_part(Model::Part& part, const Affine& transform) {
    for (Vec3& vertex : part.vertices) vertex = transform.point(vertex);
    if (!std::ranges::all_of(part.vertices, is_finite)) return false;
    part.bounds = {part.vertices.front(), part.vertices.front()};
    for (const Vec3 vertex : part.vertices) part.bounds = merged(part.bounds, {vertex, vertex});
    if (transform.mirrors()) {
        for (auto& triangle : part.triangles) std::swap(triangle[1], triangle[2]);
    }
    return true;
}

void transform_empty(Model::Empty& empty, const Affine& transform) {
    empty.position = transform.point(empty.position);
    empty.forward = transform.direction(empty.forward);
    empty.up = transform.direction(empty.up);
}

bool is_finite(Vec3 point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

}  // namespace ovenbird::nav
