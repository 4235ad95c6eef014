// What a table and a shot look like from above, for the SVG export and the editor.
#pragma once

#include "bakers/shots/contents.h"

namespace ovenbird::shots {

using Polyline = std::vector<Point>;

/// Paint the cloth, the cushions, the wood and the holes in that order.
struct TableShape {
    double cushion_depth;  ///< From the nose to the wood.
    double margin;         ///< From the nose to the outer edge of the wood.
    std::vector<Polyline> cushions;
    struct Hole {
        Point centre;
        double radius;
    };
    std::vector<Hole> holes;  ///< By pocket.
};

TableShape shape_of(const Table& table);

/// Each ball's way through a shot, with curves in short steps. Empty for a shot with a fault.
std::vector<Polyline> trace(const Table& table, const Layout& layout, const Cue& cue);

enum class MapFigure : std::uint8_t { pot_rate, error };

struct MapTile {
    Point low;
    Point high;
    std::uint32_t
        colour;  ///< 0xRRGGBB: red where it is worse than over the whole table, and blue where better.
    std::string label;
};

/// The heat map's cells that had requests.
std::vector<MapTile> map_tiles(const Contents& contents, MapFigure figure);

/// A few answered requests, both heat maps and the training curves.
std::string draw_svg(const Contents& contents, const Asset& asset);

}  // namespace ovenbird::shots
