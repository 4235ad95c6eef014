#include "bakers/nav/surface/outline.h"

namespace ovenbird::nav::surface {
namespace {

/// An island smaller than this, in square units, is left out.
constexpr std::int64_t kSpeck = kCell * kCell / 8;

class EarClipper {
public:
    explicit EarClipper(std::span<const ContourPoint> contours) : contours_(contours) {}

    /// Should rounding have tangled the polygon, the part without ears is left out.
    void clip(std::span<const Id> polygon, std::vector<Triangulation::Corners>& triangles) {
        const auto count = static_cast<Id>(polygon.size());
        ring_.clear();
        std::int64_t area = 0;
        for (Id i = 0; i < count; ++i) {
            ring_.push_back({contours_[polygon[i]].at, (i + count - 1) % count, (i + 1) % count});
            area += turn({}, ring_.back().at, contours_[polygon[ring_.back().next]].at);
        }
        const auto leads_on = [&](Id point) {
            return contours_[point].across != kNone || on_border(contours_[point].at);
        };
        if (area <= 0 || (area < 2 * kSpeck && std::ranges::none_of(polygon, leads_on))) {
            return;
        }
        for (Id tip = 0, left = count, refused = 0; left >= 3 && refused < left;) {
            const auto [at, previous, next] = ring_[tip];
            if (is_ear(tip)) {
                triangles.push_back({polygon[previous], polygon[tip], polygon[next]});
                ring_[previous].next = next;
                ring_[next].previous = previous;
                --left;
                refused = 0;
                tip = ring_[next].next;  // Skipping one avoids long fans.
            } else {
                ++refused;
                tip = next;
            }
        }
    }

private:
    struct Corner {
        Point at;
        Id previous;
        Id next;
    };

    bool is_ear(Id tip) const {
        const Corner& corner = ring_[tip];
        const std::array ear{ring_[corner.previous].at, corner.at, ring_[corner.next].at};
        if (turn(ear[0], ear[1], ear[2]) <= 0) {
            return false;
        }
        const Range box = range_of(ear);
        for (Id other = ring_[corner.next].next; other != corner.previous; other = ring_[other].next) {
            const Point p = ring_[other].at;
            if (box.contains(p) && turn(ear[0], ear[1], p) >= 0 && turn(ear[1], ear[2], p) >= 0 &&
                turn(ear[2], ear[0], p) >= 0) {
                return false;
            }
        }
        return true;
    }

    std::span<const ContourPoint> contours_;
    std::vector<Corner> ring_;
};

}  // namespace

Triangulation fill_contours(std::span<const ContourPoint> contours) {
    std::vector<Vertex> vertices;
    std::vector<Triangulation::Corners> triangles;
    vertices.reserve(contours.size());
    triangles.reserve(contours.size());
    std::vector<bool> left(contours.size());
    std::vector<Id> polygon;
    EarClipper clipper(contours);
    for (Id first = 0; first < std::ssize(contours); ++first) {
        vertices.push_back({.at = contours[first].at, .floor = contours[first].floor, .contour = first});
        polygon.clear();
        for (Id point = first; !left[point];) {
            left[point] = true;
            polygon.push_back(point);
            point = contours[point].next;
            if (contours[point].across != kNone) {
                polygon.push_back(point);
                point = contours[point].across;
            }
        }
        clipper.clip(polygon, triangles);
    }
    Triangulation mesh(vertices, triangles);
    mesh.restore_delaunay();
    return mesh;
}

}  // namespace ovenbird::nav::surface
