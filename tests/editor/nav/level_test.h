// A small yard in the level editor, and clicks by position in the world.
#pragma once

#include "editor/nav/level_view.h"
#include "tests/editor/support/editor_test.h"

namespace ovenbird::test {

/// An OBJ object: a closed box.
std::string box_object(const std::string& name, Vec3 low, Vec3 high);

/// A floor of 20 by 20 m round the origin, a platform 2 m high in its north-east, and a wall across its west
/// half with a doorway at x = -5.
std::string yard_mesh();

::testing::AssertionResult is_near(Vec3 actual, Vec3 expected, float within = 0.1F);

class LevelTest : public EditorTest {
protected:
    /// Opens a level of the yard. `lists` is more of its JSON, such as `"nodes": [...]`.
    void open_yard(const std::string& lists = {});

    editor::LevelView& view() const { return static_cast<editor::LevelView&>(tab().view()); }
    editor::Viewport& viewport() const { return view().viewport(); }
    const source::Level& level() const { return view().document().level(); }
    source::Node node(const std::string& id) const { return view().document().store().find_node(id).value(); }
    /// The name of the area that the runtime finds at a point, or empty where there is no navmesh.
    std::string area_at(Vec3 point);

    QPoint seen(Vec3 point) const { return viewport().camera().project(point).value().toPoint(); }
    void click_at(Vec3 point, Qt::KeyboardModifiers keys = {}) { click(viewport(), seen(point), keys); }
    void drag_from(Vec3 from, Vec3 to, Qt::KeyboardModifiers keys = {}) {
        drag(viewport(), seen(from), seen(to), Qt::LeftButton, keys);
    }
    std::string status() const;

    const std::filesystem::path file = folder / "yard.level.json";
};

}  // namespace ovenbird::test
