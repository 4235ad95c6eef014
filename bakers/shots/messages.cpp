#include "bakers/shots/messages.h"

#include <fmt/core.h>

#include "runtime/src/shots/geometry.h"

namespace ovenbird::shots {
namespace {

std::string name_of(const Layout& layout, std::uint32_t ball) {
    const Point at = layout.balls[ball].position;
    return fmt::format("{} at {:.6g},{:.6g}", ball == 0 ? "the cue ball" : fmt::format("ball {}", ball), at.x,
                       at.y);
}

Diagnostic off_table(const Table& table, const std::string& what) {
    const TableSpec& spec = table.spec();
    return {.code = "shots.off-table",
            .message = fmt::format(
                "{0} is off the table; a ball's centre lies from {1:.6g} to {2:.6g} m in x, and "
                "from {1:.6g} to {3:.6g} m in y",
                what, spec.ball_radius, spec.width - spec.ball_radius, spec.length - spec.ball_radius)};
}

}  // namespace

std::optional<Diagnostic> find_fault(const Table& table, const Layout& layout, const Cue& cue) {
    const Verdict verdict = table.check(layout);
    const Fault fault = verdict ? table.check(cue) : verdict.fault;
    const auto error = [](const char* code, std::string message) {
        return Diagnostic{.code = code, .message = std::move(message)};
    };
    switch (fault) {
        case Fault::none:
            return std::nullopt;
        case Fault::ball_off_table:
            return off_table(table, name_of(layout, verdict.ball));
        case Fault::balls_overlap:
            return error("shots.overlap",
                         fmt::format("{} and {} overlap; their centres must be at least {:.6g} m apart",
                                     name_of(layout, verdict.ball), name_of(layout, verdict.other),
                                     2 * table.spec().ball_radius));
        case Fault::miscue:
            return error(
                "shots.miscue",
                fmt::format(
                    "a tip offset of {:.3g} radii (side {:.6g}, top {:.6g}) would miscue; the limit is {}",
                    std::hypot(cue.side, cue.top), cue.side, cue.top, table.spec().miscue_offset));
        case Fault::bad_speed:
            return error("shots.bad-speed",
                         fmt::format("the speed runs from 0 to {} m/s, not {:.6g}", kMaxSpeed, cue.speed));
        default:
            return error("shots.bad-shot", describe(fault));
    }
}

std::optional<Diagnostic> find_finish_fault(const Table& table, Point finish) {
    if (Geometry::is_finish(table, finish)) return std::nullopt;
    return off_table(table, fmt::format("the finish at {:.6g},{:.6g}", finish.x, finish.y));
}

std::string_view to_string(EventType type) {
    constexpr std::array kNames{"ball", "cushion", "jaw", "pocket", "roll", "spin", "rest"};
    return kNames[static_cast<std::size_t>(type)];
}

std::string_view to_string(AimStatus status) {
    constexpr std::array kNames{"reached", "pot_only", "no_pot", "unchecked", "invalid"};
    return kNames[static_cast<std::size_t>(status)];
}

}  // namespace ovenbird::shots
