// What the left button does in a level's 3D view.
#pragma once

#include "editor/nav/level_view.h"

namespace ovenbird::editor {

class LevelTool : public ViewportTool {
public:
    explicit LevelTool(LevelView& view)
        : view_(view), viewport_(view.viewport()), document_(view.document()) {}

    /// For the box in the tool bar.
    virtual QStringList options() const { return {}; }
    /// Its contents or its selection.
    virtual void document_changed() {}
    virtual void preview_changed() {}

    int chosen_option = 0;

protected:
    LevelView& view_;
    Viewport& viewport_;
    LevelDocument& document_;
};

std::unique_ptr<LevelTool> make_select_tool(LevelView& view);
std::unique_ptr<LevelTool> make_node_tool(LevelView& view);
std::unique_ptr<LevelTool> make_join_tool(LevelView& view);
std::unique_ptr<LevelTool> make_patrol_tool(LevelView& view);
std::unique_ptr<LevelTool> make_area_tool(LevelView& view);
std::unique_ptr<LevelTool> make_gate_tool(LevelView& view);
std::unique_ptr<LevelTool> make_link_tool(LevelView& view);
std::unique_ptr<LevelTool> make_seed_tool(LevelView& view);

void paint_selection_box(QPainter& painter, const QRectF& box);

/// Whether a point of the world shows within a few pixels of a point of the screen.
bool is_under(const Camera& camera, Vec3 point, QPointF pointer);

}  // namespace ovenbird::editor
