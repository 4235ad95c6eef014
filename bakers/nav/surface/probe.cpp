#include "bakers/nav/surface/probe.h"

#include <bit>
#include <numeric>
#include <utility>

namespace ovenbird::nav::surface {
namespace {

/// Bins are two cells wide, or four in a patch with fewer faces than this.
constexpr std::size_t kManyFaces = 1500;
constexpr int kStrips = 16;
constexpr std::size_t kCrowdedBin = 64;
/// How closely a covered end is located, in units.
constexpr std::int32_t kPrecision = 8;
constexpr int kMostFacesInAWalk = 64;

/// A bit for each strip of a bin from one strip of the patch to another.
std::uint32_t strips(std::int32_t first, std::int32_t last, std::int32_t bin) {
    return (2U << std::min(last - bin * kStrips, kStrips - 1)) - (1U << std::max(first - bin * kStrips, 0));
}

struct Exit {
    double distance = 1e18;
    Id edge = kNone;
};

Exit exit_from(const Face& face, Point start, int direction) {
    Exit exit;
    for (Id edge = 0; edge < 3; ++edge) {
        const Point a = face.at[edge];
        const Point b = face.at[(edge + 1) % 3];
        const double approach = cross(kSteps[direction], Vec2(b) - a);
        if (approach > 0) {
            const double distance = static_cast<double>(turn(a, b, start)) / approach;
            if (distance < exit.distance) {
                exit = {distance, edge};
            }
        }
    }
    return exit;
}

}  // namespace

Probe::Probe(const Patch& patch, const Range& nodes)
    : patch_(patch),
      bin_shift_(kCellShift + (patch.faces.size() < kManyFaces ? 2 : 1)),
      bins_(nodes.grown(1).coarse(bin_shift_ - kCellShift)),
      bands_per_metre_(2 / patch.rules.height) {}

/// The bands repeat upward.
std::uint64_t Probe::bands(double low, double high) const {
    const auto band = [&](double y) { return round_down(std::clamp(y * bands_per_metre_, -1e9, 1e9)); };
    const std::int32_t first = band(low);
    const std::uint32_t run = ~0U >> (31 - std::min(band(high) - first, 31));
    return std::uint64_t{std::rotl(run, first)} << 2 * kStrips;
}

void Probe::fill_bins() {
    struct Found {
        Id bin;
        Id face;
        std::uint64_t extent;
    };
    std::vector<Found> found;
    found.reserve(2 * (patch_.faces.size() + bins_.size()));
    bin_starts_.assign(bins_.size() + 1, 0);
    for (Id id = 0; id < std::ssize(patch_.faces); ++id) {
        const Face& face = patch_.faces[id];
        if (face.edge_on) {
            continue;
        }
        const Range box = range_of(face.at).coarse(strip_shift());
        // A shell far above may still enclose what is below it.
        const std::uint64_t heights = bands(face.shell_volume != 0 ? -kAnyHeight : face.low, face.high);
        for_each_square(face.at, bin_shift_, 0, bins_, [&](Point bin) {
            found.push_back({bins_.index_of(bin), id,
                             heights | strips(box.min.x, box.max.x, bin.x) |
                                 strips(box.min.z, box.max.z, bin.z) << kStrips});
            ++bin_starts_[found.back().bin];
        });
    }
    candidates_.resize(std::ranges::max(bin_starts_));
    std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
    faces_.resize(found.size());
    extents_.resize(found.size());
    for (const auto& [bin, face, extent] : found) {
        faces_[--bin_starts_[bin]] = face;
        extents_[bin_starts_[bin]] = extent;
    }
}

std::span<const Layer> Probe::layers_at(Point point, double low, double high) {
    const Point bin{point.x >> bin_shift_, point.z >> bin_shift_};
    if (!bins_.contains(bin)) {
        return {};
    }
    if (bin_starts_.empty()) {
        fill_bins();
    }
    const std::uint64_t heights =
        bands(low - patch_.rules.climb - 2 * kSameHeight, high + patch_.rules.height + 2 * kSameHeight);
    const std::uint64_t square = 1U << ((point.x >> strip_shift()) & (kStrips - 1)) |
                                 1U << (((point.z >> strip_shift()) & (kStrips - 1)) + kStrips);
    const std::size_t first = bin_starts_[bins_.index_of(bin)];
    const std::size_t end = bin_starts_[bins_.index_of(bin) + 1];
    std::size_t near = 0;
    // In a crowded bin few faces pass. Elsewhere it cannot be predicted, so counting is quicker than
    // branching.
    const bool crowded = end - first > kCrowdedBin;
    for (std::size_t i = first; i < end; ++i) {
        while (crowded && i + 1 < end && (extents_[i] & square) != square) {
            ++i;
        }
        candidates_[near] = faces_[i];
        near += std::size_t{(extents_[i] & square) == square} & std::size_t{(extents_[i] & heights) != 0};
    }
    std::size_t hit = 0;
    for (const Id face : std::span(candidates_).first(near)) {
        candidates_[hit] = face;
        hit += std::size_t{holds(patch_.faces[face].at, point)};
    }
    column_.clear();
    for (const Id face : std::span(candidates_).first(hit)) {
        column_.add({patch_.faces[face].hit_height(point), face});
    }
    return column_.read(patch_);
}

std::optional<Layer> Probe::stand(Point point, double y, float reach) {
    std::optional<Layer> nearest;
    for (const Layer& layer : layers_at(point, y - reach, y + reach)) {
        if (layer.obstruction == Obstruction::none && std::abs(layer.y - y) <= reach) {
            nearest = layer;
            reach = static_cast<float>(std::abs(layer.y - y));
        }
    }
    return nearest;
}

bool Probe::stands_on(const Face& face, Point point) {
    return stand(point, face.hit_height(point), 2 * kSameHeight).has_value();
}

Walk Probe::walk(Point start, Id face, int direction, std::int32_t limit) {
    std::int32_t reached = 0;
    for (int faces = 1;; ++faces) {
        const Face& under = patch_.faces[face];
        Exit exit = exit_from(under, start, direction);
        std::int32_t last = std::max(reached, round_up(std::min<double>(exit.distance - 1, limit)));
        std::int32_t beyond = last + 2;
        if (last > reached && !stands_on(under, moved(start, direction, last))) {
            exit.edge = kNone;
            for (beyond = std::exchange(last, reached); beyond - last > kPrecision;) {
                const std::int32_t middle = (last + beyond) / 2;
                (stands_on(under, moved(start, direction, middle)) ? last : beyond) = middle;
            }
        }
        const float y = under.hit_height(moved(start, direction, last));
        if (last == limit) {
            return {true, limit, y, face, kNone};
        }
        reached = std::min(beyond, limit);
        // The ground may slope on across the units that were skipped.
        const auto slack = static_cast<float>((reached - last) * patch_.rules.grid.unit);
        const auto next = stand(moved(start, direction, reached), y, patch_.rules.climb + slack);
        if (!next || faces == kMostFacesInAWalk) {
            return {false, last, y, face, exit.edge};
        }
        face = next->face;
    }
}

}  // namespace ovenbird::nav::surface
