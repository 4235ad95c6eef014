// Draws the visible part of a scene, with less detail the further out the view is.
#pragma once

#include <QFont>
#include <QPainter>
#include <QStaticText>

#include "editor/graph/colours.h"
#include "editor/graph/geometry.h"

namespace ovenbird::editor::graph {

/// What the canvas adds to one node.
struct NodeLook {
    Mark mark;
    bool selected = false;
    bool found = false;  ///< By the search.
};

struct Picture {
    const Geometry& geometry;
    std::span<const NodeLook> nodes;
    const std::vector<bool>& selected_edges;
    Colours colours;
    QRectF visible;  ///< In the scene's coordinates.
    double zoom = 1;
    int hovered_node = Geometry::kNone;
    int hovered_edge = Geometry::kNone;
    int target = Geometry::kNone;  ///< What a drag would be dropped on.
    bool searching = false;
};

class ScenePainter {
public:
    /// Call it first, and when the font changes.
    void reset(const QFont& font);

    /// The painter's transform must map the scene to the widget.
    void paint(QPainter& painter, const Picture& picture);

private:
    enum class Style : std::uint8_t {
        title,
        medium_title,
        large_title,
        detail,
        tag,
        medium_tag,
        caption,
        count
    };
    class Pass;

    /// Text that is laid out once and cut to a width.
    const QStaticText& line(const QString& text, Style style, int width);
    const QFont& font(Style style) const { return fonts_[static_cast<std::size_t>(style)]; }

    std::array<QFont, static_cast<std::size_t>(Style::count)> fonts_;
    std::unordered_map<QString, std::unordered_map<int, QStaticText>> lines_;
};

}  // namespace ovenbird::editor::graph
