// A widget that shows a scene and turns the mouse and the keys into wishes. It never edits: its owner does,
// and hands back a new scene.
#pragma once

#include <QTimer>
#include <QWidget>
#include <functional>
#include <memory>

#include "editor/graph/scene_painter.h"

class QLineEdit;

namespace ovenbird::editor::graph {

class Gesture;
class Minimap;
class SearchBar;
class ZoomBar;

struct Move {
    Ids nodes;  ///< With all that their frames carried along.
    QPointF offset;
    Id into;  ///< The group that they were dropped on, if they were not in it already.
};

/// Points are in the scene's coordinates. Each gesture makes one call when it ends, and none after Escape.
struct Wishes {
    std::function<void(const Ids& ids)> select = [](const Ids&) {};
    std::function<void(const Move& move)> move = [](const Move&) {};
    std::function<void(const Id& comment, QSizeF size)> resize = [](const Id&, QSizeF) {};
    std::function<bool(const Id& from, const Id& to)> can_connect = [](const Id&, const Id&) { return true; };
    /// `to` is empty when the edge was dropped on nothing.
    std::function<void(const Id& from, const Id& to, QPointF at)> connect = [](const Id&, const Id&,
                                                                               QPointF) {};
    /// A double click, on nothing if `id` is empty.
    std::function<void(const Id& id, QPointF at)> open = [](const Id&, QPointF) {};
    std::function<void(const Id& id, QPointF at)> menu = [](const Id&, QPointF) {};
    std::function<void(const Id& id, const QString& title)> rename = [](const Id&, const QString&) {};
    /// A click on a node while the canvas is running.
    std::function<void(const Id& id)> press = [](const Id&) {};
    /// Escape, while the canvas is not for editing.
    std::function<void()> leave = [] {};
};

class Canvas : public QWidget {
public:
    enum class Mode : std::uint8_t {
        edit,
        inspect,  ///< Select and look, but change nothing.
        run,      ///< Clicks press nodes, and drags pan.
    };

    static constexpr double kMinZoom = 0.01;
    static constexpr double kMaxZoom = 3;
    static constexpr double kSnap = 8;  ///< Moves go in these steps, unless Alt is held.

    explicit Canvas(QWidget* parent = nullptr);
    ~Canvas() override;

    Wishes wishes;

    /// Keeps the view, the selection and the marks. During a drag, it takes effect when that ends.
    void set_scene(Scene scene);
    const Geometry& shown() const { return geometry_; }
    void set_marks(Marks marks);
    Mark mark(const Id& id) const;
    /// Does not call `wishes.select`. Ids that the scene lacks are kept for a later scene.
    void set_selection(Ids ids);
    const Ids& selection() const { return selection_; }
    void set_mode(Mode mode);
    Mode mode() const { return mode_; }

    double zoom() const { return zoom_; }
    QPointF to_scene(QPointF in_widget) const { return origin_ + in_widget / zoom_; }
    QPointF to_widget(QPointF in_scene) const { return (in_scene - origin_) * zoom_; }
    QRectF visible() const { return {origin_, QSizeF(size()) / zoom_}; }
    void look_at(QPointF centre, double zoom);
    void zoom_by(double factor);
    /// Fills the view with the nodes and edges, or with everything when the scene has none of them.
    void frame(const Ids& ids = {});
    /// Scrolls only if the node is out of sight, and zooms in only if it is too small to read.
    void reveal(const Id& id);
    bool is_in_sight(const Id& node) const;
    /// Where to put something new: under the pointer, or else in the middle.
    QPointF insertion_point() const;

    void begin_search();
    /// Lets the user type over a node's title.
    void begin_rename(const Id& id);
    void show_minimap(bool shown);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;

private:
    friend class Gesture;

    void set_view(QPointF origin, double zoom);
    void zoom_about(QPointF in_widget, double factor);
    void refresh_looks();
    void place_overlays();
    void hover(QPointF in_widget);
    Id id_at(QPointF in_widget) const;
    int port_at(QPointF in_widget) const;
    int grip_at(QPointF in_widget) const;
    void paint_port(QPainter& painter, const Colours& colours) const;
    void show_tooltip(QPoint in_widget);
    void cancel_gesture();
    void scroll_towards_pointer();
    void nudge(QPointF offset);
    void end_rename(bool keep);

    Geometry geometry_;
    ScenePainter painter_;
    Marks marks_;
    Ids selection_;
    std::optional<std::vector<int>> found_;  ///< While the search has words.
    std::vector<NodeLook> looks_;
    std::vector<bool> selected_edges_;
    Mode mode_ = Mode::edit;

    QPointF origin_;
    double zoom_ = 1;
    /// What `frame` was last asked for. It stays framed, whatever changes, until the user touches the canvas.
    std::optional<Ids> framed_ = Ids{};

    std::unique_ptr<Gesture> gesture_;
    std::optional<Scene> next_scene_;
    std::optional<QPointF> pointer_;
    bool space_held_ = false;
    int hovered_node_ = Geometry::kNone;
    int hovered_edge_ = Geometry::kNone;
    QTimer edge_scroll_;

    Minimap* minimap_;
    SearchBar* search_;
    ZoomBar* zoom_bar_;
    QLineEdit* title_editor_;
    Id renaming_;
    bool wants_minimap_ = true;
};

}  // namespace ovenbird::editor::graph
