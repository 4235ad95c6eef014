// Saved games. A save is a header and then entries, all little-endian and unaligned:
//
//   header  "OBQS", version, number of places, number of migrations, check
//   entry   size of the id, the id, tokens (0 for a migration), check
//
// Each check is the hash of every byte before it, so damage shows at the entry where it lies.
#pragma once

#include "runtime/src/quest/machine.h"

namespace ovenbird::quest {

std::size_t save_size(const Tables& tables);
/// `out` has room for `save_size`.
void write_save(const Machine& machine, std::byte* out);
LoadReport read_save(Machine& machine, std::span<const std::byte> save);

}  // namespace ovenbird::quest
