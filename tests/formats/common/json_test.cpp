#include "formats/common/json_fields.h"
#include "formats/source/project.h"
#include "tests/support/support.h"

namespace ovenbird {
namespace {

using testing::HasSubstr;

std::string errors_of(std::string_view text, const json::Fields::Reader& reader = [](json::Fields&) {}) {
    Diagnostics diagnostics;
    if (const auto root = json::parse(text, "f.json", diagnostics)) {
        json::Fields::read_object(*root, "f.json", diagnostics, reader);
    }
    return test::printed(diagnostics);
}

TEST(Json, SyntaxErrorsHaveAPlace) {
    EXPECT_THAT(errors_of("{\n  \"a\": 1,\n}"), HasSubstr("f.json:3:1: error: this is not valid"));
    EXPECT_THAT(errors_of(""), HasSubstr("unexpected end of input"));
    EXPECT_THAT(errors_of("{\"a\": 1e999}"), HasSubstr("overflow"));
}

TEST(Json, SyntaxErrorsNameTheUsualSlips) {
    const std::map<std::string, std::string> causes{{"\r\n", "the file is empty"},
                                                    {std::string("\xFF\xFE{\0}\0", 6), "UTF-16"},
                                                    {"{\"a\": \"caf\xE9\"}", "code page"},
                                                    {R"({"a": "art\level.obj"})", "forward slashes"},
                                                    {R"({"a": "C:\users"})", "forward slashes"},
                                                    {"// note\n{}", "no comments"},
                                                    {"{\n<<<<<<< HEAD\n}", "merge conflict"},
                                                    {"{“a”: 1}", "straight double quotes"},
                                                    {R"({"a": -Infinity})", "finite"},
                                                    {"[1, 2,\n]", "remove the comma"}};
    for (const auto& [text, cause] : causes) EXPECT_THAT(errors_of(text), HasSubstr(cause));
}

TEST(Json, DuplicateKeysAndDeepNestingAreRefused) {
    EXPECT_THAT(errors_of("{\"a\":[1],\r\n \"a\":2}"),
                HasSubstr("f.json:2:2: error: the key \"a\" appears twice"));
    EXPECT_THAT(errors_of(std::string(100000, '[')), HasSubstr("limit of 128 levels"));
}

TEST(Json, AMisspeltKeyGetsASuggestionAndItsElement) {
    const auto reader = [](json::Fields& fields) {
        std::string id;
        float radius = 0;
        fields.read_id(id);
        fields.read("radius", radius);
    };
    EXPECT_EQ(errors_of(R"({"id": "n\n1", "raduis": 2})", reader),
              "f.json:1:26: error: in \"n\\x0a1\": unknown key \"raduis\"; did you mean \"radius\"? "
              "[json.unknown-key]\n");
}

TEST(Json, NumbersAreNeverBentToFit) {
    const auto reader = [](json::Fields& fields) {
        std::uint32_t count = 0;
        float size = 0;
        fields.read("count", count);
        fields.read("size", size);
    };
    EXPECT_THAT(errors_of(R"({"count": -1})", reader), HasSubstr("must be at least 0, not -1"));
    EXPECT_THAT(errors_of(R"({"count": 1.9})", reader), HasSubstr("takes a whole number"));
    EXPECT_THAT(errors_of(R"({"count": "1"})", reader), HasSubstr("takes a number, not text"));
    EXPECT_THAT(errors_of(R"({"size": 1e60})", reader), HasSubstr("must be at most"));
}

TEST(Json, TheWriterGivesEachElementALineAndParsesBack) {
    const json::Value node = json::Object{{"id", "a\"b"}, {"at", Vec3{0.1F, -0.0F, 5000}}};
    const json::Value root =
        json::Object{{"version", 1}, {"nodes", json::Array{node, node}}, {"none", json::Array{}}};
    const std::string text = json::write(root);
    EXPECT_EQ(text,
              "{\n  \"version\": 1,\n  \"nodes\": [\n    {\"id\": \"a\\\"b\", \"at\": [0.1, 0, 5000]},\n"
              "    {\"id\": \"a\\\"b\", \"at\": [0.1, 0, 5000]}\n  ],\n  \"none\": []\n}\n");
    Diagnostics diagnostics;
    EXPECT_TRUE(json::parse(text, "f.json", diagnostics) == root);
}

TEST(ProjectFile, RoundTripsToTheSameBytes) {
    const std::string text =
        "{\n  \"version\": 1,\n  \"name\": \"Keep\",\n  \"sources\": [\n    \"a\",\n    \"b\"\n  ]\n}\n";
    Diagnostics diagnostics;
    EXPECT_EQ(source::write_project(source::read_project(text, "p", diagnostics).value()), text);
}

TEST(ProjectFile, ANewerVersionIsRefusedBeforeItsKeysAreJudged) {
    Diagnostics diagnostics;
    EXPECT_FALSE(source::read_project(R"({"future": true, "version": 2})", "p", diagnostics));
    EXPECT_THAT(test::codes(diagnostics), testing::ElementsAre("source.newer-version"));
}

}  // namespace
}  // namespace ovenbird
