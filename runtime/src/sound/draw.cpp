#include <ovenbird/debug_draw.h>
#include <ovenbird/sound.h>

namespace ovenbird::sound {

void draw(const Source& source, const DebugDraw& out, double time, Vec3 origin) {
    constexpr std::uint32_t kPathColour = 0xB07CE8FF;
    constexpr std::uint32_t kSourceColour = 0xFFFFFFFF;
    constexpr int kSteps = 128;
    const Path& path = source.path;
    Motion last = path.sample(path.start());
    for (int step = 1; step <= kSteps && path.end() > path.start(); ++step) {
        const Motion next = path.sample(path.start() + (path.end() - path.start()) * step / kSteps);
        if (next.jumps == last.jumps) out.line(origin + last.position, origin + next.position, kPathColour);
        last = next;
    }
    const Vec3 now = origin + path.sample(time).position;
    out.circle(now, source.falloff.inner, kSourceColour);
    // An id of the game's own need not end in a zero byte.
    std::array<char, 128> id{};
    source.id.copy(id.data(), id.size() - 1);
    out.label(now, id.data(), kSourceColour);
}

}  // namespace ovenbird::sound
