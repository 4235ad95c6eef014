// Heights, areas, tiles and limits.
#include <ovenbird/random.h>

#include <numeric>

#include "bakers/nav/import/model.h"
#include "tests/bakers/nav/surface/scenes.h"
#include "tests/support/support.h"

namespace ovenbird::nav::test {
namespace {

Volume block(float x0, float z0, float x1, float z1, Volume::Effect effect, std::uint16_t index = 0) {
    return {{{x0, z0}, {x1, z0}, {x1, z1}, {x0, z1}}, 0, 2, effect, index};
}

TEST(SurfaceHeight, ALevelFloorIsExactWhateverItsThicknessOrPlace) {
    for (const float thickness : {0.1F, 0.5F, 1.0F, 1.1F}) {
        SceneBuilder level;
        level.place(0, {5000, 0, 5000});
        level.box({0, -thickness, 0}, {50, 0, 50});
        level.box({10, 4000 - thickness, 10}, {20, 4000, 20});
        const BakedSurface baked(level.scene);
        EXPECT_EQ(baked.sample({5015, 0, 5015}).value().y, 0);
        EXPECT_NEAR(baked.sample({5015, 4000, 5015}).value().y, 4000, 1e-3);
        EXPECT_NEAR(baked.area(), 48.8 * 48.8 + 8.8 * 8.8, 1);
        EXPECT_EQ(baked.islands(), 2);
    }
}

TEST(SurfaceHeight, StairsHaveNoSpikesAndLeaveTheFloorLevel) {
    for (const float cell : {0.3F, 0.1F}) {
        for (const double degrees : {0, 20, 45, 90}) {
            SceneBuilder level;
            level.place(degrees, {-13, 0, 2});
            level.floor(-6, -6, 9, 9);
            for (int step = 0; step < 10; ++step) {
                level.box({0.3F * float(step), 0, 0}, {0.3F * float(step + 1), 0.2F * float(step + 1), 3});
            }
            const BakedSurface baked(level.scene, {.climb = 0.3F, .cell_size = cell});
            EXPECT_TRUE(baked.joins(level.placed({-3, 0, 1.5F}), level.placed({2.2F, 1.6F, 1.5F})));
            double worst_on_stairs = 0;
            double worst_on_floor = 0;
            for (float x = -5; x < 8; x += 0.13F) {
                for (float z = -5; z < 8; z += 0.23F) {
                    const bool on_stairs = x > 0 && x < 3 && z > 0 && z < 3;
                    const bool near_stairs = x > -0.7F && x < 3.7F && z > -0.7F && z < 3.7F;
                    const Vec3 point = level.placed({x, 0, z});
                    for (const BakedSurface::Sample& sample : baked.samples(point.x, point.z)) {
                        double& worst = near_stairs ? worst_on_stairs : worst_on_floor;
                        worst =
                            std::max(worst, std::abs(sample.y - (on_stairs ? 0.2 * std::ceil(x / 0.3) : 0)));
                    }
                }
            }
            EXPECT_LE(worst_on_stairs, 0.201) << cell << ' ' << degrees;
            EXPECT_LE(worst_on_floor, 0.02) << cell << ' ' << degrees;
        }
    }
}

TEST(SurfaceHeight, RoughTerrainIsFollowedByOneSheetOfGoodTriangles) {
    constexpr int kSize = 128;
    Random random(11);
    std::vector<float> heights;
    for (int i = 0; i < (kSize + 1) * (kSize + 1); ++i) {
        heights.push_back(float(2 * std::sin(i % (kSize + 1) * 0.2) * std::cos(i / (kSize + 1.0) * 0.15) +
                                random.uniform(0, 0.6)));
    }
    const auto at = [&](int x, int z) { return Vec3{float(x), heights[z * (kSize + 1) + x], float(z)}; };
    SceneBuilder level;
    for (int z = 0; z < kSize; ++z) {
        for (int x = 0; x < kSize; ++x) {
            level.quad(at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z));
        }
    }
    const BakedSurface baked(level.scene);
    EXPECT_LT(baked.slivers(), 0.03);
    int found = 0;
    for (int i = 0; i < 300; ++i) {
        const int x = int(random.below(kSize));
        const int z = int(random.below(kSize));
        const Vec3 centre = (at(x, z) + at(x, z + 1) + at(x + 1, z + 1)) * (1.0F / 3);
        const auto samples = baked.samples(centre.x, centre.z);
        ASSERT_LE(samples.size(), 1);
        for (const BakedSurface::Sample& sample : samples) {
            EXPECT_NEAR(sample.y, centre.y, 0.2);
            ++found;
        }
    }
    EXPECT_GT(found, 200);
}

TEST(SurfaceRegions, VolumesCutTheMeshAlongTheirOutlinesOnTheirOwnStorey) {
    SceneBuilder level;
    level.floor(-25, -25, 0, 0);
    level.floor(-25, -25, 0, 0, 5);
    Volume diamond = block(0, 0, 0, 0, Volume::Effect::area, 2);
    diamond.outline = {{-14, -10}, {-12, -12}, {-14, -14}, {-16, -12}};
    const std::array volumes{block(-20, -15, -10, -9, Volume::Effect::area, 1), diamond,
                             block(-5, -30, -4.9F, 5, Volume::Effect::gate, 7),
                             block(-22, -22, -20, -20, Volume::Effect::blocked)};
    const BakedSurface baked(level.scene, {}, volumes);
    EXPECT_NEAR(baked.area(1), 60 - 8, 0.05);
    EXPECT_NEAR(baked.area(2), 8, 0.05);
    EXPECT_NEAR(baked.area(0, 7), 23.8 * 0.1, 0.05);
    EXPECT_NEAR(baked.area(), 2 * 23.8 * 23.8 - (4 + 8 * 0.6 + 1.13), 1);
    EXPECT_FALSE(baked.sample({-21, 0, -19.5F}));
    EXPECT_TRUE(baked.sample({-21, 5, -21}));
    EXPECT_EQ(baked.islands(), 2);
    EXPECT_LT(baked.slivers(), 0.03);
}

TEST(SurfaceRegions, MarkedGeometryAndAVolumesTopBoundAreas) {
    SceneBuilder level;
    level.place(30, {-14, 0, -14});
    level.floor(-10, -10, 10, 10);
    level.marking.area = 3;
    level.floor(-4, -2, 4, 2);
    EXPECT_NEAR(BakedSurface(level.scene).area(3), 32, 0.1);

    SceneBuilder beach;
    beach.ramp(0, 0, 20, 10, 0, 4);
    EXPECT_NEAR(
        BakedSurface(beach.scene, {}, std::array{block(-5, -5, 30, 30, Volume::Effect::area, 1)}).area(1),
        9.4 * 8.8, 0.5);
}

TEST(SurfaceRegions, WaterFollowsTheShoreOfRollingGround) {
    const auto at = [](int x, int z) {
        return Vec3{float(x), float(std::sin(x * 0.31) * std::cos(z * 0.23)), float(z)};
    };
    SceneBuilder level;
    for (int z = 0; z < 50; ++z) {
        for (int x = 0; x < 50; ++x) {
            level.quad(at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z));
        }
    }
    Volume water = block(-5, -5, 55, 55, Volume::Effect::area, 1);
    water.bottom = -5;
    water.top = -0.2F;
    const BakedSurface baked(level.scene, {}, std::array{water});
    for (const auto& tile : baked.surface().tiles) {
        for (const TileMesh::Polygon& polygon : tile->polygons) {
            for (const TileMesh::Corner corner :
                 std::span(tile->corners).subspan(polygon.first_corner, polygon.corner_count)) {
                const float depth = water.top - tile->vertices[corner.vertex].y;
                EXPECT_GT(polygon.area == 1 ? depth : -depth, -0.03F);
            }
        }
    }
}

TEST(SurfaceRegions, BoundsCutWithoutAMargin) {
    SceneBuilder level;
    level.floor(-200, -200, 200, 200);
    level.floor(0, 0, 10, 10, 9);
    EXPECT_NEAR(BakedSurface(level.scene, {.bounds = Box{{-70, -1, -50}, {80, 5, 60}}}).area(), 150 * 110, 2);
}

std::vector<TileMesh> tiles_of(const std::optional<Surface>& surface) {
    std::vector<TileMesh> tiles;
    for (const auto& tile : surface.value().tiles) {
        tiles.push_back(*tile);
    }
    return tiles;
}

TEST(SurfaceTiles, ARebakeRedoesOnlyTouchedTilesAndEqualsAFullBake) {
    Random random(5);
    SceneBuilder level;
    level.floor(-80, -80, 80, 80);
    std::vector<Volume> volumes;
    SurfaceBaker baker;
    Progress progress;
    Diagnostics diagnostics;
    ASSERT_TRUE(baker.bake(prepare_geometry(level.scene), {}, volumes, progress, diagnostics));
    EXPECT_EQ(baker.tiles_redone(), 25);
    for (int edit = 0; edit < 12; ++edit) {
        const auto x = random.uniform(-16, -11);
        const auto z = random.uniform(-60, 60);
        if (edit % 2 == 0) {
            level.box({x, 0, z}, {x + 4, random.uniform(0.3, 3), z + 3});
        } else {
            volumes.push_back(block(x, z, x + 4, z + 3, static_cast<Volume::Effect>(edit % 3), 1));
        }
        const auto geometry = prepare_geometry(level.scene);
        const std::optional<Surface> again = baker.bake(geometry, {}, volumes, progress, diagnostics);
        EXPECT_THAT(baker.tiles_redone(), testing::AllOf(testing::Ge(1), testing::Le(4)));
        EXPECT_TRUE(tiles_of(again) ==
                    tiles_of(SurfaceBaker().bake(geometry, {}, volumes, progress, diagnostics)));
        EXPECT_THAT(BakedSurface(again.value()).faults(), testing::IsEmpty());
    }
}

TEST(SurfaceTiles, ACancelledBakeGivesNothingAndSpoilsNothing) {
    SceneBuilder level;
    level.floor(-80, -80, 80, 80);
    const auto geometry = prepare_geometry(level.scene);
    SurfaceBaker baker;
    Diagnostics diagnostics;
    Progress impatient([](std::string_view, double done) { return done < 0.4; });
    EXPECT_FALSE(baker.bake(geometry, {}, {}, impatient, diagnostics));
    Progress progress;
    EXPECT_TRUE(tiles_of(baker.bake(geometry, {}, {}, progress, diagnostics)) ==
                tiles_of(SurfaceBaker().bake(geometry, {}, {}, progress, diagnostics)));
    EXPECT_FALSE(diagnostics.has_errors());
}

TEST(SurfaceTiles, GridsPastTheLimitsAreRefused) {
    const auto refusal = [](float from, float to, float cell) {
        SceneBuilder level;
        level.floor(from, from, to, to);
        Progress progress;
        Diagnostics diagnostics;
        EXPECT_FALSE(SurfaceBaker().bake(prepare_geometry(level.scene), {.cell_size = cell}, {}, progress,
                                         diagnostics));
        return ovenbird::test::codes(diagnostics);
    };
    EXPECT_THAT(refusal(0, 30'000, 0.3F), testing::ElementsAre("nav.grid-too-large"));
    EXPECT_THAT(refusal(1e6F, 1e6F + 20, 0.3F), testing::ElementsAre("nav.grid-too-large"));
    EXPECT_THAT(refusal(0, 20, 0.001F), testing::ElementsAre("nav.grid-too-fine"));
}

TEST(SurfaceTiles, AnyHeapOfTrianglesGivesASoundSurface) {
    // In seed 561, two stretches of ground that touch at a point meet one stretch across a seam.
    // In 2213 and 3113, a straight walk over the grid runs off one storey above another.
    std::vector<int> seeds(100);
    std::iota(seeds.begin(), seeds.end(), 500);
    seeds.insert(seeds.end(), {2213, 3113});
    for (const int seed : seeds) {
        SCOPED_TRACE(seed);
        Random random(seed);
        // Round numbers make faces and edges coincide.
        const bool on_grid = seed % 3 == 0;
        const auto pick = [&](float low, float high) {
            const float value = random.uniform(low, high);
            return on_grid ? std::round(value * 4) / 4 : value;
        };
        SceneBuilder level;
        level.floor(-22, -22, -2, -2);
        std::vector<Volume> volumes;
        for (int i = 0; i < 25; ++i) {
            level.place(on_grid ? 90 * random.below(4) : pick(0, 360),
                        {pick(-22, -2), pick(-1, 5), pick(-22, -2)});
            level.marking = {.area = std::uint8_t(i % 7 == 0), .obstacle = i == 5};
            if (seed % 2 == 1) {
                level.ramp(-pick(0, 5), -pick(0, 4), pick(0, 5), pick(0, 4), pick(-2, 0), pick(0, 2));
            } else {
                level.box({-pick(0, 3), -pick(0, 5), -pick(0, 3)}, {pick(0, 3), pick(-1, 1), pick(0, 3)});
            }
            level.triangle({}, {pick(-2, 2), pick(-2, 2), pick(-2, 2)},
                           {pick(-2, 2), pick(-2, 2), pick(-2, 2)});
            if (i % 8 == 0) {
                const auto [x, y, z] = level.placed({});
                volumes.push_back(
                    {{{x, z}, {x + pick(0, 6), z}, {x + pick(-3, 6), z + pick(0, 6)}, {x, z + pick(-2, 6)}},
                     0,
                     2,
                     Volume::Effect(i % 3),
                     2});
            }
        }
        SurfaceSettings settings;
        if (seed % 4 < 2) {
            settings = {.radius = random.uniform(0, 0.9F),
                        .height = random.uniform(1, 2),
                        .climb = random.uniform(0, 0.9F),
                        .slope = random.uniform(30, 80),
                        .drop_margin = std::max(0.0F, random.uniform(-0.2F, 0.9F))};
        }
        if (seed % 5 == 0) {
            settings.bounds = Box{{pick(-20, -13), -1, pick(-20, -13)}, {pick(-12, -3), 3, pick(-12, -3)}};
        }
        EXPECT_GE(BakedSurface(level.scene, settings, volumes).area(), settings.bounds ? 0 : 20);
    }
}

TEST(SurfaceExplanation, NamesTheCauseAndMeasuresIt) {
    SceneBuilder level;
    level.floor(0, 0, 30, 10);
    level.box({2, 0, 2}, {6, 4, 6});
    level.box({10, 1.5F, 2}, {14, 1.6F, 6});
    level.ramp(30, 0, 33, 10, 0, 3 * std::sqrt(3.0F));
    level.floor(50, 0, 40, 10);
    const auto geometry = prepare_geometry(level.scene);
    const std::array volumes{block(20, 2, 24, 6, Volume::Effect::blocked)};
    const auto expect = [&](Vec3 point, Obstruction obstruction, float measure) {
        const Explanation explanation = explain_spot(*geometry, {}, volumes, point);
        EXPECT_EQ(explanation.obstruction, obstruction) << point.x;
        EXPECT_NEAR(explanation.measure, measure, 0.02) << point.x;
    };
    expect({8, 0, 8}, Obstruction::none, 0);
    expect({4, 0, 4}, Obstruction::inside_solid, 0);
    expect({6.25F, 0, 4}, Obstruction::near_wall, 0.25F);
    expect({17, 0, 0.4F}, Obstruction::near_drop, 0.4F);
    expect({12, 0, 4}, Obstruction::too_low, 1.5F);
    expect({22, 0, 4}, Obstruction::blocked_volume, 0);
    expect({32, 3.4F, 5}, Obstruction::too_steep, 60);
    expect({45, 0, 5}, Obstruction::faces_down, 0);
    expect({-5, 0, 5}, Obstruction::no_ground, 0);
}

TEST(SurfaceCorpus, RealLevelsAreSoundAndWellShaped) {
    OVENBIRD_NEEDS_CORPUS();
    for (const auto& [name, scale] : {std::pair("nav_test.obj", 1.0F),
                                      {"dungeon.obj", 1.0F},
                                      {"undulating.obj", 1.0F},
                                      {"pandora.obj", 0.125F},
                                      {"zdm2.glb", 1.0F},
                                      {"town_model.gltf", 1.0F},
                                      {"parking_garage.dae", 1.0F},
                                      {"collapsed_industrial.dae", 1.0F}}) {
        SCOPED_TRACE(name);
        Diagnostics diagnostics;
        const BakedSurface baked(
            import_scene(ovenbird::test::corpus_folder() / "levels" / name, diagnostics, scale).value());
        EXPECT_LT(baked.slivers(), 0.03);
    }
}

}  // namespace
}  // namespace ovenbird::nav::test
