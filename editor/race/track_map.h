// The track from above: its road, lines, points and cars, and the tools that edit it.
#pragma once

#include <QWidget>

#include "bakers/race/driver/simulation.h"
#include "editor/race/track_document.h"

namespace ovenbird::editor {

class TrackMap final : public QWidget {
public:
    enum class Tool : std::uint8_t { select, road, pit_lane, pin };

    explicit TrackMap(TrackDocument& document);

    void set_tool(Tool tool);
    /// With none, the whole track.
    void frame(const ElementIds& ids);
    /// Draws the race's cars. It must live until the next call; null for none.
    void show_race(const race::RaceSimulation* race, std::array<double, 2> origin, bool follow);
    /// In the order in which the race deals them to its cars.
    void name_classes(QStringList names) { race_classes_ = std::move(names); }
    void show_overtaking(bool shown);

    QPointF to_pixels(track::Point place) const;
    track::Point to_map(QPointF pixel) const;
    /// Where the handle is that sets a point's width on one side.
    QPointF width_handle(const TrackSpot& spot, int side) const;

    std::function<void()> on_escape = [] {};

protected:
    QSize minimumSizeHint() const override { return {200, 160}; }
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Drag {
        enum class Kind : std::uint8_t { pan, box, move, widen, pin };

        Kind kind = Kind::pan;
        QPointF start;
        bool moved = false;
        // Moving and widening start afresh from this each time.
        std::shared_ptr<const source::TrackFile> before;
        TrackPicks picks;
        track::Point normal;
        int side = 0;
        // Pinning.
        track::TimedLine line;
        std::size_t first = 0;
        std::ptrdiff_t reach = 0;  ///< Points of the line from the first, either way.
    };

    // track_map.cpp
    void fit(const std::vector<track::Point>& places);
    QPolygonF polyline(std::span<const track::Point> places, bool closed) const;
    bool shows_points(const std::string& list) const;
    std::vector<TrackSpot> spots_with_handles() const;
    void paint_grid(QPainter& painter) const;
    void paint_road(QPainter& painter, const track::Road& road, bool pit_lane) const;
    void paint_start(QPainter& painter, const track::Road& road) const;
    void paint_lines(QPainter& painter) const;
    void paint_points(QPainter& painter) const;
    void paint_gesture(QPainter& painter) const;
    void paint_race(QPainter& painter) const;
    void paint_legend(QPainter& painter) const;
    QString hint() const;

    // track_map_input.cpp
    std::optional<TrackSpot> spot_at(QPointF pixel) const;
    std::optional<std::size_t> line_point_at(QPointF pixel) const;
    const std::string& drawn_list() const { return tool_ == Tool::pit_lane ? kPitList : kRoadList; }
    void press_to_select(QPointF pixel, bool toggling);
    void add_point(const TrackSpot& spot, track::Point place);
    void draw_point(QPointF pixel);
    void follow_drag(QPointF pixel, bool soft);
    void select_box(const QRectF& box, bool adding);
    std::pair<std::size_t, std::size_t> pinned_stretch() const;

    TrackDocument& document_;
    Tool tool_ = Tool::select;
    track::Point centre_;
    double zoom_ = 1.5;   ///< Pixels for each metre.
    bool fitted_ = true;  ///< Until the designer moves the view or edits, it keeps the whole track in sight.
    bool overtaking_ = false;
    std::optional<QPointF> pointer_;
    std::optional<Drag> drag_;
    const race::RaceSimulation* race_ = nullptr;
    track::Point race_origin_;
    QStringList race_classes_;
};

}  // namespace ovenbird::editor
