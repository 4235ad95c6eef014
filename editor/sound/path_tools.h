// The tools that move and add keys in the 3D view.
#pragma once

#include "editor/sound/player.h"
#include "editor/viewport/viewport.h"

namespace ovenbird::editor {

/// All of it outlives the tools.
struct SoundStage {
    SoundDocument& document;
    Player& player;
    Viewport& viewport;

    /// Where the pointer means: level with `height`, or on the level's ground if the view snaps to it.
    std::optional<Vec3> place(const Pointer& pointer, float height) const {
        return viewport.place(pointer, height, viewport.snapping.to_surface);
    }
};

std::unique_ptr<ViewportTool> make_move_tool(const SoundStage& stage);
std::unique_ptr<ViewportTool> make_add_key_tool(const SoundStage& stage);

/// Adds a key on a source's path at that time, and selects it.
void add_key_on_path(SoundDocument& document, std::size_t source, double time);

}  // namespace ovenbird::editor
