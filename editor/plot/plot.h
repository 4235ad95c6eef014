// A line chart with confidence bands, for any kind. Hovering reads a value off it.
#pragma once

#include <QWidget>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ovenbird::editor {

struct Series {
    enum class Look : std::uint8_t {
        line,
        reference,   ///< Dashed and grey, for what the others are compared with.
        background,  ///< Thin, grey and not in the legend, for one of many.
    };

    QString name;
    Look look = Look::line;
    int colour = 0;               ///< Which of the plot's colours, which follow the theme.
    std::vector<QPointF> points;  ///< In the order of x. Those that are not finite are left out.
    std::vector<double> margins;  ///< Half the height of the band at each point. Empty for no band.
    std::string id;               ///< What a click on it reports.
};

struct Interval {
    double low = 0;
    double high = 1;
};

struct Chart {
    QString title;
    QString x_label;
    std::optional<Interval> y_range;  ///< Without one, it fits the series.
    bool y_as_percent = false;        ///< Shows 0.5 as 50%.
    std::vector<Series> series;
    QString placeholder;  ///< Shown when there are no points.
    bool dimmed = false;  ///< For what is out of date.
};

/// At most about `most` round values within the interval.
std::vector<double> round_ticks(Interval interval, int most);

class Plot : public QWidget {
public:
    Plot();

    void show_chart(Chart chart);
    const Chart& chart() const { return chart_; }
    /// Where a point of the data is drawn.
    QPointF to_pixels(QPointF point) const;
    /// What the pointer is over, or nothing.
    QString readout() const;

    std::function<void(const std::string& id)> on_pick = [](const std::string&) {};

protected:
    QSize minimumSizeHint() const override { return {150, 130}; }
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Spot {
        std::size_t series;
        std::size_t point;
    };

    struct LegendEntry {
        const Series* series;
        QString text;
        QPointF corner;
    };

    std::vector<LegendEntry> legend() const;
    QRectF area() const;
    std::optional<Spot> spot_near(QPointF position) const;
    QString y_text(double value) const;
    void paint_axes(QPainter& painter) const;
    void paint_series(QPainter& painter, const Series& series, bool hovered) const;
    void paint_readout(QPainter& painter) const;

    Chart chart_;
    bool has_points_ = false;
    Interval x_;
    Interval y_;
    std::optional<Spot> hovered_;
};

}  // namespace ovenbird::editor
