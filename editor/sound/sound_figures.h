// How paths and the listener look in the 3D view.
#pragma once

#include <QColor>

#include "editor/sound/player.h"
#include "editor/viewport/camera.h"

namespace ovenbird::editor {

/// The same in the view and on the timeline.
QColor colour_of_source(std::size_t index);
Colour to_colour(const QColor& colour);

struct PathPoint {
    double time;
    Vec3 position;  ///< In the world.
    bool jumped;    ///< From the point before.
};

/// Enough points to draw and to pick one pass of a source's path.
std::vector<PathPoint> trace_path(const SoundDocument& document, std::size_t source);

Drawing draw_paths(const SoundDocument& document);
/// Each source where it is now, and for a selected one its distances.
Drawing draw_sources(const SoundDocument& document, const Player& player);

/// Life-size from near by, and from afar still large enough to show where it faces.
float head_radius(const SoundDocument& document, const Camera& camera);
Drawing draw_head(const SoundDocument& document, float radius);

}  // namespace ovenbird::editor
