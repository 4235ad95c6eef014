// Automatic layout of a scene, or of a part of it.
#pragma once

#include "editor/graph/scene.h"

namespace ovenbird::editor::graph {

using Centres = std::unordered_map<Id, QPointF>;

/// New centres for the nodes named and the members of groups named, or with no names for all. Comments,
/// locked nodes and groups with members get none. The drawing keeps its top left corner.
Centres arrange(const Scene& scene, const Ids& only = {});

void move_to(Scene& scene, const Centres& centres);

}  // namespace ovenbird::editor::graph
