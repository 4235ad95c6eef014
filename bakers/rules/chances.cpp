// Such a draw is a race in which each rule arrives after an exponential time whose rate is its weight. A rule
// is in the script when fewer than `script_size` others arrive before it. We integrate that over its arrival,
// in the logarithm of time, where the trapezoid rule converges very fast.
#include "bakers/rules/chances.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ovenbird::rules {

std::vector<double> chances_in_script(std::span<const std::uint32_t> weights, std::uint32_t script_size) {
    const std::size_t count = weights.size();
    std::vector<double> chances(count);
    if (script_size == 0) return chances;
    if (std::ranges::count_if(weights, [](std::uint32_t weight) { return weight > 0; }) <= script_size) {
        std::ranges::transform(weights, chances.begin(), [](std::uint32_t weight) { return weight > 0; });
        return chances;
    }

    const double step = 0.5 / std::sqrt(script_size + 3.0);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    std::vector<double> arrived(count);
    // Row r: the chance that at most k of the rules from r on have arrived.
    std::vector<double> after((count + 1) * script_size, 1);
    // The chance that exactly k of the rules so far have.
    std::vector<double> before(script_size);
    const auto add_rule = [&](const double* from, double* to, double chance) {
        for (std::size_t k = script_size; k-- > 0;)
            to[k] = from[k] * (1 - chance) + (k > 0 ? from[k - 1] * chance : 0);
    };
    constexpr double kNegligible = 1e-7;
    // Until then, hardly any rule has arrived.
    double time = kNegligible / total;
    for (double still_open = 1; still_open > kNegligible * kNegligible; time *= std::exp(step)) {
        for (std::size_t rule = count; rule-- > 0;) {
            arrived[rule] = -std::expm1(-time * weights[rule]);
            add_rule(&after[(rule + 1) * script_size], &after[rule * script_size], arrived[rule]);
        }
        std::ranges::fill(before, 0);
        before[0] = 1;
        for (std::size_t rule = 0; rule < count; ++rule) {
            double in_time = 0;
            for (std::size_t k = 0; k < script_size; ++k)
                in_time += before[k] * after[(rule + 2) * script_size - 1 - k];
            chances[rule] += step * time * weights[rule] * (1 - arrived[rule]) * in_time;
            add_rule(before.data(), before.data(), arrived[rule]);
        }
        still_open = after[script_size - 1];
    }
    return chances;
}

}  // namespace ovenbird::rules
