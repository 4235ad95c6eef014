// Characters in the 3D view: how they look, what they say of themselves, and which one a click means.
#pragma once

#include <ovenbird/crowd.h>

#include <QColor>
#include <QString>

#include "editor/viewport/camera.h"
#include "editor/viewport/drawing.h"

class QPainter;

namespace ovenbird::editor::play {

struct Actor {
    enum class Body : std::uint8_t { person, vehicle, barrel };

    Vec3 position;  ///< Of its feet.
    Vec3 forward{0, 0, -1};
    float radius = 0.4F;
    float height = 1.8F;
    Body body = Body::person;
    Colour colour;
    bool selected = false;
    QString label;  ///< Above its head. May be empty.
};

/// One for the bodies, and one for the rings that show through walls.
std::array<Layer, 2> draw_actors(std::span<const Actor> actors);
/// The selected first, and never one over another.
void paint_actor_labels(QPainter& painter, const Camera& camera, float cut, std::span<const Actor> actors);
/// The index of the one nearest to a point of the screen, if any is under it.
std::optional<std::size_t> pick_actor(std::span<const Actor> actors, const Camera& camera, float cut,
                                      QPointF point);

/// A closed block on an outline that runs anticlockwise, seen from above.
void add_block(Drawing& drawing, std::span<const Vec3> outline, float height, Colour colour);
/// The four corners for `add_block`.
std::array<Vec3, 4> rectangle(Vec3 centre, Vec3 forward, float half_width, float half_length);

Colour colour_of(crowd::State state);
QColor to_qcolor(Colour colour);
/// Such as "at the closed gate main-gate". Empty when there is none. `other` names AgentInfo::other.
QString reason_in_words(const crowd::AgentInfo& agent, const nav::Asset& asset, const QString& other);

}  // namespace ovenbird::editor::play
