// What a build writes besides assets, and `diff`.
#include "tests/bakers/pipeline/project_fixture.h"

namespace ovenbird::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using Outputs = ProjectTest;

TEST_F(Outputs, TheManifestListsEachAssetWithItsInputs) {
    build(2, 0);
    const std::string sum = run_program("xxh128sum", {out / "maps/a.obnav"}).out.substr(0, 32);
    EXPECT_THAT(read_text(out / "ovenbird-manifest.json"),
                HasSubstr(fmt::format(
                    R"({{"asset": "maps/a.obnav", "kind": "nav", "bytes": {}, "xxh128": "{}", )"
                    R"("source": "maps/a.level.json", "inputs": ["maps/a.level.json", "maps/a.obj"]}})",
                    fs::file_size(out / "maps/a.obnav"), sum)));
    fs::remove(project / "maps/b.level.json");
    build(0, 1);
    EXPECT_THAT(read_text(out / "ovenbird-manifest.json"), Not(HasSubstr("b.obnav")));
}

TEST_F(Outputs, MakeAndNinjaFollowTheDepfileOfABuild) {
    const std::string command = fmt::format("'{}' build game -o out --depfile build.d", OVENBIRD_PROGRAM);
    folder.write("Makefile", "out/ovenbird-manifest.json:\n\t" + command + "\n-include build.d\n");
    folder.write("build.ninja", "rule bake\n  command = " + command +
                                    "\n  depfile = build.d\nbuild out/ovenbird-manifest.json: bake\n");
    folder.write("game/maps/a.level.json", level_of("odd $ name #1.obj"));
    for (const char* tool : {"make", "ninja"}) {
        const auto output = [&] { return run_program(tool, {"-C", folder.path()}).out; };
        fs::remove_all(out);
        folder.write("game/maps/odd $ name #1.obj", floor_with_boxes(20));
        EXPECT_THAT(output(), HasSubstr("it is new"));
        EXPECT_THAT(output(), Not(HasSubstr("reused")));
        const fs::path mesh = folder.write("game/maps/odd $ name #1.obj", floor_with_boxes(25));
        fs::last_write_time(mesh, fs::file_time_type::clock::now());
        EXPECT_THAT(output(), HasSubstr("#1.obj changed"));
        EXPECT_THAT(output(), Not(HasSubstr("reused")));
    }
}

TEST_F(Outputs, TheReportIsOnePageInWhichNamesStayText) {
    folder.write(
        "game/maps/<img src=x onerror=go()>.level.json",
        level_of("a.obj",
                 R"j(, "rules": [{"id": "</li><script>go()</script>", "object": "x", "use": "ignored"}],
                    "nodes": [{"id": "\"><script>go()</script>", "position": [2, 0, 2]}])j"));
    folder.write("game/maps/b.level.json", "{");
    EXPECT_EQ(run_build({"--report", folder / "report.html"}).status, 1);
    const std::string page = read_text(folder / "report.html");
    EXPECT_THAT(page,
                AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img src=x")), Not(HasSubstr("=\"http"))));
    EXPECT_THAT(page, AllOf(HasSubstr("&lt;/li&gt;&lt;script&gt;"), HasSubstr("src=\"data:image/svg+xml"),
                            HasSubstr("<th>polygons</th>"), HasSubstr("2 baked, 0 reused, 1 failed")));
    EXPECT_EQ(run_build({"--report", project / "maps/a.obj"}).status, 2);
}

TEST_F(Outputs, TheHeaderOfIdsCompilesAsCAndSpellsEachId) {
    folder.write("game/maps/a.level.json", level_of("a.obj", R"j(, "nodes": [
        {"id": "north-post", "position": [2, 0, 2]}, {"id": "a b", "position": [3, 0, 2]},
        {"id": "a_b", "position": [4, 0, 2]}, {"id": "caf\u00e9 \"??/\" \\ */", "position": [2, 0, 3]}])j"));
    const fs::path header = folder / "ids.h";
    build(2, 0, {"--ids", header});
    const fs::path code = folder.write("main.c", R"(#include <stdio.h>
#include "ids.h"
int main(void) { return !printf("%s|%s|%s", OBID_MAPS_A_OBNAV, OBID_MAPS_A_NODE_NORTH_POST, OBID_MAPS_A_NODE_CAF); }
)");
    const Outcome compiled = run_program("cc", {"-std=c99", "-Wall", "-Werror", code, "-o", folder / "main"});
    ASSERT_EQ(compiled.status, 0) << compiled.err;
    EXPECT_EQ(run_program(folder / "main", {}).out, "maps/a.obnav|north-post|café \"?\?/\" \\ */");
    EXPECT_THAT(read_text(header),
                AllOf(HasSubstr("\"a b\""), HasSubstr("\"a_b\""), Not(HasSubstr("NODE_A_B "))));

    const auto written = fs::last_write_time(header);
    add_level("b", 30);
    build(1, 1, {"--ids", header});
    EXPECT_TRUE(fs::last_write_time(header) == written);
    EXPECT_EQ(run_ovenbird({"export", out / "maps/a.obnav", "-o", header}).status, 0);
    EXPECT_THAT(read_text(header), HasSubstr("#define OBID_A_NODE_NORTH_POST \"north-post\""));
}

class Diff : public testing::Test {
protected:
    fs::path bake(const std::string& name, std::string_view text) const {
        const Outcome outcome =
            run_ovenbird({"bake", folder.write(name, text), "-o", folder / (name + ".asset")});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return folder / (name + ".asset");
    }

    static json::Value diff(const fs::path& before, const fs::path& after) {
        const Outcome outcome = run_ovenbird({"diff", before, after, "--json"});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.json();
    }

    TempFolder folder;
};

TEST_F(Diff, SaysWhereGroundWasLostAndWhichNodesWereCutOff) {
    folder.write("floor.obj", floor_with_boxes(20));
    const std::string nodes =
        R"(, "nodes": [{"id": "west", "position": [2, 0, 2]}, {"id": "east", "position": [18, 0, 2]})";
    const fs::path open =
        bake("open.level.json", level_of("floor.obj", nodes + R"(, {"id": "well", "position": [3, 0, 3]}])"));
    const fs::path walled =
        bake("walled.level.json", level_of("floor.obj", nodes + R"(], "areas": [{"id": "wall",
        "blocked": true, "bottom": -1, "top": 2, "outline": [[9, -1], [11, -1], [11, 21], [9, 21]]}])"));
    const json::Value report = diff(open, walled);
    // The wall and the agent's radius on both sides, across the floor less the radius at both ends.
    EXPECT_NEAR(number(report, "area_lost"), 3.2 * 18.8, 2);
    EXPECT_NEAR(number(report, "area_gained"), 0, 0.5);
    const json::Array& patches = *report.find("ground_lost")->get<json::Array>();
    ASSERT_EQ(patches.size(), 1);
    EXPECT_NEAR(*patches[0].find("at")->get<json::Array>()->at(0).get<double>(), 10, 0.3);
    EXPECT_EQ(member(report, "cut_off"), R"([["west", "east"]])");
    EXPECT_EQ(member(report, "lost"), R"([{"category": "node", "id": "well"}])");
    EXPECT_THAT(member(report, "changed"), HasSubstr(R"({"fact": "islands", "old": 1, "new": 2})"));

    const json::Value back = diff(walled, open);
    EXPECT_EQ(member(back, "joined"), member(report, "cut_off"));
    EXPECT_EQ(member(back, "gained"), member(report, "lost"));
    EXPECT_EQ(member(diff(open, open), "identical"), "true");
    EXPECT_EQ(member(diff(open, open), "changed"), "[]");
}

TEST_F(Diff, SpeaksOfAQuestsOwnElementsAndRefusesAnotherKind) {
    const auto campaign = [](int keys) {
        return fmt::format(
            R"({{"version": 1, "items": [{{"id": "key"}}], "steps": [{{"id": "find", "gives": {{"key": {}}}}}]}})",
            keys);
    };
    const fs::path one = bake("one.quest.json", campaign(1));
    EXPECT_THAT(run_ovenbird({"diff", one, bake("two.quest.json", campaign(2))}).out,
                AllOf(HasSubstr("event \"find.end\" fires"), HasSubstr("key +1"), HasSubstr("key +2")));
    const Outcome mixed = run_ovenbird({"diff", one, bake("floor.obj", floor_with_boxes(20))});
    EXPECT_EQ(mixed.status, 1);
    EXPECT_THAT(mixed.err, HasSubstr("diff.different-kinds"));
}

}  // namespace
}  // namespace ovenbird::test
