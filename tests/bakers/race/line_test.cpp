// The lines, against closed forms and a judge that shares no code with the baker.
#include <ovenbird/random.h>
#include <tbb/task_arena.h>

#include "bakers/race/search.h"
#include "tests/bakers/race/support.h"

namespace ovenbird::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Checks that the line is one lap that keeps the margin, and that the baker timed it truly.
LapVerdict expect_fair(const NumberRows& road, const TrackBake& bake, double margin = 0.75, double step = 1) {
    const LapVerdict verdict = judge_lap(road, bake.line(), step);
    EXPECT_EQ(verdict.laps, 1);
    EXPECT_GE(verdict.clearance, margin);
    EXPECT_NEAR(bake.lap_time() / verdict.lap_time, 1, 0.003);
    EXPECT_LE(bake.lap_time(), bake.car().first_guess_lap_time());
    return verdict;
}

NumberRows figure_of_eight() {
    NumberRows rows;
    for (int index = 0; index < 200; ++index)
        rows.push_back({100 * std::sin(kTurn * index / 200), 50 * std::sin(2 * kTurn * index / 200), 5, 5});
    return rows;
}

/// Straights of `length` along x and `breadth` along y, joined by arcs. With `sparse`, one has only its ends.
NumberRows rounded_box(double length, double breadth, double radius, double side, bool sparse = false) {
    NumberRows rows;
    MapPoint at(-length / 2, -breadth / 2 - radius);
    MapPoint way(1, 0);
    for (int corner = 0; corner < 4; ++corner) {
        const double run = corner % 2 == 0 ? length : breadth;
        const int parts = sparse && corner == 0 ? 1 : static_cast<int>(run / 2);
        for (int part = 0; part < parts; ++part, at += way * (run / parts))
            rows.push_back({at.real(), at.imag(), side, side});
        const MapPoint centre = at + way * MapPoint(0, radius);
        for (int part = 0; part < 6; ++part, at = centre + (at - centre) * std::polar(1.0, kTurn / 24))
            rows.push_back({at.real(), at.imag(), side, side});
        way *= MapPoint(0, 1);
    }
    return rows;
}

TEST(LapJudge, AgreesWithClosedFormsAndRejectsCheats) {
    EXPECT_NEAR(judge_lap(ring(), ring(47)).lap_time, circle_time(47), 0.002);
    EXPECT_NEAR(judge_lap(ring(), ring(47)).clearance, 2, 0.005);
    EXPECT_NEAR(judge_lap(ring(), ring(44)).clearance, -1, 0.005);
    NumberRows backwards = ring();
    std::ranges::reverse(backwards);
    EXPECT_EQ(judge_lap(ring(), backwards).laps, -1);
    EXPECT_NEAR(judge_lap(figure_of_eight(), figure_of_eight()).lap_time, 24.72, 0.01);
}

TEST(RacingLine, ARingIsDrivenOnItsInside) {
    const TrackBake bake = bake_text(as_csv(ring()));
    EXPECT_NEAR(expect_fair(ring(), bake).lap_time, circle_time(45.75), 0.003);
    EXPECT_NEAR(bake.car().first_guess_lap_time(), circle_time(54.25), 0.02);
}

TEST(RacingLine, ReversingSwapsTheWidths) {
    for (const bool reverse : {false, true}) {
        const TrackBake bake = bake_text(as_csv(ring(50, 2, 8)), {{"reverse", reverse ? "true" : "false"}});
        EXPECT_NEAR(bake.lap_time(), 11.86, 0.01);
        EXPECT_EQ(judge_lap(ring(50, 2, 8), bake.line()).laps, reverse ? -1 : 1);
        for (const std::vector<double>& row : bake.line())
            ASSERT_NEAR(std::hypot(row[0], row[1]), 42.75, 0.02);
    }
}

TEST(RacingLine, AFoldedEdgeBakesOnDefaultsWithAWarning) {
    const NumberRows square = rounded_box(94, 94, 3, 6);
    const TrackBake bake = bake_text(as_csv(square));
    expect_fair(square, bake);
    EXPECT_THAT(codes(bake.diagnostics),
                testing::AllOf(testing::SizeIs(4), testing::Each("race.edge-folds")));
    for (const std::vector<double>& row : bake.line())
        ASSERT_GE(std::hypot(std::max(std::abs(row[0]) - 44, 0.0), std::max(std::abs(row[1]) - 44, 0.0)),
                  0.75);
}

TEST(RacingLine, AFoldThatBlocksTheRoadIsCutOff) {
    // The fold reaches to 30 cm from the centre line, which leaves less than two margins beside it.
    const TrackBake bake = bake_text(as_csv(rounded_box(20, 20, 0.3, 1.1)));
    for (const std::vector<double>& row : bake.line()) {
        ASSERT_GE(std::hypot(std::max(std::abs(row[0]) - 9.2, 0.0), std::max(std::abs(row[1]) - 9.2, 0.0)),
                  0.72);
        ASSERT_LE(std::max(std::abs(row[0]), std::abs(row[1])), 10.3 + 0.38);
    }
}

TEST(RacingLine, TheMarginHoldsOnARoadWithAlmostNoRoom) {
    const NumberRows road = rounded_box(400, 100, 12, 0.8);
    for (const char* budget : {"0", "3000"})
        expect_fair(road, bake_text(as_csv(road), {{"evaluations", budget}}));
}

TEST(RacingLine, ACrossoverIsNoShortCut) {
    EXPECT_LT(expect_fair(figure_of_eight(), bake_text(as_csv(figure_of_eight()))).lap_time, 24.72 * 0.95);
}

TEST(RacingLine, AStraightGivenByItsEndsStaysStraight) {
    const double dense = bake_text(as_csv(rounded_box(200, 0, 15, 5))).lap_time();
    NumberRows oval = rounded_box(200, 0, 15, 5, true);
    for (int turn = 0; turn < 2; ++turn) {
        const TrackBake bake = bake_text(as_csv(oval));
        EXPECT_NEAR(bake.lap_time(), dense, 0.02);
        for (const std::vector<double>& row : bake.line("centre"))
            ASSERT_TRUE(std::abs(row[0]) > 100 || std::abs(std::abs(row[1]) - 15) < 0.06)
                << row[0] << " " << row[1];
        // Now the straight is the gap from the last row to the first.
        std::ranges::rotate(oval, oval.begin() + 1);
    }
}

TEST(RacingLine, AvoidsAPinch) {
    NumberRows rows = ring();
    for (std::size_t row = 20; row < 23; ++row) rows[row][3] = 1;
    EXPECT_GT(expect_fair(rows, bake_text(as_csv(rows))).lap_time, circle_time(45.75));
}

TEST(RacingLine, AModelTrackIsSmoothEvenWithNoise) {
    NumberRows rows = ring(5, 0.5, 0.5);
    const TrackBake clean = bake_text(as_csv(rows), {{"margin", "0.075"}});
    EXPECT_NEAR(expect_fair(rows, clean, 0.075, 0.1).lap_time, 3.88, 0.005);
    EXPECT_NEAR(clean.car().car().wheelbase, 0.26, 1e-4);
    Random random(1);
    for (std::vector<double>& row : rows) {
        row[0] += random.uniform(-0.015F, 0.015F);
        row[1] += random.uniform(-0.015F, 0.015F);
    }
    const TrackBake noisy = bake_text(as_csv(rows), {{"margin", "0.075"}});
    EXPECT_LT(expect_fair(rows, noisy, 0.075, 0.1).lap_time, 3.9);
    for (const std::vector<double>& row : noisy.line()) ASSERT_NEAR(row[5] * 4.58, 1, 0.05);
}

TEST(RacingLine, TheMarginHoldsOnRandomRoads) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const double wave = random.uniform(5, 22);
        const double lobes = 2 + random.below(5);
        const double side = random.uniform(1.7F, 7);
        const double margin = random.uniform(0, 1.2F);
        NumberRows rows;
        for (int index = 0; index < 90; ++index) {
            const MapPoint at =
                std::polar(70 + wave * std::sin(lobes * kTurn * index / 90) + random.uniform(0, 0.5F),
                           kTurn * index / 90);
            rows.push_back({at.real() + 5e5, at.imag() + 5e6, side * random.uniform(1, 1.3F),
                            side * random.uniform(1, 1.3F)});
        }
        const TrackBake bake =
            bake_text(as_csv(rows), {{"margin", fmt::format("{}", margin)}, {"overtaking", "true"}});
        for (const char* name : {"racing", "left", "right"})
            EXPECT_GE(judge_lap(rows, bake.line(name)).clearance, margin) << name;
    }
}

TEST(RacingLine, AStageStartsAndEndsAtItsSpeeds) {
    const std::vector<Setting> tyres_alone{{"car.drag", "0"}, {"car.power", "1e8"}, {"end_speed", "0"}};
    EXPECT_NEAR(bake_text(as_csv(straight()), tyres_alone).lap_time(), 2 * std::sqrt(200.0 / 12), 0.01);
    const NumberRows line =
        bake_text(as_csv(straight()), {{"start_speed", "20"}, {"end_speed", "15"}}).line();
    EXPECT_EQ(line.front()[6], 20);
    EXPECT_EQ(line.back()[6], 15);

    NumberRows hill = straight();
    for (std::vector<double>& row : hill) row.push_back(row[0] / 10);
    const double up = 12 - 0.981;
    const double down = 12 + 0.981;
    EXPECT_NEAR(bake_text(as_track(hill), tyres_alone).lap_time(), std::sqrt(400 * (up + down) / (up * down)),
                0.01);
    EXPECT_THAT(codes(bake_text(as_track(hill), {{"car.traction", "0.5"}}).diagnostics),
                ElementsAre("race.impassable"));

    NumberRows bends = clover();
    bends.resize(100);
    const TrackBake stage = bake_text(as_csv(bends), {{"overtaking", "true"}});
    EXPECT_LT(stage.lap_time(), 0.995 * stage.car().first_guess_lap_time());
    for (const std::vector<double>& row : stage.line()) ASSERT_GE(std::min(row[8], row[9]), 0.74);
}

TEST(RacingLine, BankingGripAndDownforceMatchClosedForms) {
    const auto on_ring = [](std::string_view members, std::string_view each) {
        return kTurn * 45.75 / bake_text(as_track(ring(), members, each), {{"car.drag", "0"}}).lap_time();
    };
    EXPECT_NEAR(on_ring("", R"("grip": 0.5,)"), std::sqrt(6 * 45.75), 0.01);
    EXPECT_NEAR(on_ring("", R"("speed_limit": 10,)"), 10, 0.01);
    const double friction = 12 / 9.81;
    const double tilt = std::tan(10 * kTurn / 360);
    EXPECT_NEAR(on_ring("", R"("bank": 10,)"),
                std::sqrt(9.81 * 45.75 * (friction + tilt) / (1 - friction * tilt)), 0.02);
    // v²/r = 10 + v/5
    const double half = 45.75 / 10;
    EXPECT_NEAR(
        on_ring(
            R"("cars": [{"id": "a", "grip": [{"speed": 0, "lateral": 10}, {"speed": 50, "lateral": 20}]}],)",
            ""),
        half + std::sqrt(half * half + 457.5), 0.02);
}

TEST(RacingLine, EachClassGetsItsOwnLine) {
    const TrackBake bake = bake_text(
        as_track(ring(), R"("cars": [{"id": "a"}, {"id": "b", "lateral": 6, "traction": 6, "margin": 2}],)"));
    EXPECT_NEAR(bake.car(0).lap_time(), circle_time(45.75), 0.005);
    EXPECT_NEAR(bake.car(1).lap_time(), circle_time(47, 6), 0.005);
}

TEST(RacingLine, PassesThroughPinsButKeepsTheMargin) {
    const auto pinned = [](std::string_view points) {
        return bake_text(
            as_track(ring(), fmt::format(R"("pins": [{{"id": "kerb", "points": [{}]}}],)", points)));
    };
    for (const char* points :
         {R"({"x": 0, "y": 53})", R"({"x": -10, "y": 52}, {"x": 0, "y": 53}, {"x": 10, "y": 52})"}) {
        const TrackBake bake = pinned(points);
        EXPECT_THAT(codes(bake.diagnostics), IsEmpty());
        expect_fair(ring(), bake);
        EXPECT_NEAR(std::ranges::max(bake.line(), {}, [](auto& row) { return row[1] - std::abs(row[0]); })[1],
                    53, 0.1);
    }
    const TrackBake outside = pinned(R"({"x": 0, "y": 55.5})");
    EXPECT_THAT(codes(outside.diagnostics), ElementsAre("race.pin-missed"));
    expect_fair(ring(), outside);
    EXPECT_THAT(codes(pinned(R"({"x": 0, "y": 0})").diagnostics), ElementsAre("race.pin-off-road"));
}

TEST(RacingLine, OvertakingLinesLeaveRoomForEachOther) {
    const TrackBake bake = bake_text(as_csv(clover()), {{"overtaking", "true"}});
    const NumberRows right = bake.line("right");
    double nearest = 1e9;
    for (const std::vector<double>& left : bake.line("left")) {
        EXPECT_LT(left[9], left[8]);
        for (const std::vector<double>& other : right)
            nearest = std::min(nearest, std::hypot(left[0] - other[0], left[1] - other[1]));
    }
    EXPECT_GT(nearest, 1.4);
    for (const race::Route route : {race::Route::left, race::Route::right}) {
        const LapVerdict verdict =
            judge_lap(clover(), bake.line(route == race::Route::left ? "left" : "right"));
        EXPECT_NEAR(bake.car().lap_time(route) / verdict.lap_time, 1, 0.003);
        EXPECT_GT(verdict.lap_time, bake.lap_time());
        EXPECT_LT(verdict.lap_time, 1.15 * bake.lap_time());
    }
}

TEST(RacingLine, TheBudgetIsHonouredAndBreedingGainsByItself) {
    track::Layout layout{.closed = true};
    for (const std::vector<double>& row : clover())
        layout.points.push_back({{.x = row[0], .y = row[1], .right = row[2], .left = row[3]}});
    const track::Road road(layout);
    const std::array grip{race::Grip()};
    const track::Course course{road, {{}, grip, 0, 0}, 0.75};
    Progress progress;
    const track::Curve guess = track::first_guess(course, progress).curve;
    const double start = time_line(course, guess).time;
    for (const std::uint32_t budget : {0U, 1U, 2U, 50U, 700U, 5000U}) {
        const track::Evolved evolved = evolve(course, guess, {budget}, progress);
        EXPECT_LE(evolved.evaluations, budget);
        EXPECT_LE(time_line(course, evolved.curve).time, start);
    }
    // The first 4000 evaluations of this budget come before any refinement.
    double bred = start;
    const auto watch = [&](std::uint32_t spent, const track::Curve& best) {
        if (spent <= 4000) bred = time_line(course, best).time;
    };
    const double end = time_line(course, evolve(course, guess, {20'000, 1, watch}, progress).curve).time;
    EXPECT_LT(bred, start - 0.1 * (start - end));
    EXPECT_LT(end, bred);
}

TEST(RacingLine, ThreadsChangeNoByte) {
    const auto bake_on = [](int threads) {
        return tbb::task_arena(threads).execute([] {
            return bake_text(as_csv(clover()),
                             {{"evaluations", "8000"}, {"overtaking", "true"}, {"driver_laps", "30"}});
        });
    };
    const TrackBake one = bake_on(1);
    EXPECT_GT(one.car().driven_lap_time(), 0);
    EXPECT_EQ(one.bytes, bake_on(2).bytes);
}

TEST(RacingLine, ReachesTheBestKnownTimeOnAPublicTrack) {
    OVENBIRD_NEEDS_CORPUS();
    const std::string text = read_text(corpus_folder() / "tracks/centre/Norisring.csv");
    EXPECT_LT(expect_fair(number_rows(text), bake_text(text)).lap_time, 56.282 * 1.003);
}

TEST(RaceExport, FormatsHoldTheLineAndKeepNamesAsText) {
    const TrackBake bake = bake_text(as_track(clover(), R"("name": "<b>Tom & Jerry",)"));
    const std::string text = bake.exported(".csv");
    EXPECT_THAT(text, testing::ContainsRegex("^# x_m,y_m,[a-z_,]*\n[0-9]+\\.[0-9]{6},"));
    const NumberRows line = bake.line();
    for (std::size_t row = 0; row < line.size(); ++row) {
        const std::vector<double>& next = line[(row + 1) % line.size()];
        ASSERT_NEAR(std::hypot(next[0] - line[row][0], next[1] - line[row][1]), 1, 0.01);
    }
    Diagnostics diagnostics;
    const json::Value root = json::parse(bake.exported(".json"), {}, diagnostics).value();
    const json::Array& points = *root.find("lines")->find("racing")->find("points")->get<json::Array>();
    ASSERT_EQ(points.size(), line.size());
    EXPECT_EQ(*points[9].find("y_m")->get<double>(), line[9][1]);
    EXPECT_THAT(bake.exported(".svg"), HasSubstr("&lt;b&gt;Tom &amp; Jerry"));
    EXPECT_THROW(bake.line("pit"), std::runtime_error);
    // The centre line's export is a track again.
    EXPECT_NEAR(bake_text(bake.exported(".csv", {{"line", "centre"}})).lap_time(), bake.lap_time(), 0.02);
}

TEST(RaceKind, CancellingGivesNothingAndCommandsNeedLeave) {
    const TempFolder folder;
    FileProvider files;
    Diagnostics diagnostics;
    Progress stops([](std::string_view stage, double) { return stage != "line"; });
    EXPECT_FALSE(track::kind().bake({folder.write("a.csv", as_csv(ring())), {}, files, stops, diagnostics}));
    EXPECT_THAT(codes(diagnostics), IsEmpty());

    Progress progress;
    const auto file =
        folder.write("a.track.json",
                     as_track(ring(), R"("cars": [{"id": "a", "simulator": {"command": ["./absent"]}}],)"));
    EXPECT_TRUE(track::kind().bake({file, {.check_only = true}, files, progress, diagnostics}));
    EXPECT_THAT(codes(diagnostics), Not(Contains("simulator.not-allowed")));
    EXPECT_FALSE(track::kind().bake(
        {file, {.may_run = [](auto&, auto&) { return false; }}, files, progress, diagnostics}));
    EXPECT_THAT(codes(diagnostics), ElementsAre("simulator.not-allowed"));
}

}  // namespace
}  // namespace ovenbird::test
