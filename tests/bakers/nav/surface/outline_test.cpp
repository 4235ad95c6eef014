// Where the surface ends: walls, doors, steps, drops and solids.
#include <ovenbird/random.h>

#include <fmt/format.h>
#include <numbers>

#include "tests/bakers/nav/surface/scenes.h"
#include "tests/support/support.h"

namespace ovenbird::nav::test {
namespace {

/// Runs a check at many angles and offsets to the grid, some of them across seams.
template <class Check>
void in_many_poses(int count, Check check) {
    Random random(7);
    for (int pose = 0; pose < count; ++pose) {
        const double degrees = pose % 4 == 0 ? 45.0 * (pose / 4 % 8) : random.uniform(0, 360);
        const float spread = pose % 2 == 0 ? 2.0F : 20.0F;
        const Vec3 offset{random.uniform(-spread, spread) - 12, 0, random.uniform(-spread, spread) - 12};
        SCOPED_TRACE(fmt::format("pose {}: {} degrees at {}, {}", pose, degrees, offset.x, offset.z));
        SceneBuilder level;
        level.place(degrees, offset);
        check(level);
    }
}

bool crosses(const SceneBuilder& level, const SurfaceSettings& settings = {}, float far_y = 0) {
    return BakedSurface(level.scene, settings).joins(level.placed({-3, 0, 0}), level.placed({3, far_y, 0}));
}

bool passes_door(SceneBuilder level, float width, float thickness) {
    level.floor(-5, -4, 5, 4);
    for (const float side : {-1.0F, 1.0F}) {
        const float near = side * width / 2;
        if (thickness == 0) {
            level.wall(0, near, 0, side * 4, 0, 3);
        } else {
            level.box({0, 0, std::min(near, side * 4)}, {thickness, 3, std::max(near, side * 4)});
        }
    }
    return crosses(level);
}

TEST(SurfaceOutline, ABareFloorLosesExactlyTheRadius) {
    in_many_poses(40, [](SceneBuilder& level) {
        level.floor(0, 0, 20, 20);
        const BakedSurface baked(level.scene);
        EXPECT_NEAR(baked.area(), 18.8 * 18.8, 0.5);
        EXPECT_EQ(baked.islands(), 1);
    });
}

TEST(SurfaceOutline, ADoorPassesOnlyWhenTheAgentFits) {
    in_many_poses(120, [](const SceneBuilder& level) {
        for (const float thickness : {0.0F, 0.2F, 1.5F}) {
            EXPECT_TRUE(passes_door(level, 1.55F, thickness)) << thickness;
            EXPECT_TRUE(passes_door(level, 1.3F, thickness)) << thickness;
            EXPECT_FALSE(passes_door(level, 1.19F, thickness)) << thickness;
            EXPECT_FALSE(passes_door(level, 1.15F, thickness)) << thickness;
        }
    });
}

TEST(SurfaceOutline, AStepIsClimbedUpToTheLimit) {
    in_many_poses(40, [](const SceneBuilder& empty) {
        for (const float rise : {0.85F, 0.9F, 0.95F}) {
            SceneBuilder solid = empty;
            solid.floor(-5, -4, 5, 4);
            solid.box({0, 0, -4}, {5, rise, 4});
            EXPECT_EQ(crosses(solid, {}, rise), rise < 0.91F) << rise;

            SceneBuilder open = empty;
            open.floor(-5, -4, 0, 4);
            open.floor(0, -4, 5, 4, rise);
            EXPECT_EQ(crosses(open, {}, rise), rise < 0.91F) << rise;

            SceneBuilder fence = empty;
            fence.floor(-5, -4, 5, 4);
            fence.wall(0, -4, 0, 4, 0, rise);
            EXPECT_EQ(crosses(fence), rise < 0.91F) << rise;
        }
    });
}

TEST(SurfaceOutline, AStepOnASlopeIsMeasuredAtItsEdge) {
    in_many_poses(24, [](const SceneBuilder& empty) {
        for (const float slope : {-0.6F, 0.6F}) {
            for (const float rise : {0.85F, 0.95F}) {
                SceneBuilder level = empty;
                level.ramp(-5, -4, 0, 4, -2 * slope, 3 * slope);
                level.ramp(0, -4, 5, 4, 3 * slope + rise, 8 * slope + rise);
                EXPECT_EQ(crosses(level, {}, 6 * slope + rise), rise < 0.9F) << slope << ' ' << rise;
            }
        }
    });
}

TEST(SurfaceOutline, StairsWithTreadsNarrowerThanACellAreClimbed) {
    in_many_poses(24, [](SceneBuilder& level) {
        level.floor(-5, -2, 5, 2);
        for (int step = 0; step < 8; ++step) {
            level.box({-1 + 0.22F * float(step), 0.2F * float(step), -2}, {5, 0.2F * float(step + 1), 2});
        }
        EXPECT_TRUE(crosses(level, {.radius = 0.4F, .climb = 0.25F, .drop_margin = 0.4F}, 1.6F));
        EXPECT_FALSE(crosses(level, {.radius = 0.4F, .climb = 0.15F, .drop_margin = 0.4F}, 1.6F));
    });
}

TEST(SurfaceOutline, RisersInOneCellAreNoWalls) {
    Random random(9);
    in_many_poses(60, [&](SceneBuilder& level) {
        const float run = random.uniform(0.22F, 0.4F);
        const float rise = random.uniform(0.12F, 0.25F);
        const float climb = random.uniform(0.26F, 0.9F);
        level.floor(-5, -4, 5, 4);
        for (int step = 0; step < 10; ++step) {
            level.box({-2 + run * float(step), rise * float(step), -1.5F}, {5, rise * float(step + 1), 1.5F});
        }
        const BakedSurface baked(level.scene, {.climb = climb});
        for (float x = -2; x < 2; x += 0.25F) {
            for (const float z : {-0.3F, 0.0F, 0.3F}) {
                const float y = rise * std::min(10.0F, (x + 2) / run + 0.5F);
                EXPECT_TRUE(baked.sample(level.placed({x, y, z}))) << run << ' ' << rise << ' ' << climb;
            }
        }
    });
}

TEST(SurfaceOutline, GapsAreBridgedUpToTheCellSize) {
    in_many_poses(40, [](const SceneBuilder& empty) {
        for (const float gap : {0.15F, 0.35F}) {
            SceneBuilder level = empty;
            level.floor(-5, -4, 0, 4);
            level.floor(gap, -4, 5, 4);
            EXPECT_EQ(crosses(level), gap < 0.3F) << gap;
        }
    });
}

TEST(SurfaceOutline, SlopesAreWalkedUpToTheLimit) {
    in_many_poses(12, [](const SceneBuilder& empty) {
        for (const float rise : {3.9F, 4.1F}) {
            SceneBuilder level = empty;
            level.floor(-5, -4, -2, 4);
            level.ramp(-2, -4, 2, 4, 0, rise);
            level.floor(2, -4, 5, 4, rise);
            EXPECT_EQ(crosses(level, {}, rise), rise < 4);
        }
    });
}

TEST(SurfaceOutline, TheAgentNeedsItsHeight) {
    in_many_poses(24, [](const SceneBuilder& empty) {
        for (const float clear : {1.95F, 2.05F}) {
            for (const float depth : {0.05F, 2.0F}) {
                SceneBuilder level = empty;
                level.floor(-5, -4, 5, 4);
                level.box({-depth / 2, clear, -4}, {depth / 2, clear + 0.1F, 4});
                EXPECT_EQ(crosses(level), clear > 2) << clear << ' ' << depth;
            }
        }
    });
}

TEST(SurfaceOutline, DropsHaveTheirOwnMargin) {
    in_many_poses(24, [](SceneBuilder& level) {
        level.floor(-6, -3, -1.5F, 3);
        level.floor(1.5F, -3, 6, 3);
        level.box({-2, -0.3F, -0.5F}, {2, 0, 0.5F});
        EXPECT_FALSE(crosses(level));
        EXPECT_TRUE(crosses(level, {.drop_margin = 0.2F}));
        EXPECT_NEAR(BakedSurface(level.scene, {.drop_margin = 0}).area(), 2 * 4.5 * 6 + 3, 1);
    });
}

TEST(SurfaceOutline, TouchingSlabsAndGappedPlanksAreOneFloor) {
    in_many_poses(8, [](const SceneBuilder& empty) {
        SceneBuilder slabs = empty;
        SceneBuilder planks = empty;
        planks.floor(0, 0, 20, 20, -1.5F);
        for (float x = 0; x < 20; ++x) {
            for (float z = 0; z < 20; ++z) {
                slabs.box({x, -0.5F, z}, {x + 1, 0, z + 1});
            }
            planks.box({x, -0.05F, 0}, {x + (x < 19 ? 0.95F : 1), 0, 20});
        }
        for (const BakedSurface& baked : {BakedSurface(slabs.scene), BakedSurface(planks.scene)}) {
            EXPECT_NEAR(baked.area(), 18.8 * 18.8, 1);
            EXPECT_EQ(baked.islands(), 1);
        }
    });
}

TEST(SurfaceOutline, SolidsAreEmptyAndRoomsAreNot) {
    for (const float sunk : {0.0F, 0.5F}) {
        SceneBuilder level;
        level.floor(0, 0, 20, 20);
        level.box({6, -sunk, 6}, {14, 4, 14});
        level.box({0, 0, 0}, {4, 4, 4});  // It shares a vertex with the floor.
        const BakedSurface baked(level.scene);
        EXPECT_FALSE(baked.sample({10, 0, 10}));
        EXPECT_FALSE(baked.sample({2, 0, 2}));
        EXPECT_TRUE(baked.sample({10, 4, 10}));
    }
    SceneBuilder cave;
    cave.box({-5, -5, -5}, {25, 15, 25});
    cave.room({0, 0, 0}, {20, 5, 20});
    cave.box({8, -1, 8}, {12, 6, 12});
    const BakedSurface baked(cave.scene);
    EXPECT_TRUE(baked.sample({3, 0, 3}));
    EXPECT_FALSE(baked.sample({10, 0, 10}));
}

TEST(SurfaceOutline, AnObstacleIsNeverSteppedOver) {
    in_many_poses(12, [](const SceneBuilder& empty) {
        for (const float width : {0.05F, 1.0F}) {
            SceneBuilder level = empty;
            level.floor(-5, -4, 5, 4);
            level.marking.obstacle = true;
            level.floor(0, -4, width, 4);
            EXPECT_FALSE(crosses(level)) << width;
        }
    });
}

TEST(SurfaceOutline, ASpiralRampIsOneSurfaceWithManyStoreys) {
    in_many_poses(6, [](SceneBuilder& level) {
        const auto at = [](int step, float radius) {
            const double angle = step * std::numbers::pi / 16;
            return Vec3{float(radius * std::cos(angle)), 0.1F * float(step), float(radius * std::sin(angle))};
        };
        for (int step = 0; step < 3 * 32; ++step) {
            level.quad(at(step, 2), at(step + 1, 2), at(step + 1, 6), at(step, 6));
        }
        const BakedSurface baked(level.scene);
        EXPECT_EQ(baked.islands(), 1);
        const Vec3 point = level.placed(at(8, 4));
        EXPECT_EQ(baked.samples(point.x, point.z).size(), 3);
        for (int step = 2; step < 94; ++step) {
            EXPECT_NEAR(baked.sample(level.placed(at(step, 4))).value().y, 0.1 * step, 0.15);
        }
    });
}

TEST(SurfaceOutline, ClearanceMatchesTheDistanceToRandomPillars) {
    struct Pillar {
        Vec3 centre;
        Vec3 half;
        Vec3 axis;
    };
    Random random(3);
    for (int round = 0; round < 12; ++round) {
        const float radius = random.uniform(0.2, 1.0);
        SceneBuilder level;
        level.floor(-25, -25, 0, 0);
        std::vector<Pillar> pillars;
        for (int i = 0; i < 30; ++i) {
            const Vec3 centre{random.uniform(-25, 0), 0, random.uniform(-25, 0)};
            const Vec3 half{random.uniform(0.02, 1.5), 0, random.uniform(0.02, 1.5)};
            level.place(random.uniform(0, 360), centre);
            level.box(Vec3{} - half, half + Vec3{0, 3, 0});
            pillars.push_back({centre, half, level.placed({1, 0, 0}) - centre});
        }
        const BakedSurface baked(level.scene, {.radius = radius, .drop_margin = radius});
        int lost = 0;
        for (int i = 0; i < 1500; ++i) {
            const Vec3 point{random.uniform(-25, 0), 0, random.uniform(-25, 0)};
            float clear = std::min({-point.x, -point.z, point.x + 25, point.z + 25});
            for (const auto& [centre, half, axis] : pillars) {
                clear = std::min(
                    clear, std::hypot(std::max(0.0F, std::abs(dot(point - centre, axis)) - half.x),
                                      std::max(0.0F, std::abs(cross(point - centre, axis).y) - half.z)));
            }
            const bool meshed = baked.sample(point).has_value();
            EXPECT_TRUE(meshed ? clear > radius - 0.02F : clear < radius + 0.25F)
                << "round " << round << " at " << point.x << ", " << point.z << ": " << clear - radius;
            lost += !meshed && clear > radius ? 1 : 0;
        }
        EXPECT_LT(lost, 45) << "round " << round;
    }
}

}  // namespace
}  // namespace ovenbird::nav::test
