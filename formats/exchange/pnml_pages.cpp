#include "formats/exchange/pnml_pages.h"

#include <algorithm>
#include <limits>

namespace ovenbird::pnml {
namespace {

constexpr double kGap = 120;
constexpr double kFar = std::numeric_limits<double>::max();

struct Box {
    petri::Point low{kFar, kFar};
    petri::Point high{-kFar, -kFar};

    void add(petri::Point point) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
    bool meets(const Box& other) const {
        return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
               other.low.y <= high.y;
    }
};

}  // namespace

void spread_pages(std::span<const Page> pages, petri::Net& net) {
    Box drawn;
    for (const Page& page : pages) {
        std::vector<petri::Point*> points;
        Box box;
        const auto add = [&](std::optional<petri::Point>& position) {
            if (!position) return;
            points.push_back(&*position);
            box.add(*position);
        };
        for (const petri::PlaceIndex p : page.places) add(net.places[p].position);
        for (const petri::TransitionIndex t : page.transitions) add(net.transitions[t].position);
        const double shift = box.meets(drawn) ? drawn.high.y + kGap - box.low.y : 0;
        for (petri::Point* point : points) {
            point->y += shift;
            drawn.add(*point);
        }
    }
}

}  // namespace ovenbird::pnml
