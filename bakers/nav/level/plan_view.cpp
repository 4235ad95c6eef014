#include "bakers/nav/level/plan_view.h"

#include <algorithm>
#include <numbers>

#include "bakers/nav/import/affine.h"

namespace ovenbird::nav {

float facing_of(Vec3 direction) {
    // The rounding also hides the last bit of atan2, which depends on the CPU.
    const double radians = std::atan2(0.0 - direction.x, 0.0 - direction.z);
    return static_cast<float>(std::round(radians * 1800 / std::numbers::pi) / 10);
}

Box bounds_of(const source::Prism& prism) {
    std::optional<Box> box;
    for (const auto [x, z] : prism.outline) {
        const Box edge{{x, prism.bottom, z}, {x, prism.top, z}};
        box = merged(box.value_or(edge), edge);
    }
    return box.value_or(Box{});
}

bool contains(const source::Prism& prism, Vec3 point) {
    if (point.y < prism.bottom || point.y > prism.top || prism.outline.empty()) return false;
    bool inside = false;
    auto a = prism.outline.back();
    for (const auto& b : prism.outline) {
        if ((a[1] > point.z) != (b[1] > point.z) &&
            point.x < a[0] + (b[0] - a[0]) * (point.z - a[1]) / (b[1] - a[1])) {
            inside = !inside;
        }
        a = b;
    }
    return inside;
}

std::vector<WallSample> sample_wall(Vec3 from, Vec3 to, float step) {
    const Vec3 along = to - from;
    const float span = plan_length(along);
    if (span == 0) return {};
    const auto count = static_cast<std::size_t>(std::ceil(span / step));
    std::vector<WallSample> samples;
    for (std::size_t index = 0; index < count; ++index) {
        const float share = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
        samples.push_back(
            {from + along * share, turned(along) * (1 / span), std::min(share, 1 - share) * span});
    }
    return samples;
}

}  // namespace ovenbird::nav
