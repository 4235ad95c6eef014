#include "bakers/nav/surface/probe.h"

#include <limits>
#include <numeric>
#include <utility>

namespace ovenbird::nav::surface {
namespace {

/// Bins are two cells wide, or four in a patch with fewer faces than this.
constexpr std::size_t kManyFaces = 1500;
/// A bin has 256 strips each way.
constexpr int kStripBits = 8;
constexpr std::int32_t kLastStrip = (1 << kStripBits) - 1;
constexpr std::uint64_t kLastBand = 8191;
/// How closely a covered end is located, in units.
constexpr std::int32_t kPrecision = 8;
constexpr int kMostFacesInAWalk = 64;

/// Four strips and two bands, each with a spare bit above it. A box holds its least strips and band, and how
/// far its greatest are from the last. It then meets a question when no field is larger than the question's.
constexpr std::uint64_t pack(Point least, Point most, std::uint64_t low, std::uint64_t high) {
    return std::uint64_t(least.x | least.z << 9 | (kLastStrip - most.x) << 18) |
           std::uint64_t(kLastStrip - most.z) << 27 | low << 36 | (kLastBand - high) << 50;
}

constexpr std::uint64_t kSpareBits = ~pack({kLastStrip, kLastStrip}, {}, kLastBand, 0);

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
      bins_(nodes.grown(1).coarse(bin_shift_ - kCellShift)) {}

std::uint64_t Probe::band(double y) const {
    return static_cast<std::uint32_t>(
        std::min(std::max(0.0, (y - lowest_) * bands_per_metre_), double{kLastBand}));
}

void Probe::fill_bins() {
    struct Found {
        std::uint64_t box;
        Id face;
        Id bin;
    };
    float lowest = std::numeric_limits<float>::infinity();
    float highest = -lowest;
    for (const Face& face : patch_.faces) {
        lowest = std::min(lowest, face.low);
        highest = std::max(highest, face.high);
    }
    lowest_ = lowest;
    bands_per_metre_ = kLastBand / std::max(highest - lowest_, 1.0);
    std::vector<Found> found;
    found.reserve(2 * (patch_.faces.size() + bins_.size()));
    bin_starts_.assign(bins_.size() + 1, 0);
    for (Id id = 0; id < std::ssize(patch_.faces); ++id) {
        const Face& face = patch_.faces[id];
        if (face.edge_on) {
            continue;
        }
        const Range box = range_of(face.at).coarse(bin_shift_ - kStripBits);
        // A shell far above may still enclose what is below it.
        const std::uint64_t low = face.shell_volume != 0 ? 0 : band(face.low);
        const std::uint64_t high = band(face.high);
        const Range own = box.coarse(kStripBits);
        if (own.min == own.max && bins_.contains(own.min)) {
            const auto strip = [](Point at) { return Point{at.x & kLastStrip, at.z & kLastStrip}; };
            found.push_back({pack(strip(box.min), strip(box.max), low, high), id, bins_.index_of(own.min)});
            ++bin_starts_[found.back().bin];
            continue;
        }
        for_each_square(face.at, bin_shift_, 0, bins_, [&](Point bin) {
            const auto within_bin = [&](Point strip) {
                return Point{std::min(std::max(strip.x - bin.x * (kLastStrip + 1), 0), kLastStrip),
                             std::min(std::max(strip.z - bin.z * (kLastStrip + 1), 0), kLastStrip)};
            };
            found.push_back(
                {pack(within_bin(box.min), within_bin(box.max), low, high), id, bins_.index_of(bin)});
            ++bin_starts_[found.back().bin];
        });
    }
    candidates_.resize(std::ranges::max(bin_starts_));
    std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
    entries_ = std::make_unique_for_overwrite<Entry[]>(found.size());
    for (const auto& [box, face, bin] : found) {
        entries_[--bin_starts_[bin]] = {box, face};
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
    const Point strip{(point.x >> (bin_shift_ - kStripBits)) & kLastStrip,
                      (point.z >> (bin_shift_ - kStripBits)) & kLastStrip};
    const std::uint64_t question =
        kSpareBits | pack(strip, strip, band(high + patch_.rules.height + 2 * kSameHeight),
                          band(low - patch_.rules.climb - 2 * kSameHeight));
    const Entry* const end = entries_.get() + bin_starts_[bins_.index_of(bin) + 1];
    Id* const candidates = candidates_.data();
    std::size_t near = 0;
    // Which faces pass cannot be predicted, so counting is quicker than branching.
    for (const Entry* entry = entries_.get() + bin_starts_[bins_.index_of(bin)]; entry != end; ++entry) {
        candidates[near] = entry->face;
        near += std::size_t{((question - entry->box) & kSpareBits) == kSpareBits};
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
