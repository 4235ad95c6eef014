// Exact questions about the ground between the grid's nodes.
#pragma once

#include "bakers/nav/surface/column.h"

namespace ovenbird::nav::surface {

/// How far the ground goes along a grid line.
struct Walk {
    bool arrived;
    std::int32_t distance;
    float y;  ///< At the end.
    Id face;
    /// The face's edge, from this corner to the next, that the ground ends at. kNone where something covers
    /// it instead.
    Id edge;
};

class Probe {
public:
    explicit Probe(const Patch& patch, const Range& nodes);

    /// From the top down, and valid until the next question. Only those between the two heights are sure to
    /// be there and right.
    std::span<const Layer> layers_at(Point point, double low = -kAnyHeight, double high = kAnyHeight);
    /// The place to stand that is nearest to a height, if one is within reach of it.
    std::optional<Layer> stand(Point point, double y, float reach);
    /// Follows the ground from a point on a face, up and down every step that the agent can take.
    Walk walk(Point start, Id face, int direction, std::int32_t limit);

private:
    static constexpr double kAnyHeight = 1e30;

    std::uint64_t bands(double low, double high) const;
    /// A bin has 16 strips each way.
    int strip_shift() const { return bin_shift_ - 4; }
    void fill_bins();
    bool stands_on(const Face& face, Point point);

    const Patch& patch_;
    int bin_shift_;
    Range bins_;
    double bands_per_metre_;
    std::vector<std::uint32_t> bin_starts_;
    std::vector<Id> faces_;
    /// For each binned face, a bit for each strip of the bin in x, then in z, then each band of heights that
    /// it reaches. Most faces are passed over by this alone.
    std::vector<std::uint64_t> extents_;
    std::vector<Id> candidates_;
    Column column_;
};

}  // namespace ovenbird::nav::surface
