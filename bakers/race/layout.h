// Turns a track's points, as users have them, into a clean centre line in driving order.
#pragma once

#include "bakers/race/plane.h"
#include "formats/source/track.h"

namespace ovenbird::track {

inline constexpr double kMaxLength = 100'000;

/// A point with both widths, and where it came from.
struct LayoutPoint : source::TrackPoint {
    std::size_t index = 0;  ///< In its list in the source.

    Point at() const { return {x, y}; }
    double width() const { return *left + *right; }
};

/// Reports on the points of one list, by the row or the number that the user knows them by.
struct PointReporter {
    std::filesystem::path file;
    Diagnostics& diagnostics;
    std::string_view list = "point";

    std::string name(const LayoutPoint& point) const;
    /// The message follows the point's name.
    void report(Severity severity, std::string code, const LayoutPoint& point,
                std::string_view message) const;
};

struct Layout {
    std::vector<LayoutPoint> points;  ///< No two neighbours are alike.
    bool closed = false;

    Chain chain() const { return {points.size(), closed}; }
    std::vector<Point> places() const;
    double length() const;
};

/// From the track's points or its edges. A CSV must have been read into them.
std::optional<Layout> lay_out_road(const source::TrackFile& track, const PointReporter& reporter);
/// For a track that has one.
std::optional<Layout> lay_out_pit_lane(const source::TrackFile& track, double usual_width,
                                       const PointReporter& reporter);

}  // namespace ovenbird::track
