#include <ovenbird/debug_draw.h>

namespace ovenbird {

void DebugDraw::line(Vec3 from, Vec3 to, std::uint32_t colour) const {
    shape(user, {Shape::Kind::line, {axes.to_engine(from), axes.to_engine(to)}, colour});
}

void DebugDraw::triangle(Vec3 a, Vec3 b, Vec3 c, std::uint32_t colour) const {
    shape(user, {Shape::Kind::triangle, {axes.to_engine(a), axes.to_engine(b), axes.to_engine(c)}, colour});
}

void DebugDraw::label(Vec3 at, const char* text, std::uint32_t colour) const {
    shape(user, {Shape::Kind::label, {axes.to_engine(at)}, colour, text == nullptr ? "" : text});
}

void DebugDraw::circle(Vec3 centre, float radius, std::uint32_t colour) const {
    constexpr int kSides = 16;
    constexpr float kCosine = 0.92387953F;
    constexpr float kSine = 0.38268343F;
    Vec3 spoke{radius, 0, 0};
    for (int side = 0; side < kSides; ++side) {
        const Vec3 next{spoke.x * kCosine - spoke.z * kSine, 0, spoke.x * kSine + spoke.z * kCosine};
        line(centre + spoke, centre + next, colour);
        spoke = next;
    }
}

}  // namespace ovenbird
