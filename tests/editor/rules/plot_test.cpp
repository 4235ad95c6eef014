#include "editor/plot/plot.h"

#include <QApplication>
#include <QMouseEvent>
#include <cmath>

#include "editor/shell/theme.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {
namespace {

using namespace editor;
using ::testing::DoubleEq;
using ::testing::ElementsAre;

TEST(Plot, TicksAreRoundAndInside) {
    EXPECT_THAT(round_ticks({0, 1}, 5),
                ElementsAre(0, DoubleEq(0.2), DoubleEq(0.4), DoubleEq(0.6), DoubleEq(0.8), 1));
    EXPECT_THAT(round_ticks({-130, 170}, 4), ElementsAre(-100, 0, 100));
    EXPECT_THAT(round_ticks({3, 3}, 4), ElementsAre());
}

TEST(Plot, DrawsTheBandAndReadsOffThePointUnderThePointer) {
    Plot plot;
    plot.resize(400, 300);
    const Series line{
        .name = "wins", .points = {{0, 0.5}, {5, NAN}, {10, 0.5}}, .margins = {0.2, 0, 0.2}, .id = "line"};
    plot.show_chart({.y_range = Interval{}, .y_as_percent = true, .series = {line}});
    const QImage picture = plot.grab().toImage();
    const auto is_blank = [&](double y) {
        return picture.pixelColor(plot.to_pixels({5, y}).toPoint()) == theme().panel;
    };
    EXPECT_FALSE(is_blank(0.65));
    EXPECT_FALSE(is_blank(0.35));
    EXPECT_TRUE(is_blank(0.75));

    std::string picked;
    plot.on_pick = [&](const std::string& id) { picked = id; };
    const QPointF point = plot.to_pixels({10, 0.5});
    QMouseEvent move(QEvent::MouseMove, point, point, Qt::NoButton, {}, {});
    QApplication::sendEvent(&plot, &move);
    EXPECT_EQ(plot.readout().toStdString(), "wins: 50% ± 20% at 10");
    QTest::mouseClick(&plot, Qt::LeftButton, {}, point.toPoint());
    EXPECT_EQ(picked, "line");

    plot.show_chart({.series = {{.points = {{7, 1e9}}}}});
    EXPECT_TRUE(QRectF(plot.rect()).contains(plot.to_pixels({7, 1e9})));
    EXPECT_TRUE(plot.readout().isEmpty());
}

}  // namespace
}  // namespace ovenbird::test
