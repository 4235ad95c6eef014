#include <ovenbird/crowd.h>
#include <ovenbird/debug_draw.h>

namespace ovenbird::crowd {

void Crowd::draw(const DebugDraw& out) const {
    constexpr std::array<std::uint32_t, 5> kStateColours{0xB0B0B0FF, 0x3C8CF0FF, 0xF0B43CFF, 0xE6463CFF,
                                                         0x46C864FF};
    constexpr std::uint32_t kPathAlpha = 0xFFFFFF60;
    constexpr Vec3 kLift{0, 0.05F, 0};
    for (std::uint32_t index = 0; index < index_limit(); ++index) {
        if (!at(index)) continue;
        const AgentInfo info = agent(at(index));
        const std::uint32_t colour = kStateColours[static_cast<std::size_t>(info.state)];
        const Vec3 foot = info.location.position + kLift;
        out.circle(foot, info.radius, colour);
        out.line(foot, foot + info.forward * info.radius + info.velocity * 0.25F, colour);
        if (info.state == State::waiting || info.state == State::blocked)
            out.label(foot, to_string(info.reason), colour);
        std::array<nav::PathPoint, 16> points;
        for (std::uint32_t point = 1, count = path(at(index), points); point < count; ++point) {
            out.line(points[point - 1].position + kLift, points[point].position + kLift, colour & kPathAlpha);
        }
    }
}

}  // namespace ovenbird::crowd
