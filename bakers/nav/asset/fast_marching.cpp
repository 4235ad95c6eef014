#include "bakers/nav/asset/fast_marching.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <queue>

namespace ovenbird::nav {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

/// Solves |grad u| = crossing from the earliest neighbour on each axis.
double solve(double a, double b, double crossing) {
    const double gap = std::abs(a - b);
    return gap >= crossing ? std::min(a, b) + crossing
                           : (a + b + std::sqrt(2 * crossing * crossing - gap * gap)) / 2;
}

}  // namespace

Arrivals march(const MarchGrid& grid, std::span<const std::uint32_t> goals) {
    const std::size_t count = grid.crossing_times.size();
    Arrivals out{std::vector(count, kNever), std::vector(count, kNoJump)};
    std::vector<bool> frozen(count);
    std::vector<std::array<double, 2>> earliest(count, {kNever, kNever});  // Frozen neighbour, on each axis.
    std::multimap<std::uint32_t, std::uint32_t> jumps_into;
    for (std::uint32_t jump = 0; jump < grid.jumps.size(); ++jump)
        jumps_into.emplace(grid.jumps[jump].to, jump);

    using Trial = std::pair<double, std::uint32_t>;
    std::priority_queue<Trial, std::vector<Trial>, std::greater<>> trials;
    const auto offer = [&](std::uint32_t cell, double time, std::uint32_t jump) {
        if (frozen[cell] || time >= out.times[cell]) return;
        out.times[cell] = time;
        out.jumps[cell] = jump;
        trials.emplace(time, cell);
    };
    for (const std::uint32_t goal : goals) offer(goal, 0, kNoJump);
    while (!trials.empty()) {
        const auto [time, cell] = trials.top();
        trials.pop();
        if (frozen[cell]) continue;
        frozen[cell] = true;
        for (const auto& [next, side] : grid.neighbours_of(cell)) {
            std::array<double, 2>& known = earliest[next];
            known[side / 2] = std::min(known[side / 2], time);
            offer(next, solve(known[0], known[1], grid.crossing_times[next]), kNoJump);
        }
        for (auto [at, end] = jumps_into.equal_range(cell); at != end; ++at)
            offer(grid.jumps[at->second].from, time + grid.jumps[at->second].time, at->second);
    }
    return out;
}

}  // namespace ovenbird::nav
