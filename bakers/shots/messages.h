// The runtime's faults and events in words, with the numbers that a designer needs.
#pragma once

#include <ovenbird/shots.h>

#include "formats/common/diagnostic.h"

namespace ovenbird::shots {

std::optional<Diagnostic> find_fault(const Table& table, const Layout& layout, const Cue& cue = {});
std::optional<Diagnostic> find_finish_fault(const Table& table, Point finish);

std::string_view to_string(EventType type);
std::string_view to_string(AimStatus status);

}  // namespace ovenbird::shots
