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

    struct Entry {
        /// The face's box within the bin, packed so that one subtraction tests all six sides. Most faces are
        /// passed over by this alone.
        std::uint64_t box;
        Id face;
    };

    std::uint64_t band(double y) const;
    void fill_bins();
    bool stands_on(const Face& face, Point point);

    const Patch& patch_;
    int bin_shift_;
    Range bins_;
    double lowest_ = 0;
    double bands_per_metre_ = 0;
    std::vector<std::uint32_t> bin_starts_;
    std::unique_ptr<Entry[]> entries_;
    std::vector<Id> candidates_;
    Column column_;
};

}  // namespace ovenbird::nav::surface
