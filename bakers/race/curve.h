// The smooth curves of a track. A road passes through its points; a line follows its control points.
#pragma once

#include <span>
#include <vector>

#include "bakers/race/plane.h"

namespace ovenbird::track {

/// A curve as a fine polyline.
class Trace {
public:
    struct Sample {
        Point at;
        double place = 0;  ///< The index of the point or control before it, plus the share of that span.
    };

    /// The cubic spline through points, by chord length. Neighbouring points must differ.
    static Trace through(std::span<const Point> points, bool closed, double step);

    void add(Sample sample);
    double length() const { return distances_.back(); }
    Sample at(double distance) const;

private:
    std::vector<Sample> samples_;
    std::vector<double> distances_;
};

/// A uniform cubic B-spline. Its curvature at a control depends on three controls alone and runs nearly
/// straight between them, so it hides no peak from the optimiser. An open one ends on its end controls.
struct Curve {
    struct Sample {
        Point at;
        Point direction;       ///< Of length 1.
        double curvature = 0;  ///< Positive to the left.
    };

    std::vector<Point> controls;
    std::vector<std::size_t> stations;  ///< The road's station beside each control.
    bool closed = false;

    Chain chain() const { return {controls.size(), closed}; }
    /// `place` is from 0 to the number of spans.
    Sample sample(double place) const;
    std::size_t station_near(double place) const;
    Trace trace() const;
    /// The same shape, with controls an even distance apart that is at most `spacing`.
    Curve respaced(double spacing) const;
};

}  // namespace ovenbird::track
