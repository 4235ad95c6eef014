// The parts of a compiled campaign, as the editor names them.
#pragma once

#include <QString>

#include "bakers/quest/review.h"

namespace ovenbird::editor::quests {

QString title_of(const quest::Campaign::Element& element);
/// "Ring the bell: done".
QString place_in_words(const quest::Campaign& campaign, petri::PlaceIndex place);
/// "Begin: Ring the bell".
QString event_in_words(const quest::Campaign& campaign, std::uint32_t event);
/// "8,376,420", or "1.2 × 10⁵²".
QString count_in_words(const verify::Count& count);

}  // namespace ovenbird::editor::quests
