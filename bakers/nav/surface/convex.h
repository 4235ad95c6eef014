// Small convex polygons that need no heap.
#pragma once

#include <utility>

#include "bakers/nav/surface/patch.h"

namespace ovenbird::nav::surface {

/// A convex part of a face.
class Piece {
public:
    struct Corner {
        Vec2 at() const { return {x, z}; }

        // Not a Vec2, which would have every piece zero its whole array.
        double x;
        double z;
        double y;
    };

    explicit Piece(const Face& face) {
        for (std::size_t i = 0; i < 3; ++i) {
            corners_[i] = {static_cast<double>(face.at[i].x), static_cast<double>(face.at[i].z), face.y[i]};
        }
    }

    /// Keeps the part where the measure is not negative.
    template <class Measure>
    void clip(Measure measure) {
        std::array<double, kMostCorners> sides;
        bool whole = true;
        for (std::size_t i = 0; i < count_; ++i) {
            sides[i] = measure(corners_[i]);
            whole &= sides[i] >= 0;
        }
        if (whole) {
            return;
        }
        std::array<Corner, kMostCorners> old;
        std::copy_n(corners_.begin(), count_, old.begin());
        const std::size_t old_count = std::exchange(count_, 0);
        for (std::size_t a = old_count - 1, b = 0; b < old_count && count_ + 2 <= kMostCorners; a = b++) {
            if ((sides[a] >= 0) != (sides[b] >= 0)) {
                const double share = sides[a] / (sides[a] - sides[b]);
                corners_[count_++] = {old[a].x + (old[b].x - old[a].x) * share,
                                      old[a].z + (old[b].z - old[a].z) * share,
                                      old[a].y + (old[b].y - old[a].y) * share};
            }
            if (sides[b] >= 0) {
                corners_[count_++] = old[b];
            }
        }
    }

    std::span<const Corner> corners() const { return {corners_.data(), count_}; }

    Segment longest_chord() const {
        const auto farthest_from = [&](Vec2 start) {
            return std::ranges::max(corners(), {},
                                    [&](const Corner& c) { return squared_distance(c.at(), start); })
                .at();
        };
        const Vec2 end = farthest_from(corners_[0].at());
        return {farthest_from(end), end};
    }

private:
    static constexpr std::size_t kMostCorners = 10;

    std::array<Corner, kMostCorners> corners_;
    std::size_t count_ = 3;
};

/// The convex hull of points that come one at a time. It may be a point or a segment.
class Hull {
public:
    /// Anticlockwise.
    std::span<const Point> corners() const { return {corners_.data(), count_}; }

    /// False, with nothing changed, when the hull is full.
    bool include(Point point) {
        if (count_ >= 3) {
            return holds(point) || grow(point);
        }
        if (count_ == 2 && turn(corners_[0], corners_[1], point) == 0) {
            for (const std::size_t end : {0, 1}) {
                if (dot(Vec2(point) - corners_[end], Vec2(corners_[end]) - corners_[1 - end]) > 0) {
                    corners_[end] = point;
                }
            }
        } else if (count_ != 1 || point != corners_[0]) {
            corners_[count_++] = point;
            if (count_ == 3 && turn(corners_[0], corners_[1], point) < 0) {
                std::swap(corners_[0], corners_[1]);
            }
        }
        return true;
    }

private:
    static constexpr std::size_t kMostCorners = 16;

    bool holds(Point point) const {
        std::int64_t signs = 0;
        for (std::size_t a = count_ - 1, b = 0; b < count_; a = b++) {
            signs |= turn(corners_[a], corners_[b], point);
        }
        return signs >= 0;
    }

    bool grow(Point point) {
        if (count_ == kMostCorners) {
            return false;
        }
        const std::array<Point, kMostCorners> old = corners_;
        const std::size_t old_count = std::exchange(count_, 0);
        const auto stays = [&](std::size_t edge) {
            return turn(old[edge % old_count], old[(edge + 1) % old_count], point) > 0;
        };
        for (std::size_t i = 1; i <= old_count; ++i) {
            if (stays(i - 1) || stays(i)) {
                corners_[count_++] = old[i % old_count];
            }
            if (stays(i - 1) && !stays(i)) {
                corners_[count_++] = point;
            }
        }
        return true;
    }

    std::array<Point, kMostCorners> corners_;
    std::size_t count_ = 0;
};

}  // namespace ovenbird::nav::surface
