#include "runtime/src/shots/maths.h"

#include <bit>

namespace ovenbird::shots {
namespace {

/// 1 + x/3 + x²/5 + ..., for |x| up to 0.04: the series of both atan and atanh.
double odd_series(double x) {
    constexpr std::array<double, 11> kTerms{1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                            1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    double sum = 0;
    for (const double term : kTerms) sum = sum * x + term;
    return sum;
}

constexpr std::array<double, 18> kInverseFactorials = [] {
    std::array<double, 18> values{1};
    for (std::size_t at = 1; at < values.size(); ++at) values[at] = values[at - 1] / static_cast<double>(at);
    return values;
}();

}  // namespace

Point direction(double degrees) {
    if (std::abs(degrees) > 720) degrees = std::fmod(degrees, 360);
    const int quarters = static_cast<int>(degrees / 90 + std::copysign(0.5, degrees));
    const double angle = (degrees - 90 * quarters) * kDegree;
    Point sum;
    for (int power = 16; power >= 0; power -= 2)
        sum = sum * -square(angle) + Point{kInverseFactorials[power], kInverseFactorials[power + 1]};
    sum.y *= angle;
    if ((quarters & 1) != 0) sum = left_of(sum);
    return (quarters & 2) != 0 ? sum * -1 : sum;
}

double degrees_of(Point vector) {
    const double low = lesser(std::abs(vector.x), std::abs(vector.y));
    const double high = greater(std::abs(vector.x), std::abs(vector.y));
    if (high == 0) return 0;
    double tangent = low / high;
    for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + square(tangent));
    double degrees = 4 * tangent * odd_series(-square(tangent)) / kDegree;
    if (std::abs(vector.y) > std::abs(vector.x)) degrees = 90 - degrees;
    if (vector.x < 0) degrees = 180 - degrees;
    return vector.y < 0 ? -degrees : degrees;
}

double exponential(double power) {
    power = within(power, -700, 700);
    const int twos = static_cast<int>(power * std::numbers::log2e + std::copysign(0.5, power));
    const double rest = power - twos * std::numbers::ln2;
    double sum = 0;
    for (int term = 11; term >= 0; --term) sum = sum * rest + kInverseFactorials[term];
    return sum * std::bit_cast<double>(static_cast<std::uint64_t>(twos + 1023) << 52);
}

double logarithm(double value) {
    const int twos = static_cast<int>(std::bit_cast<std::uint64_t>(value * std::numbers::sqrt2) >> 52) - 1023;
    const double rest = value * std::bit_cast<double>(static_cast<std::uint64_t>(1023 - twos) << 52);
    const double ratio = (rest - 1) / (rest + 1);
    return twos * std::numbers::ln2 + 2 * ratio * odd_series(square(ratio));
}

double normal(Random& random) {
    const double radius = std::sqrt(-2 * logarithm(1.0 - random.uniform()));
    return radius * direction(360.0 * random.uniform()).x;
}

}  // namespace ovenbird::shots
