// Each page of a PNML file has its own origin, while a net has one drawing.
#pragma once

#include "formats/petri/net.h"

namespace ovenbird::pnml {

struct Page {
    std::vector<petri::PlaceIndex> places;
    std::vector<petri::TransitionIndex> transitions;
};

/// Moves each page that would cover the earlier ones to below them.
void spread_pages(std::span<const Page> pages, petri::Net& net);

}  // namespace ovenbird::pnml
