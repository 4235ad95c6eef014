// Paths for things that drive forward and cannot turn on the spot. Crowd::drive_to drives them.
#pragma once

#include <ovenbird/nav_query.h>

namespace ovenbird::crowd {

struct Pose {
    Vec3 position;
    float facing = 0;  ///< Degrees about +Y: 0 looks along -Z, and 90 along -X.
};

/// An arc, a line and an arc, any of which may have no length. It is level, at the height of its start.
struct TurnPath {
    Pose start;
    float radius = 1;
    float first_turn = 0;  ///< Degrees: positive to the left.
    float straight = 0;    ///< Metres.
    float last_turn = 0;

    float length() const;
    /// The distance is clamped to the path.
    Pose at(float distance) const;
};

/// The shortest of the four that there can be. Nothing unless all is finite and the radius is above 0.
std::optional<TurnPath> plan_turns(const Pose& from, const Pose& to, float radius);

/// The shortest that stays on the mesh, and ends on the floor of `to`. Nothing when none does.
std::optional<TurnPath> plan_turns(nav::Mesh mesh, const Pose& from, const Pose& to, float radius,
                                   const nav::Overlay* overlay = nullptr);

}  // namespace ovenbird::crowd
