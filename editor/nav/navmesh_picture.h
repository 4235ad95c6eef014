// Draws the navmesh of a baked asset, as the runtime reads it.
#pragma once

#include <unordered_map>

#include "bakers/nav/level/level_baker.h"
#include "editor/viewport/drawing.h"

namespace ovenbird::editor {

enum class Colouring : std::uint8_t { area, island, quality, hidden };

struct NavmeshPicture {
    std::vector<Layer> tiles;
    std::shared_ptr<const Drawing> automatic_joins;
    std::vector<std::pair<std::string, Colour>> legend;
    double area = 0;  ///< Square metres, seen from above.
    std::size_t islands = 0;
};

/// Keeps each tile's drawing while the tile looks the same, so that it need not go to the graphics card
/// again.
class NavmeshPainter {
public:
    NavmeshPicture paint(const nav::LevelBake& bake, std::size_t profile, Colouring colouring);

private:
    std::unordered_map<std::size_t, std::shared_ptr<const Drawing>> by_content_;
};

}  // namespace ovenbird::editor
