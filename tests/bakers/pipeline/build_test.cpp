// What a build redoes, and which sources it takes.
#include "bakers/common/child_process.h"
#include "formats/common/wildcard.h"
#include "formats/source/level.h"
#include "tests/bakers/pipeline/project_fixture.h"

namespace ovenbird::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Not;

using Build = ProjectTest;

constexpr std::string_view kUnusedRule =
    R"(, "rules": [{"id": "ghost", "object": "none", "use": "ignored"}])";

TEST_F(Build, JudgesByContentAndNotByTime) {
    build(2, 0);
    const fs::path mesh = project / "maps/a.obj";
    const auto asset_time = fs::last_write_time(out / "maps/a.obnav");
    folder.write(mesh, read_text(mesh));
    EXPECT_EQ(member(build(0, 2), "updated"), "[]");
    EXPECT_TRUE(fs::last_write_time(out / "maps/a.obnav") == asset_time);

    const auto mesh_time = fs::last_write_time(mesh);
    folder.write(mesh, floor_with_boxes(21, {{5, 5}}));
    fs::last_write_time(mesh, mesh_time);
    EXPECT_THAT(member(build(1, 1), "updated"), HasSubstr("maps/a.obj changed"));
    EXPECT_TRUE(shipped(out) == fresh_build());
}

TEST_F(Build, FollowsWhatAMeshPullsInEvenWhileItIsMissing) {
    folder.write("game/maps/a.obj", "mtllib a.mtl\n" + floor_with_boxes(20));
    build(2, 0);
    folder.write("game/maps/a.mtl", "newmtl stone\n");
    EXPECT_THAT(member(build(1, 1), "updated"), HasSubstr("maps/a.mtl appeared"));
    folder.write("game/maps/a.mtl", "newmtl mud\n");
    EXPECT_THAT(member(build(1, 1), "updated"), HasSubstr("maps/a.mtl changed"));
    fs::remove(project / "maps/a.mtl");
    EXPECT_THAT(member(build(0, 2), "updated"), HasSubstr("maps/a.mtl is gone"));
}

TEST_F(Build, RedoesAllWhenTheSettingsOrTheBakerChange) {
    build(2, 0);
    EXPECT_THAT(member(build(2, 0, {"--set", "agent.radius=1"}), "updated"),
                HasSubstr("the settings changed"));
    build(0, 2);
    const fs::path other = folder.write("ovenbird", read_text(OVENBIRD_PROGRAM) + "another version");
    fs::permissions(other, fs::perms::owner_all);
    const json::Value report = run_program(other, {"build", project, "-o", out, "--json"}).json();
    EXPECT_EQ(number(report, "baked"), 2);
    EXPECT_THAT(member(report, "updated"), HasSubstr("the baker changed"));
}

TEST_F(Build, PutsBackAnAssetThatWasRemovedOrAltered) {
    build(2, 0);
    fs::remove(out / "maps/a.obnav");
    folder.write("out/maps/b.obnav", std::string(fs::file_size(out / "maps/b.obnav"), 'x'));
    EXPECT_THAT(member(build(0, 2), "updated"), AllOf(HasSubstr("was missing"), HasSubstr("was altered")));
    EXPECT_TRUE(shipped(out) == fresh_build());
}

TEST_F(Build, RedoesOnlyTheTilesThatAnEditTouches) {
    std::vector<std::array<int, 2>> boxes;
    for (int index = 0; index < 25; ++index) boxes.push_back({10 + index % 5 * 38, 10 + index / 5 * 38});
    folder.write("game/maps/a.obj", floor_with_boxes(180, boxes));
    const double all = number(build(1, 0, {"--only", "a"}), "tiles_baked");
    EXPECT_GE(all, 25);
    ++boxes[12][0];
    folder.write("game/maps/a.obj", floor_with_boxes(180, boxes));
    const json::Value report = build(1, 0, {"--only", "a"});
    EXPECT_EQ(number(report, "tiles_baked"), 1);
    EXPECT_EQ(number(report, "tiles_reused"), all - 1);
    ASSERT_EQ(run_ovenbird({"bake", project / "maps/a.level.json", "-o", folder / "plain"}).status, 0);
    EXPECT_TRUE(read_text(out / "maps/a.obnav") == read_text(folder / "plain"));
}

TEST_F(Build, PatternsTakeSourcesAndLeaveOutTheRest) {
    add_level("deep/er/c", 20);
    add_level("old/d", 20);
    add_level(".hidden/e", 20);
    fs::create_directory_symlink(project / "maps", project / "maps/deep/loop");
    folder.write("game/ovenbird.json", R"({"version": 1, "exclude": ["maps/old/**"],
        "sources": ["maps\\**\\*.JSON", "maps/b.level.json", "*.json", "sounds/*.sound.json"]})");
    EXPECT_THAT(member(build(3, 0), "diagnostics"), HasSubstr("no file fits \\\"sounds/*.sound.json"));
    EXPECT_THAT(shipped(out), ElementsAre(Key("maps/a.obnav"), Key("maps/b.obnav"),
                                          Key("maps/deep/er/c.obnav"), Key("ovenbird-manifest.json")));
}

TEST(Wildcard, TwoStarsStandForAnyNumberOfFolders) {
    EXPECT_TRUE(path_matches("a/**/c*", "a/c1"));
    EXPECT_TRUE(path_matches("a/**/c*", "A/b/b/C1"));
    EXPECT_TRUE(path_matches("**/b/**", "b"));
    EXPECT_FALSE(path_matches("a/*", "a/b/c"));
    EXPECT_FALSE(path_matches("a/**/c", "a/c/d"));
}

TEST_F(Build, OnlyTakesANameAFolderAPatternOrAKind) {
    add_level("deep/c", 20);
    build(1, 0, {"--only", "maps/a.level.json"});
    build(1, 0, {"--only", "deep"});
    build(0, 1, {"--only", project / "maps/a.level.json"});
    build(1, 1, {"--only", "b.*", "--only", "c.obnav"});
    build(0, 3, {"--only", "nav"});
    const Outcome typo = run_build({"--only", "maps/a.levl.json"});
    EXPECT_EQ(typo.status, 1);
    EXPECT_THAT(typo.err, HasSubstr("did you mean \"maps/a.level.json\"?"));
}

TEST_F(Build, AFailedSourceKeepsItsOldAssetAndStopsOthersOnlyWhenAsked) {
    build(2, 0);
    const std::string old_asset = read_text(out / "maps/a.obnav");
    folder.write("game/maps/a.level.json", "{");
    add_level("b", 30);
    const json::Value stopped = run_build({"--fail-fast", "--threads", "1"}).json();
    EXPECT_EQ(number(stopped, "skipped"), 1);
    const Outcome went_on = run_build({"--keep-going"});
    EXPECT_EQ(went_on.status, 1);
    EXPECT_EQ(number(went_on.json(), "baked"), 1);
    EXPECT_EQ(number(went_on.json(), "failed"), 1);
    EXPECT_TRUE(read_text(out / "maps/a.obnav") == old_asset);
}

TEST_F(Build, ShardsUnderGnuParallelGiveTheBytesOfOneBuild) {
    for (int index = 0; index < 5; ++index) add_level(fmt::format("more/{}", index), 15 + index);
    const Outcome outcome =
        run_program("parallel", {"-j3", "--quote", OVENBIRD_PROGRAM, "build", project, "-o", out, "--cache",
                                 cache, "--json", "--shard", "{}/3", ":::", "1", "2", "3"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr("\"baked\": 3"), HasSubstr("\"baked\": 2"), Not(HasSubstr("\"reused\": 1"))));
    EXPECT_TRUE(shipped(out) == fresh_build());
    for (const char* wrong : {"0/3", "4/3", "1", "1/0", "1/2x", "-1/2"})
        EXPECT_EQ(run_build({std::string("--shard=") + wrong}).status, 2) << wrong;
}

TEST_F(Build, LevelsShareAgentProfiles) {
    const auto share = [&](double radius) {
        folder.write(
            "game/agents.json",
            fmt::format(R"({{"version": 1, "profiles": [{{"id": "ogre", "agent": {{"radius": {0}}}}}]}})",
                        radius));
    };
    const auto area = [&] {
        return number(run_ovenbird({"info", out / "maps/a.obnav", "--json"}).json(), "area");
    };
    const std::string level =
        level_of("a.obj", R"(, "profiles": [{"id": "ogre", "from": "../agents.json"}])");
    folder.write("game/maps/a.obj", floor_with_boxes(20));
    folder.write("game/maps/a.level.json", level);
    share(1);
    build(2, 0);
    EXPECT_NEAR(area(), 18 * 18, 3);
    share(2);
    EXPECT_THAT(member(build(1, 1), "updated"), HasSubstr("agents.json changed"));
    EXPECT_NEAR(area(), 16 * 16, 3);
    build(2, 0, {"--set", "agent.radius=3"});
    EXPECT_NEAR(area(), 14 * 14, 3);

    Diagnostics diagnostics;
    EXPECT_THAT(source::write_level(source::read_level(level, "", diagnostics).value()),
                HasSubstr(R"({"id": "ogre", "from": "../agents.json"})"));
    folder.write("game/maps/a.level.json",
                 level_of("a.obj", R"(, "profiles": [{"id": "ogr", "from": "../agents.json"}])"));
    EXPECT_THAT(run_build().err, HasSubstr("has no profile \"ogr\"; did you mean \"ogre\"?"));
}

TEST_F(Build, WerrorFailsOnACachedWarningUnlessThatElementIsWaived) {
    const auto waive = [&](std::string_view element) {
        const std::string text = level_of(
            "a.obj",
            fmt::format(R"({}, "waive": [{{"code": "rule.unused", "element": "{}", "why": "art to come"}}])",
                        kUnusedRule, element));
        folder.write("game/maps/a.level.json", text);
        return text;
    };
    waive("another");
    build(2, 0);
    EXPECT_THAT(member(build(0, 2), "diagnostics"), HasSubstr("rule.unused"));
    const Outcome up_to_date = run_build({"--werror"});
    EXPECT_EQ(up_to_date.status, 1);
    EXPECT_THAT(up_to_date.err, HasSubstr(R"({"code": "rule.unused", "element": "ghost"})"));
    fs::remove(out / "maps/a.obnav");
    EXPECT_EQ(run_build({"--werror"}).status, 1);
    EXPECT_FALSE(fs::exists(out / "maps/a.obnav"));
    EXPECT_EQ(run_ovenbird({"check", project, "--werror"}).status, 1);
    EXPECT_EQ(run_ovenbird({"bake", project / "maps/a.level.json", "-o", folder / "a", "--werror"}).status,
              1);

    const std::string text = waive("ghost");
    EXPECT_THAT(member(build(1, 1, {"--werror"}), "diagnostics"), HasSubstr("(waived: art to come)"));
    Diagnostics diagnostics;
    EXPECT_THAT(source::write_level(source::read_level(text, "", diagnostics).value()),
                HasSubstr("art to come"));
}

TEST_F(Build, CheckNamesBrokenReferencesAndWrongLetterCase) {
    folder.write(
        "game/ovenbird.json",
        R"({"version": 1, "sources": ["Maps/a.level.json", "maps/b.level.json", "maps/c.level.json", "d.sound.json"]})");
    folder.write("game/maps/b.level.json", level_of("B.OBJ"));
    folder.write("game/maps/c.obj", "mtllib Stone.mtl\n" + floor_with_boxes(20));
    folder.write("game/maps/stone.mtl", "newmtl stone\n");
    folder.write("game/maps/c.level.json", level_of("c.obj"));
    folder.write("game/d.sound.json", R"({"version": 1, "level": "gone.level.json"})");
    const auto before = shipped(folder.path());
    const Outcome outcome = run_ovenbird({"check", project});
    EXPECT_EQ(outcome.status, 1);
    for (const char* real : {"maps/a.level.json", "maps/b.obj", "maps/stone.mtl"})
        EXPECT_THAT(outcome.err, HasSubstr("is spelt \"" + (project / real).string()));
    EXPECT_THAT(outcome.err, HasSubstr("in the level \"gone.level.json\""));
    EXPECT_TRUE(shipped(folder.path()) == before);
}

TEST_F(Build, WatchRebuildsOnSaveAndSaysWhy) {
    const Progress progress;
    std::string text;
    const std::vector<std::string> command{OVENBIRD_PROGRAM, "build",  project, "-o", out,
                                           "--json",         "--watch"};
    const std::unique_ptr<ChildProcess> watcher = ChildProcess::start(command, folder.path(), progress, text);
    ASSERT_TRUE(watcher) << text;
    // A save of two files may be seen as two.
    const auto says = [&](std::string_view words) {
        while (watcher->read_line(text, std::chrono::seconds(60)) == ChildProcess::Outcome::done) {
            if (text.find(words) != std::string::npos) return true;
        }
        return false;
    };
    ASSERT_TRUE(says("it is new"));
    folder.write("game/maps/a.obj", floor_with_boxes(30));
    ASSERT_TRUE(says("maps/a.obj changed"));
    folder.write("game/ovenbird.json", "{");
    ASSERT_TRUE(says("\"error\""));
    folder.write("game/ovenbird.json", R"({"version": 1, "sources": ["maps/*.level.json"]})");
    ASSERT_TRUE(says("\"reused\": 2"));
    add_level("c", 20);
    ASSERT_TRUE(says("maps/c.obnav"));
    EXPECT_TRUE(shipped(out) == fresh_build());
}

}  // namespace
}  // namespace ovenbird::test
