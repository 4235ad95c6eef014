// Lays out one behaviour for the graph canvas. Trees run to the right, with priority from the top down.
// A machine or a vehicle is a frame whose parts the designer may place, and what each state runs lies beside.
#pragma once

#include "editor/behaviour/elements.h"
#include "editor/graph/scene.h"

namespace ovenbird::editor::behaviours {

/// Of the frame round what a state runs.
inline constexpr const char* kBodyPrefix = "in:";

struct Sheet {
    graph::Scene scene;
    /// For what is only drawn, such as the frame round a state's child: the element that it stands for.
    std::unordered_map<Id, Id> stands_for;
    /// The nodes that the root does not lead to.
    Ids loose;
};

Sheet draw_behaviour(const File& file, const source::Behaviour& canvas);

/// Whether the designer places it, rather than the layout.
bool is_placed_by_hand(NodeType type);

}  // namespace ovenbird::editor::behaviours
