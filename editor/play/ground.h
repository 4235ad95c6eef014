// What is drawn on a baked level's ground: paths, gates and flow fields.
#pragma once

#include <ovenbird/nav_query.h>

#include "bakers/nav/level/level_baker.h"
#include "editor/viewport/viewport.h"

namespace ovenbird::editor::play {

inline constexpr Colour kPathColour = Colour::of(0x7dff6b);

/// A path has only its corners, so each stretch is laid over the ground between them.
void draw_path(Drawing& drawing, nav::Mesh mesh, std::span<const nav::PathPoint> points, Colour colour,
               float width);
void draw_target(Drawing& drawing, Vec3 position, Colour colour);

/// Arrows over all the ground that the field serves, from yellow at its goals to violet furthest away.
std::shared_ptr<const Drawing> draw_flow_field(const nav::Asset& asset, nav::Mesh mesh, std::uint32_t field);

/// The gates of a level in play, each with a label that says how it stands.
class Gates {
public:
    enum class Stand : std::uint8_t { open, closing, closed };
    using StandOf = std::function<Stand(std::uint32_t gate)>;

    Gates() = default;
    Gates(const nav::LevelBake& bake, std::size_t profile);

    Layer layer(const StandOf& stand_of) const;
    void paint(QPainter& painter, const Viewport& viewport, const StandOf& stand_of);
    /// By its label as last painted, or by its volume where nothing hides that.
    std::optional<std::uint32_t> pick(const Viewport& viewport, QPointF point) const;

private:
    struct Gate {
        std::uint32_t index = 0;
        QString name;
        Drawing walls;
        QRectF label;
    };

    std::vector<Gate> gates_;
};

}  // namespace ovenbird::editor::play
