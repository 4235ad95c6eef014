#include "tests/support/lap_judge.h"

#include <algorithm>

#include "formats/common/text.h"

namespace ovenbird::test {
namespace {

constexpr double kGrip = 12;
constexpr double kPower = 230e3 / 1200;
constexpr double kDrag = 0.75 / 1200;

/// A vector whose indices wrap.
template <class T>
struct Ring : std::vector<T> {
    using std::vector<T>::vector;
    long count() const { return static_cast<long>(this->size()); }
    T& operator()(long index) { return (*this)[(index % count() + count()) % count()]; }
    const T& operator()(long index) const { return (*this)[(index % count() + count()) % count()]; }
};

struct Step {
    MapPoint middle;
    double row = 0;   ///< Between which of the given points it lies.
    double bend = 0;  ///< All its turning, either way, for each metre.
};

struct Stepped {
    Ring<Step> steps;
    double stride = 0;
};

Stepped cut_into_steps(const NumberRows& rows, double step) {
    Ring<MapPoint> knots;
    for (const std::vector<double>& row : rows) knots.emplace_back(row[0], row[1]);
    const auto gap = [&](long at) { return std::abs(knots(at + 1) - knots(at)); };
    Ring<double> gaps;
    for (long at = 0; at < knots.count(); ++at) gaps.push_back(gap(at));
    // The spline in Hermite form: its tangents solve a system that is diagonally dominant.
    Ring<MapPoint> tangents(knots.size());
    for (int round = 0; round < 40; ++round) {
        for (long at = 0; at < knots.count(); ++at) {
            const double back = 1 / gaps(at - 1);
            const double on = 1 / gaps(at);
            const MapPoint chords =
                (knots(at) - knots(at - 1)) * back * back + (knots(at + 1) - knots(at)) * on * on;
            tangents(at) =
                (3.0 * chords - tangents(at - 1) * back - tangents(at + 1) * on) / (2 * (back + on));
        }
    }
    struct Mark {
        double distance, turned, row;
        MapPoint at, way;
    };
    std::vector<Mark> marks{{0, 0, 0, knots(0), tangents(0)}};
    for (long at = 0; at < knots.count(); ++at) {
        const MapPoint chord = knots(at + 1) - knots(at);
        const MapPoint first = tangents(at) * gaps(at);
        const MapPoint third = first + tangents(at + 1) * gaps(at) - 2.0 * chord;
        const MapPoint second = chord - first - third;
        const double pieces = std::max(4.0, std::ceil(4 * gaps(at) / step));
        for (int piece = 1; piece <= pieces; ++piece) {
            const double t = piece / pieces;
            const MapPoint place = knots(at) + t * (first + t * (second + t * third));
            const MapPoint way = first + t * (2.0 * second + 3 * t * third);
            const Mark last = marks.back();
            marks.push_back({last.distance + std::abs(place - last.at),
                             last.turned + std::abs(std::arg(way / last.way)), static_cast<double>(at) + t,
                             place, way});
        }
    }
    const auto read = [&](auto member, double distance) {
        const auto after =
            std::ranges::upper_bound(marks.begin() + 1, marks.end() - 1, distance, {}, &Mark::distance);
        const Mark& before = *(after - 1);
        return before.*member + ((*after).*member - before.*member) *
                                    ((distance - before.distance) / (after->distance - before.distance));
    };
    const double count = std::round(marks.back().distance / step);
    Stepped result{.stride = marks.back().distance / count};
    for (int index = 0; index < count; ++index) {
        const double start = index * result.stride;
        const double middle = start + result.stride / 2;
        result.steps.push_back(
            {read(&Mark::at, middle), read(&Mark::row, middle),
             (read(&Mark::turned, start + result.stride) - read(&Mark::turned, start)) / result.stride});
    }
    return result;
}

double flying_lap(const Stepped& line) {
    Ring<double> speeds;
    for (const Step& step : line.steps)
        speeds.push_back(
            std::min(std::cbrt(kPower / kDrag), std::sqrt(kGrip / std::hypot(step.bend, kDrag))));
    const long apex = std::ranges::min_element(speeds) - speeds.begin();
    const auto left_over = [&](long at) {
        const double cornering = speeds(at) * speeds(at) * line.steps(at).bend;
        return std::sqrt(std::max(0.0, kGrip * kGrip - cornering * cornering));
    };
    const auto reach = [&](long from, long to, double acceleration) {
        speeds(to) =
            std::min(speeds(to), std::sqrt(speeds(from) * speeds(from) + 2 * acceleration * line.stride));
    };
    for (long at = apex; at < apex + speeds.count(); ++at)
        reach(at, at + 1, std::min(left_over(at), kPower / speeds(at)) - kDrag * speeds(at) * speeds(at));
    for (long at = apex; at > apex - speeds.count(); --at)
        reach(at, at - 1, left_over(at) + kDrag * speeds(at) * speeds(at));
    double time = 0;
    for (long at = 0; at < speeds.count(); ++at) time += line.stride / ((speeds(at) + speeds(at + 1)) / 2);
    return time;
}

double distance_to_segment(MapPoint a, MapPoint b) {
    const MapPoint run = b - a;
    const double share = -(a * std::conj(run)).real() / std::max(std::norm(run), 1e-30);
    return std::sqrt(std::norm(a + run * std::clamp(share, 0.0, 1.0)));
}

/// How a segment crosses the ray from the origin along +x: 1 upwards, -1 downwards.
int crossing(MapPoint a, MapPoint b) {
    const int way = int{b.imag() > 0} - int{a.imag() > 0};
    return way * (b * std::conj(a)).imag() > 0 ? way : 0;
}

}  // namespace

NumberRows number_rows(std::string_view csv) {
    NumberRows rows;
    while (!csv.empty()) {
        const std::string_view line = csv.substr(0, csv.find('\n'));
        csv.remove_prefix(std::min(line.size() + 1, csv.size()));
        if (const auto numbers = parse_numbers(line); numbers && !numbers->empty()) rows.push_back(*numbers);
    }
    return rows;
}

LapVerdict judge_lap(const NumberRows& track, const NumberRows& line, double step) {
    const Stepped driven = cut_into_steps(line, step);
    const Ring<Step> road = cut_into_steps(track, step).steps;
    Ring<MapPoint> right;
    Ring<MapPoint> left;
    double widest = 0;
    for (long at = 0; at < road.count(); ++at) {
        const MapPoint ahead = road(at + 1).middle - road(at - 1).middle;
        const MapPoint leftward = MapPoint(0, 1) * ahead / std::abs(ahead);
        const auto row = static_cast<std::size_t>(road(at).row);
        const auto width = [&](std::size_t column) {
            return std::lerp(track[row][column], track[(row + 1) % track.size()][column],
                             road(at).row - static_cast<double>(row));
        };
        right.push_back(road(at).middle - leftward * width(2));
        left.push_back(road(at).middle + leftward * width(3));
        widest = std::max({widest, width(2), width(3)});
    }
    // Only the road near the last match counts, so a crossing is never mistaken for it.
    const long window = std::min(road.count() / 4, 5 + static_cast<long>(std::ceil(2 * widest / step)));
    const auto best_of = [](long from, long to, auto cost) {
        long best = from;
        for (long at = from; at <= to; ++at) best = cost(at) < cost(best) ? at : best;
        return best;
    };
    const long lead = std::min(30L, driven.steps.count() / 4);
    const long start = best_of(0, road.count() - 1, [&](long at) {
        return std::abs(road(at).middle - driven.steps(0).middle) +
               std::abs(road(at + lead).middle - driven.steps(lead).middle);
    });
    LapVerdict verdict{flying_lap(driven), driven.stride * static_cast<double>(driven.steps.count()), 1e9};
    long here = start;
    for (long index = 0; index <= driven.steps.count(); ++index) {
        const MapPoint car = driven.steps(index).middle;
        here =
            best_of(here - window, here + window, [&](long at) { return std::norm(road(at).middle - car); });
        int winding = crossing(right(here + window) - car, left(here + window) - car) +
                      crossing(left(here - window) - car, right(here - window) - car);
        double nearest = 1e9;
        for (long at = here - window; at < here + window; ++at) {
            for (const auto& [a, b] :
                 {std::pair(right(at), right(at + 1)), std::pair(left(at + 1), left(at))}) {
                winding += crossing(a - car, b - car);
                nearest = std::min(nearest, distance_to_segment(a - car, b - car));
            }
        }
        verdict.clearance = std::min(verdict.clearance, winding > 0 ? nearest : -nearest);
    }
    verdict.laps = std::lround(static_cast<double>(here - start) / static_cast<double>(road.count()));
    return verdict;
}

}  // namespace ovenbird::test
