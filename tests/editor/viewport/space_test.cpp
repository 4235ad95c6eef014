#include <gtest/gtest.h>

#include <random>

#include "editor/viewport/bvh.h"
#include "editor/viewport/camera.h"

namespace ovenbird::editor {
namespace {

class Space : public ::testing::TestWithParam<bool> {
protected:
    Space() {
        camera.set_size({900, 500});
        camera.orbit({}, 70, -15);
        camera.set_top_view(GetParam());
    }

    float between(float low, float high) { return std::uniform_real_distribution(low, high)(random); }
    Vec3 point(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }

    std::mt19937 random{7};
    Camera camera;
};

TEST_P(Space, TheBvhFindsWhatTestingEveryTriangleFinds) {
    std::vector<Bvh::Triangle> triangles;
    for (std::uint32_t i = 0; i < 600; ++i) {
        const Vec3 middle = point(10);
        triangles.push_back({{middle + point(2), middle + point(2), middle + point(2)}, i});
    }
    const Bvh bvh(triangles);
    const auto is_even = [](const Bvh::Hit& hit) { return hit.owner % 2 == 0; };
    int hits = 0;
    for (int i = 0; i < 200; ++i) {
        const Ray ray = camera.ray({between(250, 650), between(50, 450)});
        std::optional<Bvh::Hit> nearest;
        for (const Bvh::Triangle& triangle : triangles) {
            const std::optional<Bvh::Hit> hit = intersect(ray, triangle);
            if (hit && is_even(*hit) && (!nearest || hit->distance < nearest->distance)) nearest = hit;
        }
        const std::optional<Bvh::Hit> found = bvh.cast(ray, is_even);
        ASSERT_EQ(found.has_value(), nearest.has_value());
        if (!found) continue;
        ++hits;
        EXPECT_EQ(found->owner, nearest->owner);
        EXPECT_LT(length(found->point - ray.at(found->distance)), 0.01F);
    }
    EXPECT_GT(hits, 30);
}

TEST_P(Space, TheRayThroughAPointsPlaceOnTheScreenMeetsIt) {
    for (int i = 0; i < 100; ++i) {
        const Vec3 seen = point(8);
        const QPointF place = camera.project(seen).value();
        const Ray ray = camera.ray(place);
        EXPECT_LT(length(cross(seen - ray.origin, ray.direction)), 1e-3F);
        EXPECT_TRUE(camera.may_show({seen, seen}, QRectF(place - QPointF(1, 1), QSizeF(2, 2))));
        EXPECT_FALSE(camera.may_show({seen, seen}, QRectF(place + QPointF(2, -1), QSizeF(2, 2))));
        EXPECT_FALSE(camera.may_show({seen, seen}, QRectF(place + QPointF(-1, 2), QSizeF(2, 2))));
    }
}

TEST_P(Space, FramingShowsEveryPointAndFillsTheView) {
    for (const float reach : {1.0F, 2000.0F}) {
        std::vector<Vec3> points(30);
        for (Vec3& each : points) each = point(reach) + Vec3{5000, 0, 0};
        camera.frame(points);
        Box seen = kNoBox;
        for (const Vec3 each : points) {
            const QPointF place = camera.project(each).value();
            EXPECT_TRUE(QRectF(0, 0, 900, 500).contains(place));
            grow(seen, Vec3{static_cast<float>(place.x() / 900), static_cast<float>(place.y() / 500), 0});
        }
        EXPECT_NEAR(std::max(seen.max.x - seen.min.x, seen.max.y - seen.min.y), 0.9, 0.01);
    }
}

TEST_P(Space, OrbitAndZoomKeepTheirPivotInPlace) {
    const Vec3 pivot{3, 1, -4};
    const QPointF before = camera.project(pivot).value();
    camera.orbit(pivot, 50, 20);
    camera.focus_on(pivot);
    camera.zoom(pivot, 0.4F);
    EXPECT_LT(distance_to(camera.project(pivot).value(), {before, before}), 0.01);
}

INSTANTIATE_TEST_SUITE_P(PerspectiveAndTop, Space, ::testing::Bool());

}  // namespace
}  // namespace ovenbird::editor
