// The space in which a line is sought: a gate across the road at each control point of a line so far.
#pragma once

#include "bakers/race/curve.h"
#include "bakers/race/pace.h"

namespace ovenbird::track {

/// A part of the line that must stay where it is.
struct Pin {
    std::vector<Point> path;  ///< Finely spaced, in driving order.
    std::size_t first_station = 0;
    std::size_t station_count = 0;  ///< On from the first.
};

/// All that a line is judged by.
struct Course {
    const Road& road;
    Pace pace;
    double margin = 0;
    double smoothness = 1;
    std::vector<Pin> pins;
};

/// One offset for each gate, positive to the left. They are the genes of a line.
using Offsets = std::vector<double>;

struct Gate {
    Point at;
    Point normal;
    Room room;
    std::size_t station = 0;
};

/// A line with the fastest speeds on it.
struct Lap {
    std::vector<Node> nodes;
    std::vector<double> squared_speeds;
    double time = 0;
    /// The time plus a little for each quick change of steering, which a car with mass cannot follow.
    double cost = 0;
};

class Corridor {
public:
    /// The course must outlive it.
    Corridor(const Course& course, const Curve& around);

    const Course& course() const { return course_; }
    Chain chain() const { return {gates_.size(), course_.road.chain().closed}; }
    const std::vector<Gate>& gates() const { return gates_; }

    /// Leaves only the left part of the road (`side` 1) or the right (-1), from `gap` beyond its middle.
    void keep_to_side(int side, double gap);

    Point place(const Offsets& offsets, std::size_t index) const {
        return gates_[index].at + gates_[index].normal * offsets[index];
    }
    void clamp(Offsets& offsets) const;
    Curve curve(const Offsets& offsets) const;

    /// Fills in the nodes alone.
    void shape(const Offsets& offsets, Lap& lap) const;
    void drive(const Offsets& offsets, Lap& lap) const;
    /// What the squared change of curvature over a span costs, in seconds.
    double jerk_weight(double squared_speed, double length) const;

private:
    void hold(const Pin& pin, const Curve& around);

    const Course& course_;
    std::vector<Gate> gates_;
};

/// The road's centre line, with its corners rounded enough to lay gates across.
Curve rounded_centre(const Road& road, double spacing);

/// Nudges a line until all of it keeps the margin. Gives the station where it cannot, if there is one.
std::optional<std::size_t> keep_inside(const Course& course, Curve& curve);

/// A line as it is baked, a point at each step of the road.
struct TimedLine {
    std::vector<Point> points;
    std::vector<std::size_t> stations;
    std::vector<double> speeds;
    double time = 0;
};
TimedLine time_line(const Course& course, const Curve& curve);

}  // namespace ovenbird::track
