// A response curve that the designer draws: points joined by straight lines.
#pragma once

#include "editor/plot/plot.h"

namespace ovenbird::editor {

class CurveEditor : public Plot {
public:
    CurveEditor();

    /// The points are in the order of x, and there is at least one. `input` is marked on the curve. Ignored
    /// during a drag.
    void show_curve(const QList<QPointF>& points, const QString& input_name,
                    std::optional<double> input = {});

    /// Once for each gesture, when it ends.
    std::function<void(const QList<QPointF>&)> on_change = [](const QList<QPointF>&) {};

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void show_points(const QList<QPointF>& points);
    void finish(const QList<QPointF>& points);
    /// Within the axes, and rounded to a fine grid.
    QPointF from_pixels(QPointF position) const;
    std::optional<qsizetype> point_at(QPointF position) const;
    /// The curve with the stroke in place of the points that it passes.
    QList<QPointF> with_stroke() const;

    QList<QPointF> points_;
    QString input_name_;
    std::optional<double> input_;
    Interval x_range_;
    Interval y_range_;
    std::optional<qsizetype> held_;
    QList<QPointF> stroke_;  ///< In the order of x.
};

}  // namespace ovenbird::editor
