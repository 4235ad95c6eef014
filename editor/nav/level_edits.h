// Changes to a level that reach past one element.
#pragma once

#include <span>

#include "editor/nav/level_store.h"

namespace ovenbird::editor {

/// Also removes what cannot stand without them, such as a node's joins. A proposal is rejected, and a node's
/// empty is left out from then on.
void remove_elements(source::Level& level, const LevelStore& store, std::span<const std::string> ids);

/// With nothing, the object goes back to what the rules say.
void mark_object(source::Mesh& mesh, const std::string& name, const std::optional<source::Marking>& marking);

/// A level of these elements and the joins between them, with mesh files as full paths. `file` is the
/// store's.
source::Level excerpt(const LevelStore& store, std::span<const std::string> ids,
                      const std::filesystem::path& file);

/// The elements of an excerpt, ready to add. Where an id is taken, all move aside, and that element gets an
/// id from `new_id`, which its references follow.
std::vector<Element> graft(source::Level excerpt, const LevelStore& store, const std::filesystem::path& file,
                           const std::function<std::string(const std::string&)>& new_id);

}  // namespace ovenbird::editor
