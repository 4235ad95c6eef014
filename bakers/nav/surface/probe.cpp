#include "bakers/nav/surface/probe.h"

#include <numeric>
#include <utility>

namespace ovenbird::nav::surface {
namespace {

constexpr int kBinShift = kCellShift + 2;
/// How closely a covered end is located, in units.
constexpr std::int32_t kPrecision = 4;
constexpr int kMostFacesInAWalk = 64;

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
    : patch_(patch), bins_(nodes.grown(2).coarse(kBinShift - kCellShift)) {}

void Probe::fill_bins() {
    std::vector<std::array<Id, 2>> entries;
    entries.reserve(2 * patch_.faces.size() + bins_.size());
    bin_starts_.assign(bins_.size() + 1, 0);
    for (Id face = 0; face < std::ssize(patch_.faces); ++face) {
        if (!patch_.faces[face].edge_on) {
            for_each_square(patch_.faces[face].at, kBinShift, 0, bins_, [&](Point bin) {
                entries.push_back({bins_.index_of(bin), face});
                ++bin_starts_[bins_.index_of(bin)];
            });
        }
    }
    std::partial_sum(bin_starts_.begin(), bin_starts_.end(), bin_starts_.begin());
    binned_faces_.resize(entries.size());
    for (const auto& [bin, face] : entries) {
        binned_faces_[--bin_starts_[bin]] = face;
    }
}

std::span<const Layer> Probe::layers_at(Point point) {
    const Point bin{point.x >> kBinShift, point.z >> kBinShift};
    if (!bins_.contains(bin)) {
        return {};
    }
    if (bin_starts_.empty()) {
        fill_bins();
    }
    column_.clear();
    const Id index = bins_.index_of(bin);
    for (std::uint32_t i = bin_starts_[index]; i < bin_starts_[index + 1]; ++i) {
        const Face& face = patch_.faces[binned_faces_[i]];
        if (holds(face.at, point)) {
            column_.add({face.hit_height(point), binned_faces_[i]});
        }
    }
    return column_.read(patch_);
}

std::optional<Layer> Probe::stand(Point point, double y, float reach) {
    std::optional<Layer> nearest;
    for (const Layer& layer : layers_at(point)) {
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
