// The physics against closed forms, its invariants, and the faults that other simulators have had.
#include "runtime/src/shots/contact.h"
#include "tests/support/support.h"

namespace ovenbird::shots {
namespace {

constexpr double kRadius = TableSpec().ball_radius;

Layout layout_of(std::initializer_list<Point> balls) {
    Layout layout;
    for (const Point ball : balls) layout.add(ball);
    return layout;
}

/// Large enough that no cushion is in the way.
Table open_table(double restitution = 1, double friction = 0) {
    return *Table::create({.width = 10,
                           .length = 10,
                           .ball_restitution = restitution,
                           .ball_friction = friction,
                           .ball_friction_slow = 0,
                           .pockets = false});
}

Simulation struck(const Table& table, const Layout& layout, const Cue& cue) {
    Simulation simulation = *Simulation::create(table);
    EXPECT_TRUE(simulation.strike(layout, cue));
    return simulation;
}

Event run_to(Simulation& simulation, EventType type, std::uint32_t ball = 0) {
    while (const std::optional<Event> event = simulation.advance(kNever)) {
        if (event->type == type && event->ball == ball) return *event;
    }
    ADD_FAILURE() << "the event never came";
    return {};
}

/// The cue ball touches the other already, so it has the spin that the cue gives it.
Simulation after_cut(const Table& table, double cut, double top) {
    Simulation simulation =
        struck(table, layout_of({{5, 5}, Point{5, 5} + direction(cut) * (2 * kRadius)}), {0, 1, 0, top});
    run_to(simulation, EventType::ball);
    return simulation;
}

TEST(ShotClosedForms, AStunnedBallRollsAtFiveSevenths) {
    for (const double friction : {0.1, 0.2, 0.4}) {
        const Table table = *Table::create({.length = 10, .sliding_friction = friction});
        Simulation simulation = struck(table, layout_of({{0.5, 1}}), {90, 2});
        EXPECT_NEAR(run_to(simulation, EventType::roll).speed, 1.428571, 1e-6);
    }
}

TEST(ShotClosedForms, TheSlideHasItsTimeAndLength) {
    Simulation simulation = struck(open_table(), layout_of({{1, 1}}), {0, 2});
    const Event roll = run_to(simulation, EventType::roll);
    EXPECT_NEAR(roll.time, 0.291248, 1e-6);
    EXPECT_NEAR(roll.position.x - 1, 0.499282, 1e-6);
}

TEST(ShotClosedForms, ARollingBallRunsOut) {
    const Outcome outcome = open_table().simulate(layout_of({{1, 1}}), {0, 1, 0, 0.4});
    EXPECT_NEAR(outcome.layout.balls[0].position.x - 1, 5.096840, 1e-6);
    EXPECT_NEAR(outcome.duration, 10.193680, 1e-6);
}

TEST(ShotClosedForms, AHitTwoFifthsUpNeverSlides) {
    EXPECT_EQ(struck(open_table(), layout_of({{1, 1}}), {33, 1.7, 0, 0.4}).ball(0).motion, Motion::rolling);
    EXPECT_EQ(struck(open_table(), layout_of({{1, 1}}), {33, 1.7, 0, 0.39}).ball(0).motion, Motion::sliding);
}

TEST(ShotClosedForms, StunnedBallsPartAtRightAngles) {
    for (const double cut : {10.0, 30.0, 75.0}) {
        const Simulation simulation = after_cut(open_table(), cut, 0);
        EXPECT_NEAR(dot(simulation.ball(0).velocity, simulation.ball(1).velocity), 0, 1e-12);
        EXPECT_NEAR(length(simulation.ball(1).velocity), std::cos(cut * kDegree), 1e-12);
        EXPECT_NEAR(length(simulation.ball(0).velocity), std::sin(cut * kDegree), 1e-12);
    }
}

TEST(ShotClosedForms, ARollingBallTurnsByAboutThirtyDegrees) {
    for (const auto& [sine, turn] :
         {std::pair{0.25, 27.63}, {0.5, 33.67}, {0.75, 27.27}, {std::sin(28.13 * kDegree), 33.75}}) {
        Simulation simulation = after_cut(open_table(), std::asin(sine) / kDegree, 0.4);
        run_to(simulation, EventType::roll);
        EXPECT_NEAR(-degrees_of(simulation.ball(0).velocity), turn, 0.006) << sine;
    }
}

TEST(ShotClosedForms, StopAndFollow) {
    const Layout layout = layout_of({{1, 1}, {1 + 0.764526 + 2 * kRadius, 1}});
    const Cue low{0, 2, 0, -0.5};
    EXPECT_NEAR(open_table().simulate(layout, low).layout.balls[0].position.x, 1.764526, 1e-6);
    Simulation lossy = struck(open_table(0.95), layout, low);
    EXPECT_NEAR(run_to(lossy, EventType::ball).speed, 1, 1e-6);
    EXPECT_NEAR(lossy.ball(0).velocity.x, 0.025, 1e-6);
    EXPECT_NEAR(lossy.ball(1).velocity.x, 0.975, 1e-6);
    Simulation follow = after_cut(open_table(), 0, 0.4);
    EXPECT_NEAR(run_to(follow, EventType::roll).speed, 2.0 / 7, 1e-12);
}

TEST(ShotClosedForms, FrictionThrowsTheObjectBall) {
    for (const auto& [cut, thrown] : {std::pair{10.0, 1.44}, {30.0, 2.86}})
        EXPECT_NEAR(cut - degrees_of(after_cut(open_table(1, 0.05), cut, 0).outcome().departure), thrown,
                    0.005);
}

TEST(ShotPhysics, CushionsRespondToSpin) {
    const auto rebound = [](double side, double top) {
        Simulation simulation = struck(Table(), layout_of({{0.5, 1.9}}), {90, 2, side, top});
        run_to(simulation, EventType::cushion);
        run_to(simulation, EventType::roll);
        return simulation.ball(0).velocity;
    };
    EXPECT_EQ(rebound(0, 0).x, 0);
    EXPECT_GT(rebound(0.4, 0).x, 0.2) << "right side comes off to the right";
    EXPECT_LT(rebound(0, -0.4).y, rebound(0, 0.4).y - 0.05) << "backspin runs on after the cushion";
}

TEST(ShotPhysics, SideSpinOutlastsTheRoll) {
    const Table slow = *Table::create({.rolling_friction = 0.1});
    Simulation simulation = struck(slow, layout_of({{0.5, 1}}), {0, 0.2, 0.5, 0});
    run_to(simulation, EventType::spin);
    EXPECT_NEAR(run_to(simulation, EventType::rest).time, 2.5 * 0.5 * 0.2 / kRadius / 10.9, 1e-9);
}

double energy(const Simulation& simulation, std::uint32_t count) {
    double sum = 0;
    for (std::uint32_t index = 0; index < count; ++index) {
        const BallState ball = simulation.ball(index);
        sum += dot(ball.velocity, ball.velocity);
        for (const double spin : ball.spin) sum += 0.4 * square(spin * kRadius);
    }
    return sum;
}

/// Looks at every event and between them. It shares no geometry with the engine but the pockets' mouths.
Outcome watch(const Table& table, const Layout& layout, const Cue& cue) {
    Simulation simulation = struck(table, layout, cue);
    const TableSpec& spec = table.spec();
    double earlier = kNever;
    Layout before = layout;
    for (double time = 0; !simulation.at_rest(); time = simulation.time()) {
        simulation.advance(time + 0.004 + time / 8);
        const double now = energy(simulation, layout.count);
        const Layout at = simulation.outcome().layout;
        bool sound = now <= earlier * (1 + 1e-12) + 1e-15;
        for (std::uint32_t ball = 0; ball < at.count; ++ball) {
            const Point place = at.balls[ball].position;
            sound = sound && length(place - before.balls[ball].position) <=
                                 1.5 * cue.speed * (simulation.time() - time) + 1e-12;
            if (!at.balls[ball].on_table()) continue;
            bool inside = lesser(lesser(place.x, spec.width - place.x),
                                 lesser(place.y, spec.length - place.y)) > spec.ball_radius - 1e-7;
            for (std::uint32_t pocket = 0; pocket < kPocketCount && !inside && spec.pockets; ++pocket)
                inside = length(place - table.pocket(pocket).mouth) < 0.9 * table.pocket(pocket).spec.mouth;
            for (std::uint32_t other = 0; other < ball; ++other) {
                const Ball& near = at.balls[other];
                sound = sound &&
                        (!near.on_table() || length(near.position - place) > 2 * spec.ball_radius - 1e-7);
            }
            sound = sound && inside;
        }
        if (!sound) {
            ADD_FAILURE() << "energy rose, or a ball jumped, overlapped or left, at " << simulation.time()
                          << " s of aim " << cue.aim;
            break;
        }
        earlier = now;
        before = at;
    }
    EXPECT_TRUE(simulation.outcome().settled);
    return simulation.outcome();
}

Cue random_cue(Random& random, float fastest) {
    return {random.uniform(0, 360), random.uniform(0.1F, fastest), random.uniform(-0.4F, 0.4F),
            random.uniform(-0.4F, 0.4F)};
}

TEST(ShotProperties, EnergyNeverRisesAndBallsStayApartAndOnTheTable) {
    const Table table;
    Random random(1);
    for (std::uint32_t shot = 0; shot < 400 && !HasFailure(); ++shot) {
        const bool racked = shot % 20 == 0;
        const Layout layout = racked ? table.rack(21, random) : table.scatter(shot % 8, random);
        Cue cue = random_cue(random, 10);
        if (layout.count > 1)
            cue.aim = degrees_of(layout.balls[1].position - layout.balls[0].position) + random.uniform(-3, 3);
        EXPECT_EQ(watch(table, layout, cue).layout, table.simulate(layout, cue).layout)
            << "watching changes nothing";
    }
}

TEST(ShotProperties, AMirroredShotMirrors) {
    const Table table;
    Random random(2);
    for (int shot = 0; shot < 2000; ++shot) {
        const Layout layout = table.scatter(5, random);
        const Cue cue = random_cue(random, 4);
        const bool across = shot % 2 == 0;
        const auto mirror = [&](Point point) {
            return across ? Point{table.spec().width - point.x, point.y}
                          : Point{point.x, table.spec().length - point.y};
        };
        Layout other = layout;
        for (Ball& ball : other.balls) ball.position = mirror(ball.position);
        const Layout one = table.simulate(layout, cue).layout;
        other = table.simulate(other, {(across ? 180 : 0) - cue.aim, cue.speed, -cue.side, cue.top}).layout;
        for (std::uint32_t ball = 0; ball < layout.count; ++ball) {
            ASSERT_LT(length(mirror(one.balls[ball].position) - other.balls[ball].position), 1e-6) << shot;
            ASSERT_EQ(one.balls[ball].on_table(), other.balls[ball].on_table());
        }
    }
}

TEST(ShotProperties, TenThousandBreaksComeToRest) {
    const Table table;
    for (std::uint32_t seed = 0; seed < 10'000; ++seed) {
        Random random(seed);
        Layout layout = table.rack(seed % 10 == 0 ? 21 : seed % 2 == 0 ? 15 : 9, random);
        Cue cue = random_cue(random, 12);
        // Every fifth is a cut of 45°, which has sent another simulator into endless tiny collisions.
        const Point way = layout.balls[1].position - layout.balls[0].position;
        cue.aim = degrees_of(way + left_of(unit(way)) *
                                       (2 * kRadius * (seed % 5 == 0 ? 0.7071 : random.uniform(-1, 1))));
        const Outcome outcome = table.simulate(layout, cue);
        ASSERT_EQ(outcome.fault, Fault::none);
        ASSERT_LT(outcome.event_count, 4000) << seed;
        layout = outcome.layout;
        if (!layout.balls[0].on_table()) table.respot(layout, 0, {0.5, 0.5});
        ASSERT_TRUE(table.check(layout)) << seed;
    }
}

TEST(ShotProperties, ABreakGivesTheSameBitsWithEveryCompilerAndRelease) {
    Random random(1);
    const Layout rack = Table().rack(15, random);
    const Outcome outcome = Table().simulate(rack, {88, 9, 0.1, -0.2});
    EXPECT_EQ(outcome.event_count, 168);
    EXPECT_EQ(outcome.duration, 0x1.6ef7b8199e08dp+2);
}

TEST(ShotProperties, TheFirstContactWithACircleMatchesASearchInSmallSteps) {
    Random random(3);
    int contacts = 0;
    for (int round = 0; round < 1500; ++round) {
        const auto any = [&](float size) {
            return Point{random.uniform(-size, size), random.uniform(-size, size)};
        };
        const Path path{direction(random.uniform(0, 360)) * random.uniform(1.01F, 3), any(5), any(5)};
        double expected = kNever;
        for (int step = 1000; step > 0; --step)
            expected = length(path.at(step * 0.002)) < 1 ? step * 0.002 : expected;
        const double found = meet_circle(path, 1, 2);
        ASSERT_LE(found, expected);
        if (found == kNever) continue;
        ASSERT_NEAR(length(path.at(found)), 1, 1e-9);
        ++contacts;
    }
    EXPECT_GT(contacts, 150);
}

TEST(ShotProperties, TheOwnFunctionsMatchTheLibrarys) {
    for (double at = -800; at < 800; at += 3.37) {
        EXPECT_NEAR(direction(at).x, std::cos(at * kDegree), 1e-14);
        EXPECT_NEAR(direction(at).y, std::sin(at * kDegree), 1e-14);
        EXPECT_NEAR(degrees_of(direction(at) * 3), std::remainder(at, 360), 1e-12);
        EXPECT_NEAR(exponential(at / 20) / std::exp(at / 20), 1, 1e-13);
        EXPECT_NEAR(logarithm(std::exp(at / 20)), at / 20, 1e-13);
    }
}

TEST(ShotFaults, TwoCushionsAtOneInstantBothRebound) {
    const Table square = *Table::create({.width = 4.5, .length = 4.5, .pockets = false});
    Simulation simulation = struck(square, layout_of({{1, 1}}), {45, 2});
    const double first = run_to(simulation, EventType::cushion).time;
    EXPECT_NEAR(run_to(simulation, EventType::cushion).time, first, 1e-9);
    EXPECT_LT(greater(simulation.ball(0).velocity.x, simulation.ball(0).velocity.y), 0);
    for (const double aim : {45, 135, 225, 315}) watch(square, layout_of({{2.25, 2.25}}), {aim, 6});
}

TEST(ShotFaults, ABallFrozenToACushionReboundsOrRunsAlongIt) {
    const Layout frozen = layout_of({{kRadius, 0.5}});
    EXPECT_GT(watch(Table(), frozen, {180, 0.5}).layout.balls[0].position.x, 0.1);
    const Outcome along = watch(Table(), frozen, {270, 1});
    EXPECT_EQ(along.layout.balls[0].pocket, 0);
    EXPECT_EQ(along.banked, 0);
    for (const double aim : {90.001, 91.0, 120.0, 180.0}) watch(Table(), frozen, {aim, 3, 0.1, 0.55});
}

TEST(ShotFaults, FrozenBallsPassTheSpeedOn) {
    const Layout line =
        layout_of({{0.5, 0.4}, {0.5, 0.6}, {0.5, 0.6 + 2 * kRadius}, {0.5, 0.6 + 4 * kRadius}});
    Simulation simulation = struck(Table(), line, {90, 2, 0, 0.4});
    run_to(simulation, EventType::ball, 2);
    EXPECT_GT(simulation.ball(3).velocity.y, 1.75);
    watch(Table(), line, {90, 2, 0, 0.4});
    // Topspin presses the cue ball against two balls that the cushion holds.
    watch(Table(), layout_of({{0.5, 5 * kRadius}, {0.5, 3 * kRadius}, {0.5, kRadius}}), {270, 4, 0, 0.55});
    Layout rack = layout_of({{0.4953, 0.4953}});
    for (int row = 0; row < 5; ++row) {
        for (int place = 0; place <= row; ++place)
            rack.add({0.4953 + (2 * place - row) * kRadius, 1.4859 + row * kRadius * std::numbers::sqrt3});
    }
    for (const double aim : {90.0, 89.0, 81.83468}) watch(Table(), rack, {aim, 8});
}

TEST(ShotFaults, AGrazeAtSpeedIsNotMissed) {
    for (const auto& [offset, hits] : {std::pair{0.0, true}, {1.0, true}, {1.999, true}, {2.001, false}}) {
        Simulation simulation =
            struck(Table(), layout_of({{0.5, 0.5}, {0.5 + offset * kRadius, 1}}), {90, 10});
        EXPECT_EQ(simulation.advance(1)->type == EventType::ball, hits) << offset;
    }
}

TEST(ShotFaults, ABallAlongTheRailReboundsFromASideJaw) {
    const TableSpec spec;
    for (int jaw = 0; jaw < 4; ++jaw) {
        const Point flip{jaw < 2 ? 1.0 : -1.0, jaw % 2 == 0 ? 1.0 : -1.0};
        for (const double angle : {0.0, 0.5, 2.0, 5.0, 10.0}) {
            for (const double speed : {0.5, 2.0, 8.0}) {
                const Point heading = direction(90 + angle);
                const Point start = Point{kRadius - spec.width / 2, 0} - heading * 0.3;
                const Outcome outcome = watch(
                    Table(),
                    layout_of({{spec.width / 2 + start.x * flip.x, spec.length / 2 + start.y * flip.y}}),
                    {degrees_of({heading.x * flip.x, heading.y * flip.y}), speed});
                EXPECT_NE(outcome.layout.balls[0].pocket, jaw < 2 ? 1 : 4);
                EXPECT_TRUE(angle == 0 || outcome.jawed == 1);
            }
        }
    }
}

TEST(ShotChecks, NameEachFault) {
    const Table table;
    const Verdict overlap = table.check(layout_of({{0.2, 0.2}, {0.5, 0.5}, {0.55, 0.5}}));
    EXPECT_EQ(std::tuple(overlap.fault, overlap.ball, overlap.other), std::tuple(Fault::balls_overlap, 1, 2));
    for (const Point off :
         {Point{0.02, 0.5}, {-1, 0.9906}, {0.5, 2}, {0, 0}, {-0.1, -0.1}, {0.01, 0.93}, {NAN, 1}})
        EXPECT_EQ(table.check(layout_of({off})).fault, Fault::ball_off_table) << off.x << "," << off.y;
    EXPECT_TRUE(table.check(layout_of({{0.005, 0.9906}}))) << "in the jaws of a side pocket";
    EXPECT_EQ(table.check(Layout{23}).fault, Fault::too_many_balls);
    EXPECT_EQ(table.simulate(layout_of({{0.5, 0.5}}), {0, 1, 0.5, 0.5}).fault, Fault::miscue);
    EXPECT_EQ(table.simulate(layout_of({{0.5, 0.5}}), {0, -1}).fault, Fault::bad_speed);
    EXPECT_EQ(Table::check(TableSpec{.corner = {0.05}}), Fault::narrow_corner_pocket);
    EXPECT_EQ(Table::check(TableSpec{.side = {0.06, 0, 15, 0.05}}), Fault::narrow_side_pocket);
    EXPECT_EQ(Table::check(TableSpec{.corner = {0.9}}), Fault::pockets_do_not_fit);
    EXPECT_EQ(Table::check(TableSpec{.sliding_friction = 0}), Fault::number_out_of_range);
}

}  // namespace
}  // namespace ovenbird::shots
