// The plain engine: lists every reachable marking. It shares no reasoning with the symbolic one.
#pragma once

#include "bakers/quest/verify/marking_table.h"

namespace ovenbird::verify {

/// Whether to list a model on which the diagrams failed. That is hopeless when it has many independent parts.
inline bool worth_listing(const Model& model, const Budget& budget) {
    constexpr std::uint32_t kMaxPlaces = 128;
    return budget.engine() == Engine::automatic && model.place_count() <= kMaxPlaces;
}

/// Answers `questions` about the model, or stops and leaves `report` as it was.
void answer_by_listing(const Model& model, const Questions& questions, Budget& budget, Report& report);

}  // namespace ovenbird::verify
