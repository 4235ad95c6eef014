// A level built from boxes, baked as the editor does it.
#pragma once

#include <fmt/core.h>

#include "bakers/nav/level/level_baker.h"
#include "tests/support/support.h"

namespace ovenbird::nav {

inline source::Prism rectangle(float x0, float z0, float x1, float z1, float bottom = -1, float top = 2) {
    return {{{x0, z0}, {x1, z0}, {x1, z1}, {x0, z1}}, bottom, top};
}

/// Starts as a floor from 0, 0, 0 to 20, 0, 20, for the default agent.
class Yard : public testing::Test {
protected:
    Yard() { add_box("Floor", {0, -1, 0}, {20, 0, 20}); }

    /// `turn` is in radians, about the upright through the floor's middle.
    void add_box(std::string_view name, Vec3 low, Vec3 high, std::string_view material = "Stone",
                 float turn = 0) {
        obj += fmt::format("o {}\nusemtl {}\n", name, material);
        for (const float y : {low.y, high.y}) {
            for (const auto& [x, z] :
                 {std::pair{low.x, low.z}, {low.x, high.z}, {high.x, high.z}, {high.x, low.z}}) {
                obj += fmt::format("v {} {} {}\n", 10 + (x - 10) * std::cos(turn) - (z - 10) * std::sin(turn),
                                   y, 10 + (x - 10) * std::sin(turn) + (z - 10) * std::cos(turn));
            }
        }
        obj += "f -5 -6 -7 -8\nf -4 -3 -2 -1\nf -8 -7 -3 -4\nf -7 -6 -2 -3\nf -6 -5 -1 -2\nf -5 -8 -4 -1\n";
    }

    /// Right across the floor at x = 10, too thin to walk on, with a door in the middle.
    void add_wall(float door, float turn = 0) {
        add_box("Wall", {9.9F, 0, -6}, {10.1F, 3, 10 - door / 2}, "Stone", turn);
        add_box("Wall2", {9.9F, 0, 10 + door / 2}, {10.1F, 3, 26}, "Stone", turn);
    }

    const LevelBake& bake() {
        if (obj != written_) baker.file_changed(folder.write("yard.obj", written_ = obj));
        Progress progress;
        last = baker.bake(level, folder / "yard.level.json", files, progress);
        return *last;
    }

    /// Each as "code element".
    std::vector<std::string> findings() {
        std::vector<std::string> found;
        for (const Diagnostic& diagnostic : bake().diagnostics.all())
            found.push_back(diagnostic.code + (diagnostic.element.empty() ? "" : " ") + diagnostic.element);
        return found;
    }

    std::string messages() const { return test::printed(last->diagnostics); }

    test::TempFolder folder;
    std::string obj;
    source::Level level{.meshes = {{.id = "yard", .file = "yard.obj"}}};
    FileProvider files;
    LevelBaker baker;
    std::shared_ptr<const LevelBake> last;

private:
    std::string written_;
};

}  // namespace ovenbird::nav
