#include "tests/editor/nav/level_test.h"

#include <fmt/core.h>

#include <QStatusBar>

#include "editor/nav/kind.h"

namespace ovenbird::test {

std::string box_object(const std::string& name, Vec3 low, Vec3 high) {
    std::string text = "o " + name + "\n";
    for (const Vec3 corner : editor::corners_of({low, high}))
        text += fmt::format("v {} {} {}\n", corner.x, corner.y, corner.z);
    return text +
           "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n";
}

std::string yard_mesh() {
    return box_object("Floor", {-10, -1, -10}, {10, 0, 10}) +
           box_object("Platform", {4, 0, -10}, {10, 2, -4}) +
           box_object("WallWest", {-10, 0, -4.2F}, {-6, 1.2F, -4}) +
           box_object("WallEast", {-4, 0, -4.2F}, {4, 1.2F, -4});
}

::testing::AssertionResult is_near(Vec3 actual, Vec3 expected, float within) {
    return ::testing::AssertionResult(length(actual - expected) <= within)
           << fmt::format("it is at ({}, {}, {})", actual.x, actual.y, actual.z);
}

void LevelTest::open_yard(const std::string& lists) {
    folder.write("yard.obj", yard_mesh());
    folder.write(file.filename(), R"({"version": 1, "meshes": [{"id": "yard", "file": "yard.obj"}],
        "profiles": [{"id": "walker", "agent": {"radius": 0.4, "height": 1.8, "climb": 0.4}}])" +
                                      (lists.empty() ? "" : ", " + lists) + "}");
    static const editor::EditorKind kLevels = editor::level_editor();
    start({&kLevels, 1});
    open(file);
}

std::string LevelTest::area_at(Vec3 point) {
    settle();
    const nav::Asset& asset = view().document().bake()->opened.value();
    const nav::Mesh mesh = asset.mesh(static_cast<std::uint32_t>(view().document().shown_profile()));
    const nav::Location found = mesh.nearest(point, {0.01F, 0.3F});
    return found ? std::string(asset.area(mesh.polygon(found.polygon).area).name) : "";
}

std::string LevelTest::status() const {
    return window->statusBar()->currentMessage().toStdString();
}

}  // namespace ovenbird::test
