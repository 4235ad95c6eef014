// Runs Spin, the explicit model checker, on a net.
#pragma once

#include <filesystem>

#include "formats/petri/net.h"

namespace ovenbird::bench {

struct SpinRun {
    std::string states;
    double seconds = 0;  ///< Of CPU, in the search alone: generating and compiling the checker is left out.
};

/// Gives each place a byte and each transition a d_step. Nothing when Spin or the C compiler fails.
std::optional<SpinRun> run_spin(const petri::Net& net, bool breadth_first);

/// The most memory that this process has held so far.
double peak_mebibytes();

}  // namespace ovenbird::bench
