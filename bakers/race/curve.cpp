#include "bakers/race/curve.h"

#include <algorithm>

namespace ovenbird::track {
namespace {

constexpr int kSweeps = 40;  // Each at least halves the error.
constexpr std::size_t kLeastSpans = 8;
constexpr std::size_t kPartsOfSpan = 6;

}  // namespace

Trace Trace::through(std::span<const Point> points, bool closed, double step) {
    const Chain chain{points.size(), closed};
    std::vector<double> chords(chain.spans());
    std::vector<Point> slopes(chain.spans());
    for (std::size_t i = 0; i < chain.spans(); ++i) {
        chords[i] = norm(points[chain.next(i)] - points[i]);
        slopes[i] = (points[chain.next(i)] - points[i]) * (1 / chords[i]);
    }
    std::vector<Point> bends(points.size());
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            if (chain.is_end(i)) continue;
            const std::size_t before = chain.before(i);
            const Point pull = bends[before] * chords[before] + bends[chain.next(i)] * chords[i];
            bends[i] = ((slopes[i] - slopes[before]) * 6 - pull) * (0.5 / (chords[before] + chords[i]));
        }
    }
    Trace trace;
    for (std::size_t i = 0; i < chain.spans(); ++i) {
        const double chord = chords[i];
        const Point from = bends[i];
        const Point to = bends[chain.next(i)];
        const Point linear = slopes[i] - (from * 2 + to) * (chord / 6);
        const Point cubic = (to - from) * (1 / (6 * chord));
        const double parts = std::max(4.0, std::ceil(4 * chord / step));
        for (int part = 0; part < parts; ++part) {
            const double along = chord * part / parts;
            trace.add({points[i] + (linear + (from * 0.5 + cubic * along) * along) * along,
                       static_cast<double>(i) + part / parts});
        }
    }
    trace.add({closed ? points.front() : points.back(), static_cast<double>(chain.spans())});
    return trace;
}

void Trace::add(Sample sample) {
    distances_.push_back(samples_.empty() ? 0 : length() + norm(sample.at - samples_.back().at));
    samples_.push_back(sample);
}

Trace::Sample Trace::at(double distance) const {
    const auto after = std::upper_bound(distances_.begin() + 1, distances_.end() - 1, distance);
    const auto i = static_cast<std::size_t>(after - distances_.begin());
    const double span = distances_[i] - distances_[i - 1];
    const double share = span > 0 ? std::clamp((distance - distances_[i - 1]) / span, 0.0, 1.0) : 0;
    return {between(samples_[i - 1].at, samples_[i].at, share),
            std::lerp(samples_[i - 1].place, samples_[i].place, share)};
}

Curve::Sample Curve::sample(double place) const {
    const Chain row = chain();
    const std::size_t i = std::min(static_cast<std::size_t>(place), row.spans() - 1);
    const std::size_t j = row.next(i);
    const double t = place - static_cast<double>(i);
    const Point chord = controls[j] - controls[i];
    const Point from = row.is_end(i) ? Point() : chord - (controls[i] - controls[row.before(i)]);
    const Point to = row.is_end(j) ? Point() : controls[row.next(j)] - controls[j] - chord;
    const double rest = 1 - t;
    const Point velocity = chord + (to * (t * t) - from * (rest * rest)) * 0.5;
    const double speed = std::max(norm(velocity), 1e-12);
    return {controls[i] + chord * t + (from * (rest * rest * rest) + to * (t * t * t)) * (1.0 / 6),
            velocity * (1 / speed), outer(velocity, between(from, to, t)) / (speed * speed * speed)};
}

std::size_t Curve::station_near(double place) const {
    return stations[chain().at(0, std::lround(place))];
}

Trace Curve::trace() const {
    Trace trace;
    for (std::size_t part = 0; part <= chain().spans() * kPartsOfSpan; ++part) {
        const double place = static_cast<double>(part) / kPartsOfSpan;
        trace.add({sample(place).at, place});
    }
    return trace;
}

Curve Curve::respaced(double spacing) const {
    const Trace path = trace();
    const auto spans = std::max(kLeastSpans, static_cast<std::size_t>(std::ceil(path.length() / spacing)));
    const Chain row{closed ? spans : spans + 1, closed};
    Curve even{.closed = closed};
    std::vector<Point> points;
    for (std::size_t i = 0; i < row.size; ++i) {
        const double place =
            path.at(path.length() * static_cast<double>(i) / static_cast<double>(spans)).place;
        points.push_back(sample(place).at);
        even.stations.push_back(station_near(place));
    }
    // The curve passes inside each control by a sixth of the bend there.
    for (std::size_t i = 0; i < row.size; ++i) {
        const Point bend = points[row.before(i)] + points[row.next(i)] - points[i] * 2;
        even.controls.push_back(row.is_end(i) ? points[i] : points[i] - bend * (1.0 / 6));
    }
    return even;
}

}  // namespace ovenbird::track
