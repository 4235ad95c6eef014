// Times a closed line on a flat track, and measures how near it comes to the edges. It shares no code with
// the baker, and sees only points, as any other program would.
//
// The line is a periodic cubic spline by chord length, cut into steps of about a metre. The car is a point of
// 1200 kg with 230 kW, a drag of 0.75 v² and a friction circle of 12 m/s².
#pragma once

#include <complex>
#include <string_view>
#include <vector>

namespace ovenbird::test {

using MapPoint = std::complex<double>;

/// Rows of x, y and, for a track, the widths to the right and left.
using NumberRows = std::vector<std::vector<double>>;

/// Comma-separated, less the lines that start with "#".
NumberRows number_rows(std::string_view csv);

struct LapVerdict {
    double lap_time = 0;
    double length = 0;
    double clearance = 0;  ///< Negative if the line leaves the road.
    long laps = 0;         ///< Negative if it runs backwards.
};

/// `step` is less for a small track.
LapVerdict judge_lap(const NumberRows& track, const NumberRows& line, double step = 1);

}  // namespace ovenbird::test
