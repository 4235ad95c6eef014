// A graph with a place for everything, between a campaign and its SVG.
#pragma once

#include <algorithm>

#include "bakers/quest/drawing.h"

namespace ovenbird::quest {

struct Picture {
    enum class Shape : std::uint8_t { step, good_goal, bad_goal, item, place, transition, frame };

    struct Node {
        Shape shape = Shape::step;
        std::string label;
        std::string detail;              ///< A card's second line, or a place's tokens.
        std::uint32_t frame = kNoIndex;  ///< The node of the frame that it is in.
        std::optional<source::CanvasPoint> centre;
        float width = 0;
        float height = 0;

        /// Whether its label stands below it.
        bool is_bare() const { return shape == Shape::place || shape == Shape::transition; }
        /// With its label.
        float outer_width() const {
            return is_bare() ? std::clamp(6.5F * static_cast<float>(label.size()), 40.0F, 200.0F) : width;
        }
    };

    struct Arrow {
        std::uint32_t from;
        std::uint32_t to;
        Campaign::Link::Kind kind;
        petri::Tokens weight = 1;
    };

    std::string title;
    /// In the net's view: the places, then the transitions, then the frames. Every centre is set.
    std::vector<Node> nodes;
    std::vector<Arrow> arrows;
    std::vector<source::CanvasComment> comments;
};

Picture picture_of(const Campaign& campaign, View view);

}  // namespace ovenbird::quest
