// What a Senses object holds.
#pragma once

#include <ovenbird/senses.h>

namespace ovenbird::senses {

struct SensesData {
    Allocator allocator;
    SensesSettings settings;
    nav::Mesh mesh;
    nav::Query query;
    nav::Overlay open;   ///< Every gate open, every link off and every cost 1.
    nav::Overlay gates;  ///< The same, but with the game's gates.
    std::uint32_t gate_count = 0;
    std::optional<std::uint32_t> revision;  ///< Of the game's overlay, when its gates were copied.
};

}  // namespace ovenbird::senses
