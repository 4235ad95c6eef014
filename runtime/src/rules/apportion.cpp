#include "runtime/src/rules/apportion.h"

#include <algorithm>

namespace ovenbird::rules {

void apportion(std::span<const float> shares, std::uint32_t total, std::uint32_t most,
               std::span<std::uint32_t> weights) {
    // Raise the scale until the shares that it leaves under the limit make up for those that it cuts off.
    double scale = 0;
    double for_zeros = 0;
    for (std::uint32_t cut_before = UINT32_MAX;;) {
        double free_sum = 0;
        std::uint32_t cut = 0;
        std::uint32_t zeros = 0;
        for (const float share : shares) {
            const bool is_cut = share > 0 && share * scale >= most;
            cut += is_cut ? 1 : 0;
            zeros += share == 0 ? 1 : 0;
            free_sum += is_cut || share < 0 ? 0 : share;
        }
        const double left = std::max(0.0, total - static_cast<double>(cut) * most);
        if (free_sum == 0 && zeros > 0) for_zeros = left / zeros;
        if (free_sum == 0 || cut == cut_before) break;
        scale = std::max(scale, left / free_sum);
        cut_before = cut;
    }

    // Each weight hands its rounding error to the next. The clamp makes the total exact whatever the error.
    auto others =
        static_cast<std::int64_t>(std::ranges::count_if(shares, [](float share) { return share >= 0; }));
    std::int64_t given = 0;
    double due = 0.5;
    for (std::size_t index = 0; index < shares.size(); ++index) {
        if (shares[index] < 0) continue;
        --others;
        due += shares[index] == 0 ? for_zeros : std::min<double>(shares[index] * scale, most);
        const std::int64_t left = total - given;
        const std::int64_t weight =
            std::clamp(static_cast<std::int64_t>(due) - given,
                       std::max<std::int64_t>(0, left - others * most), std::min<std::int64_t>(most, left));
        weights[index] = static_cast<std::uint32_t>(weight);
        given += weight;
    }
}

}  // namespace ovenbird::rules
