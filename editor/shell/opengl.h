// What the display offers to a 3D view.
#pragma once

#include <QSurfaceFormat>

namespace ovenbird::editor {

/// Whether it has OpenGL 3.3.
bool has_opengl();

/// With smooth edges, unless the processor would have to draw them: that is several times slower.
QSurfaceFormat opengl_format();
/// Smooth edges whatever they cost, as for a screenshot.
void prefer_picture_to_speed();

}  // namespace ovenbird::editor
