// The commands of every kind, run as a build pipeline runs them, on levels.
#include <fmt/core.h>

#include <algorithm>

#include "formats/baked/container.h"
#include "formats/source/level.h"
#include "tests/support/support.h"

namespace ovenbird {
namespace {

namespace fs = std::filesystem;
using test::Outcome;
using test::read_text;
using test::run_ovenbird;
using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kFloor = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";

template <class T>
T field(const json::Value& object, std::string_view key) {
    const json::Value* value = object.find(key);
    if (value != nullptr && value->get<T>() != nullptr) return *value->get<T>();
    ADD_FAILURE() << "no " << key << " in " << json::write_line(object);
    return {};
}

class CommandLine : public testing::Test {
protected:
    fs::path write_level(const fs::path& name, std::string_view members = "") const {
        const fs::path mesh = floor.lexically_relative((folder / name).parent_path());
        return folder.write(
            name, fmt::format("{{\"version\": 1, \"meshes\": [{{\"id\": \"m\", \"file\": \"{}\"}}]{}}}",
                              mesh.string(), members));
    }

    /// Bakes into `asset`, and gives the report.
    json::Value bake(const fs::path& input, std::vector<std::string> settings = {}) const {
        std::vector<std::string> arguments{"bake", input, "-o", asset, "--json"};
        for (std::string& setting : settings)
            arguments.insert(arguments.end(), {"--set", std::move(setting)});
        const Outcome outcome = run_ovenbird(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.json();
    }

    test::TempFolder folder;
    fs::path floor = folder.write("floor.obj", kFloor);
    fs::path asset = folder / "out/floor.obnav";
    fs::path keep = test::source_folder() / "samples/keep/keep.level.json";
};

TEST_F(CommandLine, BakeReportsWhatInfoDoesAndItsTime) {
    const json::Value baked = bake(floor);
    EXPECT_EQ(field<std::string>(baked, "kind"), "nav");
    EXPECT_EQ(field<double>(baked, "bytes"), fs::file_size(asset));
    EXPECT_NEAR(field<double>(baked, "area"), 353.4, 3.5);
    EXPECT_EQ(field<double>(baked, "islands"), 1);
    EXPECT_GT(field<double>(baked, "seconds"), 0);
    const json::Value info = run_ovenbird({"info", asset, "--json"}).json();
    for (const json::Member& member : *info.get<json::Object>())
        EXPECT_TRUE(*baked.find(member.key) == member.value) << member.key;

    const Outcome readable = run_ovenbird({"info", asset});
    EXPECT_THAT(readable.out, testing::ContainsRegex("islands +1\n"));
    EXPECT_EQ(readable.err, "");
}

TEST_F(CommandLine, SettingsChangeTheBake) {
    const auto area = [&](const fs::path& input, std::vector<std::string> settings) {
        return field<double>(bake(input, std::move(settings)), "area");
    };
    EXPECT_NEAR(area(floor, {"agent.radius=2"}), 16 * 16, 2.5) << "the drop margin follows the radius";
    EXPECT_NEAR(area(floor, {"agent.radius=2", "agent.drop_margin=1"}), 18 * 18, 3);
    EXPECT_NEAR(area(write_level("a.level.json"), {"scale=0.5"}), 8.8 * 8.8, 1);
    EXPECT_LT(area(floor, {"bounds=-5,-5,-5,10,5,30"}), 180);
    EXPECT_NEAR(area(folder.write("z.obj", "v 0 0 0\nv 20 0 0\nv 20 20 0\nv 0 20 0\nf 1 2 3 4\n"), {"up=z"}),
                353.4, 3.5);
}

TEST_F(CommandLine, WrongUsageExitsWith2) {
    const std::vector<std::vector<std::string>> mistakes{
        {},
        {"roast"},
        {"bake", floor},
        {"bake", floor, "-o", floor},
        {"bake", floor, "-o", asset, "--depfile", asset},
        {"bake", floor, "-o", asset, "--threads", "-1"},
        {"bake", floor, "-o", asset, "--set", "up"},
        {"bake", floor, "-o", asset, "--set", "agent.raduis=1"},
        {"check", floor, "--set", "agent.slope=-3"}};
    for (const auto& arguments : mistakes) {
        const Outcome outcome = run_ovenbird(arguments);
        EXPECT_EQ(outcome.status, 2) << testing::PrintToString(arguments);
        EXPECT_NE(outcome.err, "");
    }
    EXPECT_EQ(read_text(floor), kFloor);
    EXPECT_FALSE(fs::exists(asset));
    EXPECT_EQ(run_ovenbird({"bake", "--help"}).status, 0);
}

TEST_F(CommandLine, AFailedBakeExitsWith1AndLeavesTheOldAsset) {
    bake(floor);
    const std::string before = read_text(asset);
    const std::map<fs::path, std::string> failures{
        {folder / "gone.obj", "file.missing"},
        {folder.write("empty.glb", ""), "mesh.empty"},
        {folder.write("nan.obj", fmt::format("v nan 0 0\n{}", kFloor)), "mesh.not-finite"},
        {folder.write("wall.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n"), "nav.nothing-walkable"},
        {folder.write("notes.txt", "?"), "input.unknown-kind"},
        {write_level("key.level.json", R"(, "nodse": [])"), "json.unknown-key"},
        {write_level("probe.level.json",
                     R"(, "assertions": [{"id": "a", "from": [1, 0, 1], "to": [9, 0, 1], "max_length": 7}])"),
         "assertion.failed"}};
    for (const auto& [input, code] : failures) {
        const Outcome outcome = run_ovenbird({"bake", input, "-o", asset, "--json"});
        EXPECT_EQ(outcome.status, 1) << input;
        EXPECT_THAT(outcome.err, HasSubstr(input.string()));
        EXPECT_EQ(field<std::string>(field<json::Array>(outcome.json(), "diagnostics").at(0), "code"), code);
    }
    {
        const test::FullDisk full(300);
        EXPECT_EQ(run_ovenbird({"bake", keep, "-o", asset}).status, 1);
    }
    EXPECT_EQ(read_text(asset), before);
    EXPECT_EQ(std::distance(fs::directory_iterator(asset.parent_path()), {}), 1);
}

TEST_F(CommandLine, AGridPastTheLimitIsRefused) {
    const Outcome outcome =
        run_ovenbird({"bake", floor, "-o", asset, "--set", "scale=40000", "--set", "cell.size=0.01"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("floor.obj"), HasSubstr("limit")));
}

TEST_F(CommandLine, CheckPointsAtTheElementAndWritesNothing) {
    const fs::path level =
        write_level("a.level.json", ",\n\"nodes\": [\n{\"id\": \"lost\", \"position\": [40, 0, 0]}]");
    const Outcome outcome = run_ovenbird({"check", level, floor, "--json"});
    EXPECT_EQ(outcome.status, 0) << "a warning is no failure";
    EXPECT_THAT(outcome.err, testing::StartsWith(level.string() + ":3:1: warning: the node \"lost\""));
    EXPECT_EQ(field<double>(outcome.json(), "checked"), 2);
    const json::Value finding = field<json::Array>(outcome.json(), "diagnostics").at(0);
    EXPECT_EQ(field<std::string>(finding, "element"), "lost");
    EXPECT_TRUE(*finding.find("position") == json::Value(Vec3{40, 0, 0}));
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
    EXPECT_EQ(run_ovenbird({"check", floor, folder / "gone.level.json"}).status, 1);
}

TEST_F(CommandLine, TheDepfileListsEveryFileThatWasRead) {
    floor = folder.write("art work/floor #1.obj", fmt::format("mtllib floor.mtl\n{}", kFloor));
    folder.write("art work/floor.mtl", "newmtl Stone\n");
    const fs::path level = write_level("a.level.json");
    ASSERT_EQ(run_ovenbird({"bake", level, "-o", asset, "--depfile", folder / "a.d"}).status, 0);
    EXPECT_EQ(read_text(folder / "a.d"),
              fmt::format("{0}/out/floor.obnav: \\\n  {0}/a.level.json \\\n  {0}/art\\ work/floor\\ \\#1.obj "
                          "\\\n  {0}/art\\ work/floor.mtl\n",
                          folder.path().string()));
}

TEST_F(CommandLine, TheBytesDoNotDependOnTheThreads) {
    ASSERT_EQ(run_ovenbird({"bake", keep, "-o", folder / "1.obnav", "--threads", "1"}).status, 0);
    ASSERT_EQ(run_ovenbird({"bake", keep, "-o", folder / "8.obnav", "--threads", "8", "--seed", "5"}).status,
              0);
    EXPECT_TRUE(read_text(folder / "1.obnav") == read_text(folder / "8.obnav"));
}

TEST_F(CommandLine, ProfilesAreChosenByName) {
    const fs::path level = write_level(
        "a.level.json", R"(, "profiles": [{"id": "walker"}, {"id": "cart", "agent": {"radius": 2}}])");
    bake(level);
    EXPECT_NEAR(field<double>(run_ovenbird({"info", asset, "--profile", "cart", "--json"}).json(), "area"),
                256, 2.5);
    EXPECT_NEAR(field<double>(
                    run_ovenbird({"bake", level, "-o", asset, "--profile", "cart", "--json"}).json(), "area"),
                256, 2.5);
    EXPECT_NE(run_ovenbird({"info", asset, "--profile", "walker"}).status, 0);
    EXPECT_THAT(run_ovenbird({"check", level, "--profile", "kart"}).err, HasSubstr("did you mean \"cart\"?"));
}

TEST_F(CommandLine, BuildBakesWhatItCanAndKeepsTheFolders) {
    write_level("maps/a.level.json");
    folder.write("ovenbird.json",
                 R"({"version": 1, "sources": ["gone.level.json", "maps\\a.level.json", "floor.obj"]})");
    const Outcome outcome = run_ovenbird({"build", folder.path(), "--json"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(field<double>(outcome.json(), "baked"), 2);
    EXPECT_EQ(field<double>(outcome.json(), "reused"), 0);
    bake(floor);
    EXPECT_TRUE(read_text(folder / "baked/maps/a.obnav") == read_text(asset));
    EXPECT_TRUE(fs::exists(folder / "baked/floor.obnav"));
}

TEST_F(CommandLine, BuildRefusesTwoSourcesWithOneAssetName) {
    write_level("Floor.level.json");
    const fs::path project =
        folder.write("ovenbird.json", R"({"version": 1, "sources": ["Floor.level.json", "floor.obj"]})");
    for (const char* command : {"build", "check"}) {
        const Outcome outcome = run_ovenbird({command, project});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, HasSubstr("project.same-output"));
    }
}

TEST_F(CommandLine, ExportGoesByTheExtension) {
    bake(floor);
    for (const char* name : {"mesh.obj", "plan.SVG", "tiles.navmesh"}) {
        EXPECT_EQ(run_ovenbird({"export", asset, "-o", folder / name}).status, 0);
        EXPECT_GT(fs::file_size(folder / name), 50);
    }
    EXPECT_THAT(run_ovenbird({"export", asset, "-o", folder / "a.csv"}).err, HasSubstr(".navmesh"));
    EXPECT_NEAR(field<double>(bake(folder / "mesh.obj"), "area"), 17.6 * 17.6, 4)
        << "the export faces up, and is eroded again";
}

TEST_F(CommandLine, DamagedAndNewerAssetsAreRefused) {
    bake(floor);
    const std::string good = read_text(asset);
    std::string flipped = good;
    flipped[good.size() / 2] ^= 4;
    std::string newer = good;
    ++newer[offsetof(baked::Header, version)];
    const std::map<std::string, std::string> causes{{flipped, "corrupt"},
                                                    {newer, "newer"},
                                                    {good.substr(0, good.size() - 8), "cut short"},
                                                    {"", "error"},
                                                    {std::string(kFloor), "error"}};
    for (const auto& [bytes, cause] : causes) {
        const fs::path bad = folder.write("bad.obnav", bytes);
        const Outcome outcome = run_ovenbird({"info", bad});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, AllOf(HasSubstr("bad.obnav"), HasSubstr(cause)));
        EXPECT_EQ(run_ovenbird({"export", bad, "-o", folder / "a.svg"}).status, 1);
    }
    EXPECT_FALSE(fs::exists(folder / "a.svg"));
}

TEST_F(CommandLine, TheSampleLevelIsCleanAndSavedAsTheEditorWould) {
    const Outcome outcome = run_ovenbird({"check", keep});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    Diagnostics diagnostics;
    EXPECT_EQ(source::write_level(source::read_level(read_text(keep), keep, diagnostics).value()),
              read_text(keep));
}

TEST_F(CommandLine, EveryPublicLevelBakes) {
    OVENBIRD_NEEDS_CORPUS();
    const std::map<std::string, std::vector<std::string>> levels{
        {"nav_test.obj", {}},       {"dungeon.obj", {}},
        {"undulating.obj", {}},     {"pandora.obj", {"scale=0.125"}},
        {"zdm2.glb", {}},           {"town_model.gltf", {}},
        {"parking_garage.dae", {}}, {"collapsed_industrial.dae", {}},
        {"stairs_wide.fbx", {}},    {"floor_is_lava.ply", {"scale=10", "up=z"}}};
    for (const auto& [name, settings] : levels)
        EXPECT_GT(field<double>(bake(test::corpus_folder() / "levels" / name, settings), "area"), 1) << name;
}

}  // namespace
}  // namespace ovenbird
