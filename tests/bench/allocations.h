// Counts a benchmark's allocations, by replacing operator new.
#pragma once

#include <cstddef>

namespace ovenbird::bench {

/// How many the calling thread has made, those of the runtime's default allocator included.
std::size_t allocations();

}  // namespace ovenbird::bench
