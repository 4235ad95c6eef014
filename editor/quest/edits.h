// Changes to a quest file as plain functions, which keep its references whole.
#pragma once

#include <QRectF>
#include <unordered_set>

#include "editor/quest/links.h"

namespace ovenbird::editor::quests {

using IdSet = std::unordered_set<Id>;
using Centres = std::unordered_map<Id, QPointF>;

/// Adds an element with a random id, and returns that. Not for arcs.
Id add_element(QuestFile& file, Sort sort, const std::string& title, QPointF at);

bool can_join(const Catalogue& catalogue, const Id& from, const Id& to);
/// Makes the arc, the condition or the gift that an arrow between two such elements most often means, and
/// returns the arrow's id.
Id join(QuestFile& file, const Id& from, Sort from_sort, const Id& to, Sort to_sort);

bool can_hold(Sort group, Sort member);
void set_parent(QuestFile& file, const IdSet& members, const Id& group);

/// The elements, and those of the file that lie within them.
IdSet with_members(const Catalogue& catalogue, const Ids& ids);
/// With the conditions, amounts, arcs and translations that name them. Migration rules keep naming them,
/// since they speak of earlier releases.
void erase_elements(QuestFile& file, const IdSet& ids);
void change_ids(QuestFile& file, const std::unordered_map<Id, Id>& new_ids);

/// The elements as a file of their own, with the arcs between them and their translations.
QuestFile extract(const QuestFile& file, const IdSet& ids);
/// Adds the elements of `part` and returns their ids. Those that the campaign has already get new ones.
/// References that lead nowhere are dropped.
Ids merge(QuestFile& file, const Catalogue& catalogue, QuestFile part);

/// Without positions and comments, which no proof depends on.
QuestFile without_drawing(const QuestFile& file);
void set_centres(QuestFile& file, const Centres& centres);
void translate(QuestFile& file, QPointF offset, const std::function<bool(const Id&)>& moves);
/// Around the positions and the comments. Nothing when there are none.
std::optional<QRectF> bounds_of(const QuestFile& file);

}  // namespace ovenbird::editor::quests
