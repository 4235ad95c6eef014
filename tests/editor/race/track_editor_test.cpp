#include <QDoubleSpinBox>

#include "editor/plot/plot.h"
#include "editor/race/kind.h"
#include "editor/race/track_map.h"
#include "tests/bakers/race/support.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::string_view kQuick =
    R"("settings": {"evaluations": 2500, "driver_laps": 0, "overtaking": false},)";

class TrackEditor : public EditorTest {
protected:
    void open_track(const std::string& text) {
        static const std::array kKinds{editor::track_editor()};
        start(kKinds);
        open(folder.write("test.track.json", text));
        map().setFocus();
    }
    void open_blank() { open_track(fmt::format(R"({{{} "version": 1}})", kQuick)); }

    template <class Widget>
    Widget& part(const QString& name) const {
        for (QWidget* widget : window->findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(widget);
                found != nullptr && widget->accessibleName().startsWith(name))
                return *found;
        }
        throw std::runtime_error("no widget " + name.toStdString());
    }
    editor::TrackMap& map() const { return part<editor::TrackMap>("Track map"); }
    editor::TrackDocument& track() const { return static_cast<editor::TrackDocument&>(document()); }
    const source::TrackFile& file() const { return track().file(); }
    QPoint seen(double x, double y) const { return map().to_pixels({x, y}).toPoint(); }
    double lap_time() const { return track().baked_car(track().shown_car()).value().lap_time(); }
};

TEST_F(TrackEditor, ATrackIsDrawnEditedAndUndone) {
    open_blank();
    const std::string blank = document().write();
    EXPECT_THAT(codes(document().problems()), IsEmpty());
    key("D");
    for (const auto& [x, y] : {std::pair(0, -60), {100, -50}, {110, 40}, {0, 60}, {-100, 0}, {0, -60}})
        click(map(), seen(x, y));
    settle();
    ASSERT_EQ(file().points.size(), 5U);
    EXPECT_EQ(file().settings.closed, true);
    const double drawn = lap_time();

    drag(map(), seen(110, 40), seen(150, 70));
    settle();
    EXPECT_NEAR(file().points[2].x, 150, 1.5);
    EXPECT_NEAR(file().points[1].x, 100, 1);
    EXPECT_GT(lap_time(), drawn + 1);

    const QPointF handle = map().width_handle({"point", 2}, -1);
    drag(map(), handle.toPoint(), (2 * handle - seen(150, 70)).toPoint());
    settle();
    EXPECT_GT(file().points[2].right, 12);
    EXPECT_EQ(file().points[2].left, 6);
    set_field("Banking", "10");
    EXPECT_EQ(file().points[2].bank, 10);

    const track::Point on_road = track().preview().road->stations()[50].at;
    double_click(map(), seen(on_road.x, on_road.y));
    ASSERT_EQ(file().points.size(), 6U);
    EXPECT_NEAR(file().points[1].x, on_road.x, 1.5);
    key("Del");
    EXPECT_EQ(file().points.size(), 5U);

    const std::string done = document().write();
    const int steps = document().undo_stack().count();
    EXPECT_EQ(steps, 11);
    for (int step = 0; step < steps; ++step) key("Ctrl+Z");
    EXPECT_EQ(document().write(), blank);
    for (int step = 0; step < steps; ++step) key("Ctrl+Shift+Z");
    key("Ctrl+S");
    settle();
    ASSERT_EQ(read_text(folder / "test.track.json"), done);
    EXPECT_EQ(bake_text(done, {{"evaluations", "2500"}}).bytes, *track().preview().bytes);
}

TEST_F(TrackEditor, AnImportedSurveyBendsSoftlyAndEscapeTakesItBack) {
    open_blank();
    folder.write("bad.csv", "0,0,5,5\n10,nan,5,5\n");
    answer("OK");
    tab().view().import_file(folder / "bad.csv");
    EXPECT_THAT(last_message.toStdString(), HasSubstr("row 2"));
    folder.write("ring.csv", as_csv(ring()));
    answer_text("ring.csv");
    run("Import Track");
    settle();
    EXPECT_NEAR(lap_time(), circle_time(45.75), 0.01);

    const std::string before = document().write();
    press(map(), seen(50, 0));
    hover(map(), seen(56, 0));
    EXPECT_NEAR(file().points[0].x, 56, 0.5);
    EXPECT_GT(file().points[63].x, 54);
    EXPECT_EQ(file().points[32].x, -50);
    key("Escape");
    release(map(), seen(56, 0));
    EXPECT_EQ(document().write(), before);
}

TEST_F(TrackEditor, APinHoldsTheLine) {
    open_track(as_track(ring(), kQuick));
    key("P");
    drag(map(), seen(45, -8), seen(45, 8));
    ASSERT_EQ(file().pins.size(), 1U);
    for (const source::TrackPoint& point : file().pins[0].points)
        EXPECT_NEAR(std::hypot(point.x, point.y), 45.75, 0.02);
    click(map(), seen(-53, 0));
    settle();
    EXPECT_THAT(document().selection(), ElementsAre("pin-2"));
    EXPECT_THAT(codes(document().problems()), IsEmpty());
    EXPECT_NEAR(std::ranges::min(track().shown().line.points, {}, &track::Point::x).x, -53, 0.3);
    key("Del");
    settle();
    EXPECT_NEAR(lap_time(), circle_time(45.75), 0.02);
}

TEST_F(TrackEditor, PlotsFollowTheBakeOfEachCar) {
    open_track(as_track(clover(), kQuick));
    ASSERT_TRUE(wait_until([&] { return part<editor::Plot>("Speed").chart().series.size() == 3; }));
    const std::vector<QPointF> times = part<editor::Plot>("Line").chart().series[0].points;
    ASSERT_GT(times.size(), 2U);
    EXPECT_NEAR(times.back().y(), lap_time(), 1e-4);
    EXPECT_LT(times.back().y(), times.front().y());

    run("Add Car");
    settle();
    set_field("Cornering", "6");
    settle();
    EXPECT_EQ(track().shown_car(), "car");
    EXPECT_GT(lap_time(), 1.2 * times.back().y());
    document().rename("car", "default");
    EXPECT_EQ(file().cars[1].id, "car");
}

TEST_F(TrackEditor, CarsRaceOnTheMap) {
    open_track(as_track(ring(), kQuick));
    part<QDoubleSpinBox>("Playback").setValue(16);
    key("C");
    key("Space");
    const auto followed = [&] { return map().to_map(QRectF(map().rect()).center()); };
    ASSERT_TRUE(wait_until([&] { return followed().x < -30; }));
    EXPECT_NEAR(norm(followed()), 50, 5);
    // An edit takes the asset from under the race.
    track().change("Edit", [](source::TrackFile& changed) { changed.settings.reverse = true; });
    settle();
    EXPECT_TRUE(wait_until([&] { return followed().x > 30; }));
}

TEST_F(TrackEditor, ASimulatorRunsOnlyWhenAllowed) {
    open_track(as_track(ring(), R"("settings": {"evaluations": 0, "driver_laps": 20},
                                   "cars": [{"id": "own", "simulator": {"command": ["touch", "ran"]}}],)"));
    EXPECT_THAT(codes(document().problems()), ElementsAre("simulator.not-allowed"));
    EXPECT_FALSE(std::filesystem::exists(folder / "ran"));
    answer("Run");
    track().ask_to_trust("touch ran");
    settle();
    EXPECT_TRUE(std::filesystem::exists(folder / "ran"));
}

}  // namespace
}  // namespace ovenbird::test
