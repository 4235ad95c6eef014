// A small project on disk, built by the real program.
#pragma once

#include <fmt/core.h>

#include <map>

#include "tests/support/support.h"

namespace ovenbird::test {

/// A square floor with a box at each place, as an OBJ.
inline std::string floor_with_boxes(int side, const std::vector<std::array<int, 2>>& places = {}) {
    std::string text = fmt::format("v 0 0 0\nv 0 0 {0}\nv {0} 0 {0}\nv {0} 0 0\nf -4 -3 -2 -1\n", side);
    for (const auto [x, z] : places) {
        for (const int y : {0, 3})
            text += fmt::format("v {0} {4} {2}\nv {0} {4} {3}\nv {1} {4} {3}\nv {1} {4} {2}\n", x, x + 2, z,
                                z + 2, y);
        text += "f -4 -3 -2 -1\nf -5 -6 -7 -8\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    }
    return text;
}

inline std::string level_of(std::string_view mesh, std::string_view members = "") {
    return fmt::format(R"({{"version": 1, "meshes": [{{"id": "m", "file": "{}"}}]{}}})", mesh, members);
}

inline double number(const json::Value& report, std::string_view key) {
    const json::Value* value = report.find(key);
    if (value != nullptr && value->get<double>() != nullptr) return *value->get<double>();
    ADD_FAILURE() << "no " << key << " in " << json::write_line(report);
    return -1;
}

/// The member as a line of JSON.
inline std::string member(const json::Value& report, std::string_view key) {
    return report.find(key) == nullptr ? "absent" : json::write_line(*report.find(key));
}

/// What a studio would ship: all but the hidden files.
inline std::map<std::filesystem::path, std::string> shipped(const std::filesystem::path& folder) {
    std::map<std::filesystem::path, std::string> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
        const std::filesystem::path name = entry.path().lexically_relative(folder);
        if (entry.is_regular_file() && name.string().find(".ovenbird") == std::string::npos)
            files[name] = read_text(entry.path());
    }
    return files;
}

class ProjectTest : public testing::Test {
protected:
    ProjectTest() {
        folder.write("game/ovenbird.json", R"({"version": 1, "sources": ["maps/**/*.level.json"]})");
        add_level("a", 20);
        add_level("b", 24);
    }

    void add_level(const std::string& name, int side) const {
        folder.write("game/maps/" + name + ".obj", floor_with_boxes(side, {{5, 5}}));
        folder.write("game/maps/" + name + ".level.json",
                     level_of(std::filesystem::path(name).filename().string() + ".obj"));
    }

    Outcome run_build(std::vector<std::string> flags = {}) const {
        flags.insert(flags.begin(), {"build", project, "-o", out, "--json"});
        return run_ovenbird(flags);
    }

    /// Expects success, and so many baked and reused.
    json::Value build(int baked, int reused, std::vector<std::string> flags = {}) const {
        const Outcome outcome = run_build(std::move(flags));
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        json::Value report = outcome.json();
        EXPECT_EQ(number(report, "baked"), baked) << outcome.out;
        EXPECT_EQ(number(report, "reused"), reused) << outcome.out;
        return report;
    }

    /// What a build gives that has nothing to start from.
    std::map<std::filesystem::path, std::string> fresh_build() const {
        const TempFolder clean;
        EXPECT_EQ(run_ovenbird({"build", project, "-o", clean.path()}).status, 0);
        return shipped(clean.path());
    }

    TempFolder folder;
    std::filesystem::path project = folder / "game";
    std::filesystem::path out = folder / "out";
    std::filesystem::path cache = folder / "cache";
};

}  // namespace ovenbird::test
