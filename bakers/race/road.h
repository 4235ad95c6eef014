// The road at even steps: its edges, its surface, and the room beside any place on it.
#pragma once

#include "bakers/race/layout.h"

namespace ovenbird::track {

inline constexpr double kGravity = 9.81;

/// What the surface does to a car.
struct Ground {
    double cos_bank = 1;
    double sin_bank = 0;
    double slope = 0;  ///< Rise over run.
    double dip = 0;    ///< Curvature seen from the side: negative on a crest.
    double grip = 1;
    double top_speed = 1e4;  ///< From a speed limit, or a crest that would lift the car.
};

struct Station {
    Point at;
    Point normal;  ///< To the left.
    double left = 0;
    double right = 0;
    double height = 0;
    double bank = 0;  ///< Radians.
    Ground ground;
    std::size_t source = 0;  ///< The nearest point of the layout.
};

/// Offsets along a normal, positive to the left. `low` is above `high` where there is no room.
struct Room {
    double low = 0;
    double high = 0;
};

class Road {
public:
    explicit Road(Layout layout);

    const Layout& layout() const { return layout_; }
    Chain chain() const { return {stations_.size(), layout_.closed}; }
    const std::vector<Station>& stations() const { return stations_; }
    const std::vector<Point>& left_edge() const { return left_edge_; }
    const std::vector<Point>& right_edge() const { return right_edge_; }
    const LayoutPoint& source_of(std::size_t station) const {
        return layout_.points[stations_[station].source];
    }

    double usual_width() const { return usual_width_; }
    /// The measure of all the baker's steps and tolerances: 1 m on a full-size track, and less on a small
    /// one.
    double unit() const { return unit_; }
    /// 1, or less for a scale model: a road too narrow, short and tightly bent to be anything else.
    double scale() const { return scale_; }
    double step() const { return step_; }

    /// The station beside a place, found by walking from `start`, so that a crossing road is never taken.
    std::size_t follow(Point place, std::size_t start) const;
    /// The nearest of all stations. A `direction`, if it has a length, tells crossing roads apart.
    std::size_t find(Point place, Point direction = {}) const;
    /// How far a place is inside the nearer edge, across the road at a station.
    double depth(Point place, std::size_t station) const;

    /// The offsets along `normal` that keep `margin` from both edges, folds included. Corners of an edge up
    /// to `slack` ahead or behind count as abreast, so that none slips between two places that are asked
    /// about.
    Room room(Point place, Point normal, std::size_t station, double margin, double slack) const;

    /// A station for each bend that is tighter than the road is wide, so that its inner edge folds.
    std::vector<std::size_t> folds() const;
    /// Cuts off the loops of edge that folds leave lying on the road. False if there are none.
    bool trim_folds();

private:
    void shape_ground();

    Layout layout_;
    std::vector<Station> stations_;
    std::vector<Point> left_edge_;
    std::vector<Point> right_edge_;
    std::vector<std::ptrdiff_t> reach_;  ///< How many stations either way can bound the road at each.
    double usual_width_ = 0;
    double unit_ = 1;
    double scale_ = 1;
    double step_ = 1;
};

/// Each value becomes a mean of those within `radius`, weighted as a bell. The ends of an open row stay.
template <class T>
std::vector<T> blurred(const std::vector<T>& values, bool closed, std::ptrdiff_t radius) {
    const Chain chain{values.size(), closed};
    std::vector<T> result(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const std::ptrdiff_t reach =
            closed ? radius
                   : std::min(radius, static_cast<std::ptrdiff_t>(std::min(index, chain.size - 1 - index)));
        double total = 0;
        T sum{};
        for (std::ptrdiff_t step = -reach; step <= reach; ++step) {
            const double share = static_cast<double>(step) / static_cast<double>(reach + 1);
            const double weight = (1 - share * share) * (1 - share * share);
            sum = sum + (values[chain.at(index, step)] - values[index]) * weight;
            total += weight;
        }
        result[index] = values[index] + sum * (1 / total);
    }
    return result;
}

}  // namespace ovenbird::track
