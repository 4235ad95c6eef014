#include "bakers/sound/tracks.h"

#include <fmt/format.h>
#include <ovenbird/random.h>

#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using sound::make_curve;
using Sources = std::vector<source::SoundSource>;
using Segment = source::SoundKey::Segment;
using testing::HasSubstr;

class SoundImport : public testing::Test {
protected:
    Sources import(const std::string& name, std::string_view text, std::optional<float> tolerance = {}) {
        FileProvider files;
        diagnostics = {};
        return sound::import_paths(folder.write(name, text), tolerance, files, diagnostics)
            .value_or(Sources());
    }

    std::string complaint(const std::string& name, std::string_view text) {
        EXPECT_TRUE(import(name, text).empty());
        return printed(diagnostics);
    }

    /// One animation with one channel. `buffer` holds its times and then its values.
    std::string gltf(std::string_view nodes, std::string_view property, std::string_view interpolation,
                     std::size_t keys, const std::vector<float>& numbers,
                     std::string_view uri = R"("uri": "key%20data.bin",)") {
        buffer.assign(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
        folder.write("key data.bin", buffer);
        const std::size_t width = property == "rotation" ? 4 : 3;
        return fmt::format(
            R"({{"asset": {{"version": "2.0"}}, "nodes": {0}, "buffers": [{{{1} "byteLength": {2}}}],
            "bufferViews": [{{"buffer": 0, "byteLength": {2}}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": {3}}},
              {{"bufferView": 0, "byteOffset": {4}, "componentType": 5126, "type": "VEC{5}", "count": {6}}}],
            "animations": [{{"samplers": [{{"input": 0, "output": 1, "interpolation": "{7}"}}],
              "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "{8}"}}}}]}}]}})",
            nodes, uri, buffer.size(), keys, 4 * keys, width, (numbers.size() - keys) / width, interpolation,
            property);
    }

    TempFolder folder;
    Diagnostics diagnostics;
    std::string buffer;
};

TEST(SoundReduce, ATakeKeepsWithinItsToleranceOnFewKeys) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        Random random(seed);
        const float pace = random.uniform(30, 120);
        std::vector<motion::Point> take;
        for (int step = 0; step <= 600; ++step) {
            const double time = step / 100.0;
            const double moving = std::min(time, 2.0) + std::max(time - 3, 0.0);  // It pauses for a second.
            const Vec3 tremor{random.uniform(-0.002F, 0.002F), 0, random.uniform(-0.002F, 0.002F)};
            take.push_back({time, toward(pace * moving, 20 * std::sin(moving), 2 + 0.2 * moving) + tremor});
        }
        std::size_t keys_before = 0;
        for (const float tolerance : {0.5F, 0.1F, 0.02F, 0.0F}) {
            const std::vector<source::SoundKey> keys = sound::reduce(take, tolerance);
            const sound::Curve curve = make_curve({.keys = keys});
            for (const motion::Point& point : take)
                ASSERT_LE(length(curve.sample(point.time).position - point.position), tolerance + 1e-6F)
                    << seed;
            EXPECT_GE(keys.size(), std::exchange(keys_before, keys.size()));
            if (tolerance == 0.1F) {
                EXPECT_LE(keys.size(), 18U) << seed;
            }
        }
    }
}

TEST_F(SoundImport, ATotalOrAMisspeltSourceGetsAWarning) {
    import("a.csv", "source,t,x,y,z\nbell,0,5,0,0\nbee,0,0,0,0\nBee,1,1,0,0\nBee,2,2,0,0\nTotal,3,8,0,0\n");
    EXPECT_THAT(codes(diagnostics), testing::ElementsAre("path.stray-source", "path.stray-source"));
    EXPECT_THAT(printed(diagnostics),
                testing::AllOf(HasSubstr("a.csv:4: warning: \"Bee\""), HasSubstr("a.csv:6")));
}

TEST_F(SoundImport, ACsvReadsTheSameHoweverItWasSaved) {
    const Sources clean = import("fly.csv", "t,x,y,z\n0,1,2,3\n0.5,-1.5,0,1e1\n");
    ASSERT_EQ(clean.size(), 1U);
    EXPECT_EQ(clean[0].id, "fly");
    EXPECT_TRUE((clean[0].keys == std::vector<source::SoundKey>{{0, {1, 2, 3}, Segment::straight},
                                                                {0.5, {-1.5, 0, 10}, Segment::straight}}));
    for (const char* text :
         {"\xEF\xBB\xBFT,X,Y,Z\r\n0,1,2,3\r\n\r\n0.5,-1.5,0,10\r\n,,,\r\n", "t;x;y;z\n0;1;2;3\n0,5;-1,5;0;10",
          "My path\n\nz\ty\tx\ttime\tnote\n3\t2\t1\t0\thello\n10\t0\t-1.5\t0.5\t\n",
          "# t, x, y, z\n0, 1, 2, 3\n0.5, -1.5, 0, 10\n", "0,1,2,3\n0.5,-1.5,0,10\n",
          "t;x;y;z;source\n0;1;2;3;fly\n0,5;−1,5;0;10; fly \n"}) {
        EXPECT_TRUE(import("fly.csv", text) == clean) << text << printed(diagnostics);
    }
}

TEST_F(SoundImport, ABadCsvNamesItsRow) {
    EXPECT_THAT(complaint("a.csv", "t,x,y,z\n0,0,0,0\n2,0,0,0\n1,0,0,0\n"),
                testing::ContainsRegex("a.csv:4: .*out of order"));
    EXPECT_THAT(complaint("a.csv", "0,0,0,0\n0,1,0,0\n"), testing::ContainsRegex("a.csv:2: .*out of order"));
    EXPECT_THAT(complaint("a.csv", "t,x,y,z\n0,0,nan,0\n"),
                testing::ContainsRegex("a.csv:2: .*y takes a number"));
    EXPECT_THAT(complaint("a.csv", "t,x,y,z\n0,0,0\n"), HasSubstr("z takes a number"));
    EXPECT_THAT(complaint("a.csv", "t,x,y,z\n"), HasSubstr("no rows"));
    EXPECT_THAT(complaint("a.csv", "x,y,z\n1,2,3\n"), HasSubstr("no column \"t\""));
}

TEST_F(SoundImport, ExportedPathsComeBackWithTheirNamesAndJumps) {
    const sound::Curve hops = make_curve({.repeat = sound::Repeat::loop,
                                          .keys = {{0.5, {}},
                                                   {1, {1, 0, 1}},
                                                   {2, {3, 1, 0}, Segment::jump},
                                                   {2.503, {90, 0, 0}},
                                                   {3, {91, 0, 0}}}});
    const sound::Curve swing =
        make_curve({.repeat = sound::Repeat::back_and_forth, .keys = {{0, {}}, {1, {0, 2, 0}}}});
    const std::array<sound::NamedCurve, 2> curves{{{"=a, \"b\"", hops}, {"swing", swing}}};
    const Sources back = import("all.csv", sound::paths_to_csv(curves, 100, {}, diagnostics).value(), 0.002F);
    ASSERT_EQ(back.size(), 2U) << printed(diagnostics);
    for (std::size_t index = 0; index < 2; ++index) {
        const sound::Curve& original = curves[index].curve;
        const sound::Curve copy = make_curve(back[index]);
        EXPECT_EQ(back[index].id, curves[index].id);
        EXPECT_EQ(copy.end(), original.cycle_end());
        EXPECT_LT(back[index].keys.size(), 20U);
        for (double time = 0; time < copy.end(); time += 0.0137) {
            ASSERT_LT(length(copy.sample(time).position - original.sample(time).position), 0.003) << time;
            ASSERT_EQ(copy.sample(time).jumps, original.sample(time).jumps);
        }
    }
}

TEST_F(SoundImport, GltfKeepsEachKindOfInterpolation) {
    const std::string_view bee = R"([{"name": "Bee"}])";
    const std::vector<float> three{0, 1, 2, /**/ 0, 0, 0, 2, 0, 0, 2, 4, 0};
    const Sources linear = import("a.gltf", gltf(bee, "translation", "LINEAR", 3, three), 0.001F);
    ASSERT_EQ(linear.size(), 1U) << printed(diagnostics);
    EXPECT_EQ(linear[0].id, "Bee");
    EXPECT_EQ(linear[0].keys.size(), 3U);
    EXPECT_EQ(make_curve(linear[0]).sample(1.5).position, (Vec3{2, 2, 0}));

    const Sources steps = import("a.gltf", gltf(bee, "translation", "STEP", 3, three), 0.001F);
    EXPECT_EQ(steps.at(0).keys.size(), 3U);
    EXPECT_EQ(make_curve(steps[0]).sample(1.99).position, (Vec3{2, 0, 0}));
    EXPECT_EQ(make_curve(steps[0]).sample(2).jumps, 2U);

    // x = t³ and y = t over two seconds: each key has its tangent in, its value and its tangent out.
    const std::vector<float> cube{0, 2, /**/ 9, 9, 9, 0, 0, 0, 0, 1, 0, /**/ 12, 1, 0, 8, 2, 0, 9, 9, 9};
    const sound::Curve cubic =
        make_curve(import("a.gltf", gltf(bee, "translation", "CUBICSPLINE", 2, cube), 0.001F).at(0));
    for (float t = 0; t < 2; t += 0.11F)
        EXPECT_LT(length(cubic.sample(t).position - Vec3{t * t * t, t, 0}), 0.002) << t;
}

TEST_F(SoundImport, GltfFollowsTheNodesAbove) {
    // An arm turns a quarter about +Y, under a root that is moved and doubled.
    const float half = std::sqrt(0.5F);
    const Sources sources = import("a.gltf",
                                   gltf(R"([{"children": [1]}, {"name": "Tip", "translation": [0, 0, -1]},
        {"children": [0], "matrix": [2,0,0,0, 0,2,0,0, 0,0,2,0, 0,5,0,1]}])",
                                        "rotation", "LINEAR", 2, {0, 1, 0, 0, 0, 1, 0, half, 0, half}),
                                   0.001F);
    ASSERT_EQ(sources.size(), 1U) << printed(diagnostics);
    EXPECT_EQ(sources[0].id, "Tip");
    for (double time = 0; time <= 1; time += 0.125)
        EXPECT_LT(
            length(make_curve(sources[0]).sample(time).position - toward(90 * time, 0, 2) - Vec3{0, 5, 0}),
            0.002);
}

TEST_F(SoundImport, GltfBuffersMayBeEmbeddedAndDamageIsNamed) {
    const std::vector<float> numbers{0, 1, 0, 0, 0, 2, 0, 0};
    const auto with = [&](std::string_view uri) {
        return gltf("[{}]", "translation", "LINEAR", 2, numbers, uri);
    };
    const Sources outside = import("a.gltf", with(R"("uri": "key data.bin",)"));
    ASSERT_EQ(outside.size(), 1U);
    EXPECT_TRUE(
        import(
            "a.gltf",
            with(
                R"("uri": "data:application/octet-stream;base64,AAAAAAAAgD8AAAAAAAAAAAAAAAAAAABAAAAAAAAAAAA=",)")) ==
        outside);
    const auto chunk = [](std::string_view type, const std::string& data) {
        const auto size = std::bit_cast<std::array<char, 4>>(std::uint32_t(data.size()));
        return std::string(size.begin(), size.end()).append(type) + data;
    };
    const std::string binary = "glTF........" + chunk("JSON", with("")) + chunk("BIN.", buffer);
    EXPECT_TRUE(import("a.GLB", binary) == outside);

    EXPECT_THAT(complaint("a.glb", binary.substr(0, binary.size() - 3)), HasSubstr("cut short"));
    EXPECT_THAT(complaint("a.gltf", with(R"("uri": "gone.bin",)")), HasSubstr("gone.bin"));
    EXPECT_THAT(complaint("a.gltf", gltf("[{}]", "translation", "LINEAR", 2, {1, 0, 0, 0, 0, 2, 0, 0})),
                HasSubstr("out of order"));
    EXPECT_THAT(complaint("a.gltf", gltf(R"([{"children": [0]}])", "translation", "LINEAR", 2, numbers)),
                HasSubstr("loop"));
    EXPECT_THAT(complaint("a.gltf", gltf("[]", "translation", "LINEAR", 2, numbers)),
                HasSubstr("has no item 0"));
    EXPECT_THAT(complaint("a.gltf", R"({"nodes": [{}]})"), HasSubstr("no animation"));
}

}  // namespace
}  // namespace ovenbird::test
