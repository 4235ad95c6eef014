// The small widgets that float over a canvas.
#pragma once

#include <QPixmap>
#include <QWidget>

#include "editor/graph/canvas.h"

class QLabel;
class QToolButton;

namespace ovenbird::editor::graph {

/// A rounded panel that keeps its clicks from the canvas beneath.
class Overlay : public QWidget {
public:
    explicit Overlay(Canvas& canvas);

protected:
    void paintEvent(QPaintEvent* event) override;

    Canvas& canvas_;
};

class Minimap : public Overlay {
public:
    explicit Minimap(Canvas& canvas);

    /// The looks must stay valid until the next call.
    void redraw(std::span<const NodeLook> looks);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void draw_map();

    std::span<const NodeLook> looks_;
    QPixmap map_;  ///< Null when out of date.
    QTransform to_map_;
};

class SearchBar : public Overlay {
public:
    explicit SearchBar(Canvas& canvas);

    /// Gets the nodes that hold every word, or nothing when there are no words.
    std::function<void(std::optional<std::vector<int>> nodes)> on_found;

    void open();
    void search_again();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void go(int step);
    void dismiss();

    QLineEdit* words_;
    QLabel* count_;
    std::vector<int> found_;
    int current_ = -1;
};

class ZoomBar : public Overlay {
public:
    explicit ZoomBar(Canvas& canvas);

    void show_zoom(double zoom);

private:
    QToolButton* percent_;
};

}  // namespace ovenbird::editor::graph
