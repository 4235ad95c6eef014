// Draws the navmesh of a baked asset, as the runtime reads it.
#pragma once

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
    struct Tile {
        /// The baker's tile, and its index. While they stay, the faces need not even be read.
        std::shared_ptr<const nav::TileMesh> source;
        std::size_t place = 0;
        std::size_t content = 0;  ///< A hash of the faces.
        std::shared_ptr<const Drawing> drawing;
    };

    std::string key_;
    std::vector<Tile> tiles_;
};

}  // namespace ovenbird::editor
