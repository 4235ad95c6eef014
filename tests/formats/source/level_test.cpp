#include "formats/source/level.h"

#include <fmt/core.h>
#include <ovenbird/random.h>

#include <set>

#include "tests/support/support.h"

namespace ovenbird::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Has every key, none at its default.
std::string fixture_text() {
    return test::read_text(test::source_folder() / "tests/formats/source/version-1.level.json");
}

/// Likewise, the keys that are newer than the fixture.
constexpr std::string_view kPlayKeys = R"({
  "version": 1,
  "visibility": {"range": 40, "standing": 1.7, "crouching": 1},
  "flow_fields": [
    {"id": "out", "goals": ["post"], "cell": 2, "closed": ["door"], "profiles": ["walker"]}
  ]
}
)";

Level parsed(std::string_view text, Places* places = nullptr) {
    Diagnostics diagnostics;
    const std::optional<Level> level = read_level(text, "a.level.json", diagnostics, places);
    EXPECT_EQ(test::printed(diagnostics), "");
    return level.value_or(Level());
}

std::string refusal(std::string_view members) {
    Diagnostics diagnostics;
    EXPECT_FALSE(read_level(fmt::format("{{\"version\": 1,\n{}}}", members), "a.level.json", diagnostics));
    return test::printed(diagnostics);
}

TEST(LevelSource, ReadsVersion1) {
    Places places;
    const Level level = parsed(fixture_text(), &places);
    EXPECT_EQ(level.bounds, (Box{{-50, -5, -50}, {50, 20, 50}}));
    EXPECT_EQ(level.meshes.at(0),
              (Mesh{"yard",
                    "art/yard.glb",
                    0.01F,
                    UpAxis::z,
                    {1, 2, 3},
                    {0, 90, 0},
                    {-1, 1, 1},
                    false,
                    {{"Fence", {Marking::Use::obstacle}}, {"Lawn", {.area = "grass", .cost = 1.5F}}}}));
    EXPECT_EQ(level.profiles.at(0), (Profile{"walker", 0.35F, 1.8F, 0.4F, 40, 0.2F, 0.15F, 0.1F}));
    EXPECT_THAT(level.nodes.at(0).properties,
                ElementsAre(Property{"team", "red"}, Property{"rank", 2.0}, Property{"seated", true}));
    EXPECT_EQ(level.patrols.at(0),
              (Patrol{"round", Patrol::Mode::back_and_forth, {{"post", 2.5F}, {"yard/Spawn"}}, {"walker"}}));
    EXPECT_EQ(level.links.at(0).guess, (Guess{true, Vec3{4, 3, 0}}));
    EXPECT_EQ(level.assertions.at(0).max_length, 30);
    EXPECT_EQ(places.at("post").line, 43);
}

TEST(LevelSource, SavingChangesNoByte) {
    EXPECT_EQ(write_level(parsed(fixture_text())), fixture_text());
    EXPECT_EQ(write_level({}), "{\n  \"version\": 1\n}\n");
}

TEST(LevelSource, ReadsFlowFieldsAndVisibility) {
    Level level = parsed(kPlayKeys);
    EXPECT_EQ(level.visibility, (NodeVisibility{40, 1.7F, 1}));
    EXPECT_EQ(write_level(level), kPlayKeys);
    level.nodes.push_back({"post"});
    for (const std::string id : {"post", "door", "walker"}) rename_element(level, id, id + "2");
    EXPECT_THAT(level.flow_fields, ElementsAre(FlowField{"out", {"post2"}, 2, {"door2"}, {"walker2"}}));
}

TEST(LevelSource, EveryFloatAndNameSurvives) {
    Random random(7);
    Level level;
    for (int index = 0; index < 300; ++index) {
        const auto any = [&] {
            return std::ldexp(random.uniform(-1, 1), static_cast<int>(random.below(40)) - 21);
        };
        level.nodes.push_back({.id = fmt::format("n\"\\\n\té {}", index),
                               .position = {any(), any(), any()},
                               .facing = random.uniform(-360, 360),
                               .properties = {{"", double{any()} / 3}}});
    }
    EXPECT_EQ(parsed(write_level(level)), level);
}

TEST(LevelSource, TheEndsOfEachRangeSurvive) {
    for (const auto end : {&json::Range::low, &json::Range::high}) {
        const auto at = [&](json::Range range) { return static_cast<float>(range.*end); };
        const Level level{.meshes = {{.id = "m", .units = at(kUnitsRange)}},
                          .profiles = {{"p",
                                        at(kAgentRadiusRange),
                                        at(kAgentHeightRange),
                                        at(kClimbRange),
                                        at(kSlopeRange),
                                        {},
                                        at(kCellRange),
                                        at(kCellRange)}}};
        EXPECT_EQ(parsed(write_level(level)), level);
    }
}

TEST(LevelSource, ErrorsNameThePlaceAndTheCause) {
    EXPECT_THAT(refusal(R"("nodes": [{"id": "a", "position": [0, 0, 0], "facnig": 3}])"),
                testing::AllOf(HasSubstr("a.level.json:2:"), HasSubstr("in \"a\""),
                               HasSubstr("did you mean \"facing\"?")));
    EXPECT_THAT(refusal(R"("seeds": [{"id": "a", "position": [0, 0, 0]}], "patrols": [{"id": "a"}])"),
                HasSubstr("also used on line 2"));
    EXPECT_THAT(refusal(R"("profiles": [{"id": "a", "agent": {"slope": 90}}])"), HasSubstr("at most 85"));
    EXPECT_THAT(refusal(R"("meshes": [{"id": "a", "file": "a.obj", "scale": [1, 0, 1]}])"),
                HasSubstr("must not be 0"));
    EXPECT_THAT(refusal(R"("gates": [{"id": "a", "bottom": 0, "top": 1, "outline": [[0, 0, 0]]}])"),
                HasSubstr("[x, z]"));
    EXPECT_THAT(refusal(R"("nodes": [{"id": "a", "position": [0, 0, 0], "properties": {"x": []}}])"),
                HasSubstr("property \"x\""));
}

TEST(LevelSource, RefusesANewerVersion) {
    Diagnostics diagnostics;
    EXPECT_FALSE(read_level(R"({"version": 2, "portals": []})", "a.level.json", diagnostics));
    EXPECT_THAT(test::codes(diagnostics), ElementsAre("source.newer-version"));
}

TEST(LevelSource, RenamingKeepsReferences) {
    Level level = parsed(fixture_text());
    std::string expected = fixture_text();
    for (const std::string id : {"post", "walker", "door", "yard"}) {
        rename_element(level, id, "new-" + id);
        for (std::size_t at = 0; (at = expected.find('"' + id, at)) != std::string::npos;)
            expected.insert(++at, "new-");
    }
    EXPECT_EQ(write_level(level), expected);
}

/// The keys under a value, as "nodes.facing".
void gather_keys(const json::Value& value, const std::string& path, std::set<std::string>& keys) {
    if (const auto* items = value.get<json::Array>()) {
        for (const json::Value& item : *items) gather_keys(item, path, keys);
    } else if (const auto* members = value.get<json::Object>(); members && path != ".nodes.properties") {
        for (const json::Member& member : *members)
            gather_keys(member.value, *keys.insert(path + "." + member.key).first, keys);
    }
}

void gather_schema_keys(const json::Value& schema, const std::string& path, std::set<std::string>& keys) {
    if (const json::Value* items = schema.find("items")) gather_schema_keys(*items, path, keys);
    if (const json::Value* properties = schema.find("properties")) {
        for (const json::Member& member : *properties->get<json::Object>())
            gather_schema_keys(member.value, *keys.insert(path + "." + member.key).first, keys);
    }
}

TEST(LevelSource, TheSchemaHasTheSameKeys) {
    Diagnostics diagnostics;
    std::set<std::string> written;
    std::set<std::string> described;
    gather_keys(json::parse(fixture_text(), "", diagnostics).value(), "", written);
    gather_keys(json::parse(kPlayKeys, "", diagnostics).value(), "", written);
    written.insert({".waive", ".profiles.from"});  // Newer than the fixture, and tested with the pipeline.
    const std::string schema =
        test::read_text(test::source_folder() / "formats/source/schemas/level.schema.json");
    gather_schema_keys(json::parse(schema, "", diagnostics).value(), "", described);
    EXPECT_THAT(written, testing::ContainerEq(described));
}

}  // namespace
}  // namespace ovenbird::source
