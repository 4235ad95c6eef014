// Tracks as users have them, and as they get them wrong.
#include "bakers/race/baker.h"
#include "formats/exchange/track_csv.h"
#include "tests/bakers/race/support.h"

namespace ovenbird::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<source::TrackPoint> points_of(const std::string& text,
                                          const source::TrackSettings& settings = {}) {
    source::TrackFile track{.settings = settings};
    Diagnostics diagnostics;
    EXPECT_TRUE(read_track_csv(text, "test.csv", track, diagnostics)) << printed(diagnostics);
    return track.points;
}

NumberRows reshaped(NumberRows rows,
                    const std::function<std::vector<double>(const std::vector<double>&)>& change) {
    for (std::vector<double>& row : rows) row = change(row);
    return rows;
}

std::string refusal(const std::string& text, const std::vector<Setting>& settings = {}) {
    const TrackBake bake = bake_text(text, settings);
    EXPECT_TRUE(bake.bytes.empty());
    return printed(bake.diagnostics);
}

TEST(TrackCsv, EveryWayOfSavingGivesTheSamePoints) {
    const NumberRows rows = ring(50, 2, 8);
    const std::vector<source::TrackPoint> clean = points_of(as_csv(rows));
    ASSERT_EQ(clean.size(), 64U);
    EXPECT_EQ(clean[0].right, 2);
    EXPECT_EQ(clean[0].left, 8);
    std::string continental = as_csv(rows, "x;y;right;left\n", ";");
    std::ranges::replace(continental, '.', ',');
    for (const std::string& text :
         {as_csv(rows, "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"),
          as_csv(rows, "# x_m, y_m, w_tr_right_m, w_tr_left_m\n", ", "),
          as_csv(rows, "\xEF\xBB\xBF", ";", "\r\n"),
          as_csv(rows, "Survey of 3 May 2024\n\n\"X (m)\",\"Y (m)\",Right,Left\n", ",", ",,\n\n"),
          as_csv(rows, "# one\r\n# two\n# three\n", "\t"), as_csv(rows, "", "  ", " # a remark\n"),
          continental, as_csv(rows, "x,y,right,left\nm,m,m,m\n"),
          as_csv(reshaped(rows, [](auto& row) { return std::vector{7.0, row[3], row[1], row[0], row[2]}; }),
                 "id,width_left,y,x,width_right\n")})
        EXPECT_TRUE(points_of(text) == clean) << text.substr(0, 120);
}

TEST(TrackCsv, OtherLayoutsAreKnownByTheirColumns) {
    const std::vector<source::TrackPoint> clean = points_of(as_csv(ring()));
    const auto layout = [](auto change, std::string_view header = "") {
        return as_csv(reshaped(ring(), change), header, ";");
    };
    EXPECT_TRUE(points_of(layout([](auto& row) { return std::vector{row[0], row[1], 10.0}; })) == clean);
    EXPECT_TRUE(points_of(layout([](auto& row) { return std::vector{row[0], row[1], 0.0, 5.0, 5.0}; })) ==
                clean);
    EXPECT_EQ(points_of("0,1.22E-16,5,5\n10,0,5,5\n")[0].y, 1.22e-16);

    const auto bare = [](auto& row) { return std::vector{row[0], row[1]}; };
    const auto trajectory = [](auto& row) { return std::vector{1.0, row[0], row[1], 2.0, 3.0, 4.0, 5.0}; };
    const auto y_up = [](auto& row) { return std::vector{row[0], 0.0, row[1]}; };
    const std::vector<source::TrackPoint> line = points_of(layout(bare), {.width = 10});
    for (const std::string& text :
         {layout(trajectory), layout(y_up), layout(y_up, "x;y;z\n"),
          layout(trajectory, "# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n")}) {
        EXPECT_TRUE(points_of(text, {.width = 10}) == line) << text.substr(0, 120);
        EXPECT_THAT(refusal(text), HasSubstr("width=METRES"));
    }
    EXPECT_TRUE(points_of(layout([](auto& row) { return std::vector{9.0, 10.0, row[1], row[0]}; }),
                          {.columns = "-,width,y,x"}) == clean);
}

TEST(TrackInput, RepeatedPointsChangeNothing) {
    NumberRows rows = ring();
    rows.insert(rows.begin() + 9, rows[9]);
    rows.push_back(rows[0]);
    const TrackBake clean = bake_text(as_csv(ring()));
    EXPECT_LE(clean.lap_time(), 12.28);
    EXPECT_EQ(bake_text(as_csv(rows)).bytes, clean.bytes);
    rows.back()[1] -= 0.17;
    EXPECT_EQ(bake_text(as_csv(rows)).bytes, clean.bytes);
}

TEST(TrackInput, BadNumbersAreRefusedByRow) {
    const auto with = [](std::size_t column, double value) {
        NumberRows rows = ring();
        rows[9][column] = value;
        return as_csv(rows);
    };
    EXPECT_THAT(refusal(with(1, std::nan(""))),
                HasSubstr("test.csv:10: error: row 10: y is \"nan\", not a finite number"));
    EXPECT_THAT(refusal(with(2, -3)), HasSubstr("row 10: the width to the right is negative (-3)"));
    EXPECT_THAT(refusal("nan,nan,5,5\n" + as_csv(ring())), HasSubstr("row 1: x is"));
    EXPECT_THAT(refusal("1,2,5\n" + as_csv(ring())), HasSubstr("row 1: the width to the left is missing"));
    EXPECT_THAT(refusal(as_csv(ring()) + "#DIV/0!,2,5,5\n"), HasSubstr("row 65: x is \"#DIV/0!\""));
    EXPECT_THAT(refusal(with(0, -300)), AllOf(HasSubstr("row 10"), HasSubstr("doubles back")));
    EXPECT_THAT(refusal("1,2,5,5\n1,2,5,5\n"), HasSubstr("two different points"));
    EXPECT_THAT(refusal("x,y,width\n" + as_csv(ring())), HasSubstr("row 2 has 4 cells"));
    EXPECT_THAT(refusal("hello\n"), HasSubstr("csv.no-numbers"));
    EXPECT_THAT(refusal(R"({"version": 1})"), HasSubstr("no road"));
}

TEST(TrackInput, DegreesAreNotTakenForMetres) {
    const NumberRows degrees =
        reshaped(ring(0.004), [](auto& row) { return std::vector{row[0] + 45.62, row[1] + 9.28, 5.0, 5.0}; });
    EXPECT_THAT(refusal(as_csv(degrees)), AllOf(HasSubstr("row 1"), HasSubstr("latitude and longitude")));
    EXPECT_THAT(refusal(as_csv(degrees, "Lat,Lon,right,left\n")), HasSubstr("latitude and longitude"));
    EXPECT_THAT(refusal(as_csv(ring(50'000))), HasSubstr("is it in metres?"));
}

TEST(TrackInput, AnOpenRoadIsNeverClosedInSilence) {
    const TrackBake open = bake_text(as_csv(straight()));
    EXPECT_FALSE(open.asset().road().closed());
    const NumberRows line = open.line();
    EXPECT_NEAR(line.front()[0], 0, 1e-6);
    EXPECT_NEAR(line.back()[0], 200, 1e-6);
    for (const std::vector<double>& row : line) ASSERT_NEAR(row[1], 0, 0.01);
    EXPECT_THAT(refusal(as_csv(straight()), {{"closed", "true"}}),
                AllOf(HasSubstr("row 21"), HasSubstr("gap of 200 m")));

    NumberRows arc = ring();
    arc.resize(48);
    EXPECT_FALSE(bake_text(as_csv(arc)).asset().road().closed());
    EXPECT_THAT(refusal(as_csv(arc), {{"closed", "true"}}), HasSubstr("race.not-closed"));
}

TEST(TrackInput, ANarrowRoadIsRefusedWithItsPlace) {
    NumberRows rows = ring();
    for (std::size_t row = 20; row < 23; ++row) rows[row][2] = rows[row][3] = 0.5;
    EXPECT_THAT(refusal(as_csv(rows)), AllOf(HasSubstr("row 21"), HasSubstr("too narrow")));
    EXPECT_THAT(refusal(as_csv(ring(50, 0.6, 0.6)), {{"margin", "0.1"}}), HasSubstr("the car is 1.4 m wide"));
    EXPECT_THAT(refusal(as_track(ring(), R"("cars": [{"id": "a"}, {"id": "barge", "width": 11}],)")),
                AllOf(HasSubstr("point 1"), HasSubstr("barge")));
}

TEST(TrackInput, EdgesGiveTheSameRoadAsWidths) {
    const auto edge = [](double radius, int count, double start) {
        std::vector<std::string> points;
        for (int index = 0; index < count; ++index) {
            const MapPoint at = std::polar(radius, start + kTurn * index / count);
            points.push_back(fmt::format(R"({{"x": {}, "y": {}}})", at.real(), at.imag()));
        }
        return fmt::format("[{}]", fmt::join(points, ","));
    };
    const auto between = [](const std::string& left, const std::string& right) {
        return fmt::format(R"({{"version": 1, "edges": {{"left": {}, "right": {}}}}})", left, right);
    };
    const TrackBake bake = bake_text(between(edge(45, 50, 0), edge(55, 71, 2)));
    EXPECT_NEAR(bake.lap_time(), circle_time(45.75), 0.01);
    EXPECT_GE(judge_lap(ring(), bake.line()).clearance, 0.75);
    EXPECT_THAT(refusal(between(edge(55, 50, 0), edge(45, 50, 0))), HasSubstr("swapped"));
    const NumberRows both = reshaped(
        ring(1), [](auto& row) { return std::vector{45 * row[0], 45 * row[1], 55 * row[0], 55 * row[1]}; });
    EXPECT_NEAR(bake_text(as_csv(both, "left_x,left_y,right_x,right_y\n")).lap_time(), circle_time(45.75),
                0.01);
}

TEST(TrackInput, APitLaneMustJoinTheRoad) {
    const auto with_pit = [](int last_y) {
        return as_track(straight(),
                        fmt::format(R"("pit_lane": {{"speed_limit": 10, "points": [{{"x": 30, "y": 0}},
            {{"x": 70, "y": -12}}, {{"x": 130, "y": -12}}, {{"x": 170, "y": {}}}]}},)",
                                    last_y));
    };
    const TrackBake bake = bake_text(with_pit(0));
    EXPECT_NEAR(bake.car().line(race::Route::pit).sample(72).speed, 10, 0.01);
    EXPECT_NEAR(bake_text(with_pit(0), {{"reverse", "true"}}).line("pit")[0][0], 170, 0.01);
    EXPECT_THAT(refusal(with_pit(-12)),
                HasSubstr("pit point 4: this end of the pit lane is not on the road"));
}

TEST(TrackSource, SavingChangesNoByte) {
    for (const char* name :
         {"samples/circuit/hilltop.track.json", "tests/bakers/race/version-1.track.json"}) {
        Diagnostics diagnostics;
        const std::string text = read_text(source_folder() / name);
        const std::optional<source::TrackFile> track = source::read_track_file(text, name, diagnostics);
        ASSERT_TRUE(track) << printed(diagnostics);
        EXPECT_EQ(source::write_track_file(*track), text);
    }
    const TrackBake stored = bake_text(read_text(source_folder() / "tests/bakers/race/version-1.track.json"));
    EXPECT_EQ(stored.asset().class_count(), 2U);
}

TEST(TrackSource, MistakesAreNamed) {
    const auto codes_of = [](std::string_view members) {
        return codes(bake_text(as_track(ring(), members)).diagnostics);
    };
    EXPECT_THAT(codes_of(R"("csv": "other.csv",)"), ElementsAre("race.two-roads"));
    EXPECT_THAT(codes_of(R"("cars": [{"id": "a"}, {"id": "a"}],)"), ElementsAre("race.duplicate-id"));
    EXPECT_THAT(
        codes_of(
            R"("cars": [{"id": "a", "grip": [{"speed": 9, "lateral": 9}, {"speed": 9, "lateral": 9}]}],)"),
        ElementsAre("race.bad-grip"));
    EXPECT_THAT(refusal(as_csv(ring()), {{"margn", "1"}}), HasSubstr("did you mean \"margin\""));
    EXPECT_THAT(refusal(as_csv(ring()), {{"car.mass", "-1"}}), HasSubstr("setting.bad-value"));
}

}  // namespace
}  // namespace ovenbird::test
