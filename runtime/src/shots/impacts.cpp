#include "runtime/src/shots/impacts.h"

#include "runtime/src/shots/geometry.h"

namespace ovenbird::shots {
namespace {

double energy(const Velocity& ball) {
    return dot(ball.linear, ball.linear) + 0.4 * (dot(ball.roll, ball.roll) + square(ball.side));
}

void scale(Velocity& ball, double factor) {
    ball = {ball.linear * factor, ball.roll * factor, ball.side * factor};
}

/// What to scale velocities by so that the energy is no more than it was.
double repayment(double before, double after) {
    return after > before ? std::sqrt(before / after) : 1;
}

/// The impulse against a slip, of which an impulse of 1 removes `mobility`.
Point friction(Point slip, double speed, double most, double mobility) {
    return slip * -(most * mobility < speed ? most / speed : 1 / mobility);
}

}  // namespace

void collide_balls(const TableSpec& spec, Velocity& first, Velocity& second, Point normal,
                   double least_parting) {
    const double before = energy(first) + energy(second);
    const Point tangent = left_of(normal);
    const Point closing = first.linear - second.linear;
    const double approach = dot(closing, normal);
    const double push = (1 + spec.ball_restitution) / 2 * greater(approach, 0);
    // Across the table, and upwards. The slate and gravity absorb the upward impulse.
    const Point slip{dot(closing, tangent) + first.side + second.side,
                     -dot(first.roll + second.roll, normal)};
    const double speed = length(slip);
    const double grip =
        spec.ball_friction + spec.ball_friction_slow * exponential(-spec.ball_friction_decay * speed);
    const Point rub = friction(slip, speed, grip * push, 7);
    const double shortfall = greater(least_parting - (2 * push - approach), 0);
    const Point impulse = tangent * rub.x - normal * (push + shortfall / 2);
    first.linear = first.linear + impulse;
    second.linear = second.linear - impulse;
    for (Velocity* ball : {&first, &second}) {
        ball->side += 2.5 * rub.x;
        ball->roll = ball->roll - normal * (2.5 * rub.y);
    }
    if (shortfall == 0) return;
    const double factor = repayment(before, energy(first) + energy(second));
    scale(first, factor);
    scale(second, factor);
}

void collide_cushion(const Table& table, Velocity& ball, Point normal, double least_parting) {
    const double before = energy(ball);
    const auto [cosine, sine] = Geometry::nose(table);
    const Point tangent = left_of(normal);
    const double approach = dot(ball.linear, normal);
    const double push = (1 + table.spec().cushion_restitution) * greater(approach, 0) * cosine;
    // Along the cushion, and up its face.
    const Point slip{dot(ball.linear, tangent) + sine * dot(ball.roll, tangent) + cosine * ball.side,
                     -sine * approach - dot(ball.roll, normal)};
    const Point rub = friction(slip, length(slip), table.spec().cushion_friction * push, 3.5);
    const double parting = push * cosine + rub.y * sine - approach;
    ball.linear = ball.linear + tangent * rub.x - normal * (approach + greater(parting, least_parting));
    ball.roll = ball.roll + (tangent * (rub.x * sine) - normal * rub.y) * 2.5;
    ball.side += 2.5 * rub.x * cosine;
    if (parting < least_parting) scale(ball, repayment(before, energy(ball)));
}

}  // namespace ovenbird::shots
