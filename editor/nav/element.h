// Any element of a level, and how it moves.
#pragma once

#include <functional>
#include <utility>

#include "editor/viewport/space.h"
#include "formats/source/level.h"

namespace ovenbird::editor {

using Element = std::variant<source::Mesh, source::Profile, source::Rule, source::Seed, source::Area,
                             source::Gate, source::Link, source::Node, source::Join, source::Patrol,
                             source::Assertion, source::FlowField>;

/// A volume is drawn on the ground, and reaches this far below it.
inline constexpr float kVolumeFooting = 0.5F;

const std::string& id_of(const Element& element);
/// Null unless it is an area or a gate.
const source::Prism* prism_of(const Element& element);
source::Prism* prism_of(Element& element);
/// Whether it is a proposal of the first guess that waits for an answer.
bool is_proposal(const Element& element);

/// The height at which a volume's outline is shown and edited.
float ground_of(const source::Prism& prism);
/// The points that are dragged one by one: a volume's corners, or the two ends of a link or an assertion.
std::vector<Vec3> handles_of(const Element& element);
void move_handle(Element& element, std::size_t handle, Vec3 position);
/// Where its gizmo stands. Nothing when it has no place of its own.
std::optional<Vec3> anchor_of(const Element& element);
/// Whether it belongs on the ground, unlike a volume or a mesh.
bool stands_on_ground(const Element& element);

struct Motion {
    Vec3 offset;
    Vec3 pivot;
    float turn = 0;  ///< Degrees about +Y through the pivot.
    /// If set, it places each point that stands on the ground.
    std::function<Vec3(Vec3)> settle;
};

/// The result is rounded to a millimetre, and stays within what a file may hold.
Element moved(Element element, const Motion& motion);
/// Likewise for one point.
Vec3 tidy(Vec3 point);

}  // namespace ovenbird::editor
