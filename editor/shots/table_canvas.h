// A billiard table from above, lying on its side. It is handed a scene, and gives gestures back.
#pragma once

#include <QWidget>
#include <functional>

#include "bakers/shots/drawing.h"

namespace ovenbird::editor {

struct BallTrail {
    shots::Polyline points;
    QColor colour;
    bool dashed = false;
    bool ends_in_ball = false;  ///< Outlines a ball where it stops.
};

struct TableScene {
    std::optional<shots::Table> table;
    shots::Layout layout;
    std::vector<BallTrail> trails;
    std::vector<shots::MapTile> tiles;
    std::optional<shots::Point> finish;
    std::uint32_t pocket = shots::kNone;
    bool editable = false;
    QString caption;  ///< Under the table, or in its place.
};

/// A ball's colour, light enough to show as a line on the cloth.
QColor trail_colour(std::uint32_t ball);

class TableCanvas : public QWidget {
public:
    /// In place of a ball's number.
    static constexpr std::uint32_t kFinish = shots::kMaxBalls;

    TableCanvas();

    void show_scene(TableScene scene);
    const TableScene& scene() const { return scene_; }
    QPoint to_pixels(shots::Point point) const {
        return transform().map(QPointF(point.x, point.y)).toPoint();
    }

    std::function<void(std::uint32_t handle, shots::Point to)> on_move;
    std::function<void(std::uint32_t pocket)> on_pocket;
    /// With the ball there, or kNone.
    std::function<void(std::uint32_t ball, shots::Point at)> on_double_click;

protected:
    QSize minimumSizeHint() const override { return {320, 200}; }
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    QTransform transform() const;
    shots::Point to_table(QPointF pixels) const;
    shots::Point position_of(std::uint32_t handle) const;
    std::uint32_t handle_at(shots::Point point) const;
    std::uint32_t pocket_at(shots::Point point) const;
    void paint_table(QPainter& painter) const;
    void paint_play(QPainter& painter) const;
    void paint_labels(QPainter& painter) const;

    TableScene scene_;
    shots::TableShape shape_{};
    std::uint32_t held_ = shots::kNone;  ///< The handle last pressed, which the arrow keys move too.
    shots::Point held_from_;
    shots::Point grip_;
};

}  // namespace ovenbird::editor
