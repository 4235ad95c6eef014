// The cache among many processes, and after every kind of accident.
#include <ovenbird/random.h>

#include <future>

#include "bakers/pipeline/project_build.h"
#include "bakers/pipeline/store.h"
#include "tests/bakers/pipeline/project_fixture.h"

namespace ovenbird::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;

using Cache = ProjectTest;

std::vector<fs::path> files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

TEST_F(Cache, ServesAnotherCheckoutAndFollowsItsOwnFiles) {
    folder.write("art/c.obj", floor_with_boxes(18));
    folder.write("game/maps/c.level.json",
                 level_of("../../art/c.obj", R"(, "rules": [{"id": "r", "object": "x", "use": "ignored"}])"));
    build(3, 0, {"--cache", cache});
    fs::create_directories(folder / "far/away");
    for (const char* name : {"game", "art"})
        fs::copy(folder / name, folder / "far/away" / name, fs::copy_options::recursive);
    project = folder / "far/away/game";
    out = folder / "other";
    EXPECT_THAT(member(build(0, 3, {"--cache", cache}), "diagnostics"),
                HasSubstr("far/away/game/maps/c.level.json"));
    folder.write("far/away/art/c.obj", floor_with_boxes(19));
    build(1, 2, {"--cache", cache});
    EXPECT_TRUE(shipped(out) == fresh_build());
}

TEST_F(Cache, AFileNamedInFullStaysWhereItIsWhenTheProjectIsCopied) {
    folder.write("game/maps/a.level.json", level_of((project / "maps/a.obj").string()));
    build(2, 0, {"--cache", cache});
    fs::copy(project, folder / "copy", fs::copy_options::recursive);
    folder.write("game/maps/a.obj", floor_with_boxes(30));
    project = folder / "copy";
    out = folder / "other";
    build(1, 1, {"--cache", cache});
}

TEST_F(Cache, KeepsEarlierVersionsAndTakesAssetsThatWereBuiltWithoutIt) {
    build(2, 0);
    build(0, 2, {"--cache", cache});
    add_level("a", 30);
    build(1, 1, {"--cache", cache});
    add_level("a", 20);
    fs::remove_all(out);
    build(0, 2, {"--cache", cache});
}

TEST_F(Cache, ACorruptEntryIsRebaked) {
    const auto expected = fresh_build();
    const std::vector<std::function<void(std::string&, const std::string&)>> accidents{
        [](std::string& text, const std::string&) { text[text.size() / 2] ^= 1; },
        [](std::string& text, const std::string&) { text.resize(text.size() / 2); },
        [](std::string& text, const std::string&) { text.clear(); },
        [](std::string& text, const std::string& neighbour) { text = neighbour; }};
    build(2, 0, {"--cache", cache});
    for (const auto& accident : accidents) {
        const std::vector<fs::path> files = files_in(cache);
        std::string neighbour = read_text(files.back());
        for (const fs::path& file : files) {
            std::string text = read_text(file);
            accident(text, std::exchange(neighbour, text));
            folder.write(file, text);
        }
        fs::remove_all(out);
        EXPECT_EQ(number(build(2, 0, {"--cache", cache}), "tiles_reused"), 0);
        EXPECT_TRUE(shipped(out) == expected);
    }
    fs::remove_all(out);
    build(0, 2, {"--cache", cache});
}

TEST_F(Cache, DropsWhatWasUnusedLongestAndNothingThatIsNotItsOwn) {
    Store store(cache);
    const fs::path foreign = folder.write("cache/ab/notes.txt", std::string(5000, 'x'));
    const auto key = [](int index) { return digest_of(std::to_string(index)); };
    const auto now = fs::file_time_type::clock::now();
    for (int index = 0; index < 10; ++index) {
        store.put(key(index), Bytes(1000 - kDigestLength));
        fs::last_write_time(cache / key(index).insert(2, "/"), now - std::chrono::hours(10 - index));
    }
    const fs::path abandoned = folder.write("cache/ab/.ovenbird-1.tmp", "");
    const fs::path in_use = folder.write("cache/ab/.ovenbird-2.tmp", "");
    fs::last_write_time(abandoned, now - std::chrono::hours(2));
    store.touch(key(0));
    store.trim(3500);
    for (int index = 0; index < 10; ++index)
        EXPECT_EQ(store.get(key(index)).has_value(), index == 0 || index > 7) << index;
    EXPECT_TRUE(fs::exists(foreign) && fs::exists(in_use) && !fs::exists(abandoned));

    fs::remove(foreign);
    build(2, 0, {"--cache", cache, "--cache-size", "4K"});
    std::uintmax_t total = 0;
    for (const fs::path& file : files_in(cache)) total += fs::file_size(file);
    EXPECT_THAT(total, testing::AllOf(testing::Gt(0), testing::Le(4096)));
    EXPECT_EQ(run_build({"--cache-size", "lots"}).status, 2);
}

class Accidents : public ProjectTest {
protected:
    Accidents() {
        edit(0);
        before = fresh_build();
        edit(1);
        after = fresh_build();
    }

    void edit(int version) const {
        for (int index = 0; index < 12; ++index) add_level(std::to_string(index), 12 + 2 * index + version);
    }

    /// Leaves the old assets in place, the new sources, and no cache.
    void rewind() const {
        fs::remove_all(out);
        for (const auto& [name, bytes] : before) folder.write(out / name, bytes);
    }

    /// Gives how many are new.
    int expect_each_asset_old_or_new() const {
        int count = 0;
        for (const auto& [name, bytes] : shipped(out)) {
            if (name.extension() != ".obnav") continue;
            EXPECT_TRUE(bytes == before.at(name) || bytes == after.at(name)) << name;
            count += bytes != before.at(name) ? 1 : 0;
        }
        return count;
    }

    std::map<fs::path, std::string> before;
    std::map<fs::path, std::string> after;
};

TEST_F(Accidents, AKillAtAnyMomentLeavesNoBadAsset) {
    Random random(1);
    int cut_short = 0;
    // Kills come at a count of files, not at a time, so that they land inside the build on any machine.
    for (int round = 0; round < 40 && cut_short < 4; ++round) {
        rewind();
        const std::string script = R"("$0" build "$1" -o "$2" & p=$!
            until set -- "$1" "$2" "$3" "$2"/.ovenbird/*/*/*; [ $# -gt "$3" ] || ! kill -0 $p; do :; done
            kill -9 $p; wait)";
        run_program("bash",
                    {"-c", script, OVENBIRD_PROGRAM, project, out, std::to_string(4 + random.below(45))});
        cut_short += expect_each_asset_old_or_new() < 12 ? 1 : 0;
        EXPECT_EQ(run_build().status, 0);
        EXPECT_TRUE(shipped(out) == after);
    }
    EXPECT_EQ(cut_short, 4);
}

TEST_F(Accidents, AFullDiskLeavesNoBadAsset) {
    const std::size_t smallest = after.at("maps/0.obnav").size();
    for (const std::size_t room : {std::size_t{0}, std::size_t{200}, smallest - 1}) {
        rewind();
        Progress progress;
        Diagnostics diagnostics;
        {
            const FullDisk full(room);
            build_project({.project = project / "ovenbird.json", .folder = out}, progress, diagnostics);
        }
        EXPECT_THAT(codes(diagnostics), Contains("file.unwritable"));
        EXPECT_THAT(codes(diagnostics), Contains("cache.unwritable"));
        EXPECT_LT(expect_each_asset_old_or_new(), 12);
        for (const fs::path& file : files_in(out)) EXPECT_NE(file.extension(), ".tmp");
        build_project({.project = project / "ovenbird.json", .folder = out}, progress, diagnostics);
        EXPECT_TRUE(shipped(out) == after);
    }
}

TEST_F(Accidents, BuildsAtOnceAgreeEvenWhileTheyEvictEachOther) {
    for (const char* size : {"5G", "20K"}) {
        rewind();
        std::vector<std::future<Outcome>> builds;
        for (int index = 0; index < 3; ++index)
            builds.push_back(
                std::async(std::launch::async, [&] { return run_build({"--cache-size", size}); }));
        for (std::future<Outcome>& one : builds) EXPECT_EQ(one.get().err, "");
        EXPECT_TRUE(shipped(out) == after);
        build(0, 14);
    }
}

TEST_F(Cache, OneThatCannotBeWrittenOnlyWarns) {
    EXPECT_THAT(member(build(2, 0, {"--cache", folder.write("a-file", "")}), "diagnostics"),
                HasSubstr("cache.unwritable"));
}

}  // namespace
}  // namespace ovenbird::test
