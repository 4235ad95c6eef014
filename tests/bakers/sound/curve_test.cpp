#include <ovenbird/random.h>

#include <numbers>

#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using sound::Curve;
using sound::make_curve;
using sound::Repeat;
using Key = source::SoundKey;
using Ease = Key::Ease;
using Segment = Key::Segment;

MATCHER_P2(IsNear, point, metres, "") {
    *result_listener << "at " << arg.x << ", " << arg.y << ", " << arg.z;
    return length(arg - point) <= metres;
}

TEST(SoundCurve, StraightSegmentsHoldsAndJumpsHaveTheirClosedForms) {
    const Curve curve = make_curve({.keys = {{1, {0, 0, 0}, Segment::straight, Ease::none, 1},
                                             {4, {4, 0, 2}, Segment::jump},
                                             {5, {9, 9, 9}, Segment::straight, Ease::none, 2}}});
    for (const double time : {-5.0, 0.5, 1.9}) EXPECT_EQ(curve.sample(time).position, Vec3());
    EXPECT_EQ(curve.sample(1.5).velocity, Vec3());
    EXPECT_EQ(curve.sample(3).position, (Vec3{2, 0, 1}));
    EXPECT_EQ(curve.sample(3).velocity, (Vec3{2, 0, 1}));
    EXPECT_EQ(curve.sample(4.99).position, (Vec3{4, 0, 2}));
    EXPECT_EQ(curve.sample(4.99).jumps, 0U);
    EXPECT_EQ(curve.sample(5).jumps, 1U);
    EXPECT_EQ(curve.sample(1e300).position, (Vec3{9, 9, 9}));
    EXPECT_EQ(curve.sample(NAN).position, Vec3());
    EXPECT_EQ(curve.end(), 7);
}

TEST(SoundCurve, EasingStartsOrEndsAtRest) {
    const auto eased = [](Ease ease) {
        return make_curve({.keys = {{0, {}, Segment::straight, ease}, {1, {1, 0, 0}}}});
    };
    for (const double s : {0.0, 0.2, 0.5, 0.999}) {
        EXPECT_NEAR(eased(Ease::in).sample(s).position.x, 2 * s * s - s * s * s, 1e-6);
        EXPECT_NEAR(eased(Ease::out).sample(s).position.x, s + s * s - s * s * s, 1e-6);
        EXPECT_NEAR(eased(Ease::in_out).sample(s).velocity.x, 6 * s * (1 - s), 1e-5);
    }
}

TEST(SoundCurve, FourKeysOnACircleLoopAsThatCircle) {
    source::SoundSource source{.repeat = Repeat::loop};
    for (int quarter = 0; quarter <= 4; ++quarter)
        source.keys.push_back({double(quarter), toward(90 * (quarter % 4), 0, 2)});
    const Curve curve = make_curve(source);
    for (double time = 0; time < 9; time += 0.07) {
        EXPECT_NEAR(length(curve.sample(time).position), 2, 0.001);
        EXPECT_THAT(curve.sample(time).position, IsNear(toward(90 * time, 0, 2), 0.02));
        EXPECT_EQ(curve.sample(time).jumps, 0U);
    }
    EXPECT_THAT(curve.sample(3.9999).velocity, IsNear(curve.sample(4.0001).velocity, 0.002));
    EXPECT_THAT(curve.sample(4e7 + 1).position, IsNear(toward(90, 0, 2), 1e-4));
}

TEST(SoundCurve, AnOpenLoopJumpsAndBackAndForthDoesNot) {
    source::SoundSource source{.repeat = Repeat::loop, .keys = {{1, {}}, {3, {2, 0, 0}}}};
    EXPECT_EQ(make_curve(source).sample(3.5).position, (Vec3{0.5, 0, 0}));
    EXPECT_EQ(make_curve(source).sample(7.5).jumps, 3U);
    source.repeat = Repeat::back_and_forth;
    const sound::Motion back = make_curve(source).sample(7.5);
    EXPECT_EQ(back.position, (Vec3{1.5, 0, 0}));
    EXPECT_EQ(back.velocity, (Vec3{-1, 0, 0}));
    EXPECT_EQ(back.jumps, 0U);
}

TEST(SoundCurve, ConstantSpeedRetimesTheInnerKeys) {
    const Curve corner = make_curve(
        {.constant_speed = true,
         .keys = {
             {0, {}, Segment::straight}, {7, {1, 0, 0}, Segment::straight, Ease::none, 1}, {9, {1, 3, 0}}}});
    EXPECT_THAT(corner.arrivals, testing::Pointwise(testing::DoubleNear(1e-9), {0.0, 2.0, 9.0}));
    EXPECT_THAT(corner.sample(5).position, IsNear(Vec3{1, 1, 0}, 1e-5));

    const Curve bent = make_curve(
        {.constant_speed = true, .keys = {{0, {}}, {0.1, {5, 1, 0}}, {9, {6, 0, 3}}, {10, {-4, 2, 8}}}});
    double metres = 0;
    for (int step = 0; step < 5'000; ++step)
        metres += length(bent.sample((step + 1) / 500.0).position - bent.sample(step / 500.0).position);
    for (double time = 0; time < 10; time += 0.03)
        EXPECT_NEAR(length(bent.sample(time).velocity), metres / 10, 0.005) << time;
}

TEST(SoundCurve, RandomPathsMeetTheirKeysAndTheirVelocityIsTheirSlope) {
    for (std::uint64_t seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        source::SoundSource source{.constant_speed = seed % 3 == 0};
        const bool plain = seed % 2 == 0;
        for (double time = 0; source.keys.size() < 1 + seed % 7;
             time += source.keys.back().hold + random.uniform(0.2F, 2)) {
            Key key{time, {random.uniform(-3, 3), random.uniform(-3, 3), random.uniform(-3, 3)}};
            if (!plain)
                key = {time, key.position, Segment(random.below(3)), Ease(random.below(4)),
                       random.below(2) * 0.5};
            if (!plain && time > 0 && random.below(5) == 0) key.position = source.keys.back().position;
            source.keys.push_back(key);
        }
        const Curve curve = make_curve(source);
        for (std::size_t index = 0; index < source.keys.size(); ++index) {
            const double time = curve.arrivals[index];
            ASSERT_THAT(curve.sample(time).position, IsNear(source.keys[index].position, 1e-5));
            if (plain && index > 0 && index + 1 < source.keys.size()) {
                ASSERT_THAT(curve.sample(time - 1e-7).velocity, IsNear(curve.sample(time).velocity, 0.01));
            }
        }
        // Adding up the velocity must retrace the positions.
        Vec3 at = source.keys[0].position;
        constexpr double kTick = 0.001;
        for (double time = 0; time < curve.end(); time += kTick) {
            const sound::Motion next = curve.sample(time + kTick);
            at = next.jumps != curve.sample(time).jumps
                     ? next.position
                     : at + curve.sample(time + kTick / 2).velocity * kTick;
            ASSERT_LT(length(at - next.position), 0.05) << time;
        }
    }
}

TEST(SoundSource, EveryKeyOfTheFormatIsInTheSchemaAndSurvivesSaving) {
    const source::SoundFile full{{"sound.schema.json", {{"sound.clipped", "bée", "It is meant to be loud."}}},
                                 {44'100, sound::Mode::bands, "head.sofa", 32, 10, -3, 1'480, 9.5, true},
                                 "keep.level.json",
                                 {1, 2, 3},
                                 45,
                                 {{"bée",
                                   "bee.wav",
                                   0.5,
                                   true,
                                   -6.5F,
                                   {sound::Falloff::Curve::linear, 2, 30},
                                   true,
                                   sound::Space::listener,
                                   Repeat::loop,
                                   true,
                                   {{0.1, {0.1F, 0, 0}, Segment::jump, Ease::in_out, 0.25}, {1, {}}}}}};
    const std::string text = source::write_sound_file(full);
    Diagnostics diagnostics;
    EXPECT_TRUE(source::read_sound_file(text, "", diagnostics) == full) << printed(diagnostics);

    const std::function<void(const json::Value&, const json::Value&)> compare =
        [&](const json::Value& value, const json::Value& schema) {
            if (const json::Value* items = schema.find("items"))
                compare(value.get<json::Array>()->front(), *items);
            const json::Value* properties = schema.find("properties");
            if (properties == nullptr) return;
            EXPECT_EQ(value.get<json::Object>()->size(), properties->get<json::Object>()->size());
            for (const json::Member& member : *value.get<json::Object>()) {
                ASSERT_NE(properties->find(member.key), nullptr) << member.key;
                compare(member.value, *properties->find(member.key));
            }
        };
    compare(*json::parse(text, "", diagnostics),
            *json::parse(read_text(source_folder() / "formats/source/schemas/sound.schema.json"), "",
                         diagnostics));
}

TEST(SoundSource, MistakesAreNamed) {
    const auto complaint = [](const std::string& sources) {
        Diagnostics diagnostics;
        EXPECT_FALSE(source::read_sound_file("{\"version\": 1, \"sources\": [\n" + sources + "]}",
                                             "a.sound.json", diagnostics));
        return printed(diagnostics);
    };
    using testing::HasSubstr;
    const std::string at = R"("position": [0, 0, 0]})";
    EXPECT_THAT(
        complaint(R"({"id": "bee", "keys": [{"time": 2, )" + at + ",\n" + R"({"time": 1, )" + at + "]}"),
        testing::AllOf(HasSubstr("a.sound.json:3:"),
                       HasSubstr("key 2 at 1 s must come after key 1, which is at 2 s")));
    EXPECT_THAT(
        complaint(R"({"id": "bee", "keys": [{"time": 0, "hold": 3, )" + at + R"(, {"time": 3, )" + at + "]}"),
        HasSubstr("holds until 3 s"));
    EXPECT_THAT(complaint(R"({"id": "bee"})"), HasSubstr("sound.no-keys"));
    EXPECT_THAT(complaint(R"({"id": "a#1", "keys": []})"), HasSubstr("sound.bad-id"));
    EXPECT_THAT(complaint(R"({"id": "a"}, {"id": "a"})"), HasSubstr("sound.duplicate-id"));
    EXPECT_THAT(complaint(R"({"id": "a", "dopler": true})"), HasSubstr("did you mean \"doppler\""));
    EXPECT_THAT(complaint(R"({"id": "a", "distance": {"inner": 5, "outer": 2}})"),
                HasSubstr("sound.bad-distance"));
}

}  // namespace
}  // namespace ovenbird::test
