// Changes to a behaviour file that reach past one element.
#pragma once

#include "editor/behaviour/elements.h"

namespace ovenbird::editor::behaviours {

/// Whether a new node of the type has a place at `near`: as its child, or else as its next sibling.
bool fits_near(const source::Behaviour& canvas, const Id& near, NodeType type);
/// With no such place it is the root of an empty canvas, or lies loose. A decider comes with its first parts.
Id add_node(File& file, const Id& canvas, const Id& near, NodeType type);
bool can_wrap(NodeType inner, NodeType outer);
/// A new node takes the place of this one, which becomes its child.
Id wrap_node(File& file, const Id& node, NodeType type);

/// What an edge dragged between two nodes would be.
std::optional<Link::Kind> link_between(const File& file, const Id& from, const Id& to);
/// A child leaves its earlier parent. Gives the new link's id, or nothing.
Id join(File& file, const Id& from, const Id& to);
/// Moves a node to a place among its siblings, which is its priority.
void reorder(File& file, const Id& node, std::size_t place);
void make_root(File& file, const Id& node);

/// A node takes with it all below it, and the links to them.
void remove_elements(File& file, const Ids& ids);
/// The new id, which is given without the prefix, must be free. Every reference follows. Gives the element's
/// id.
Id rename_element(File& file, const Id& id, const std::string& name);
/// Of a parameter of an action or a field of a relation, and of every value that is given for it.
void rename_parameter(File& file, const Id& owner, const std::string& from, const std::string& to);

/// Declares the scenario runner's action or key of this id, unless the file has one.
void declare_built_in(File& file, const Id& id);

/// These elements, and the keys, actions and relations that they use. Nodes go on a canvas with no root.
File excerpt(const File& file, const Ids& ids);
/// Adds an excerpt or an import, with new ids where they are taken. Its rootless canvases go near a node of
/// `canvas`. Gives the ids to select.
Ids merge(File& file, File part, const Id& canvas, const Id& near);

}  // namespace ovenbird::editor::behaviours
