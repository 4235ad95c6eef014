// The surface baker's one use of threads. It keeps TBB's headers out of the other files.
#pragma once

#include <cstddef>
#include <functional>

namespace ovenbird::nav::surface {

/// For jobs that are few, large and uneven: each goes to the next idle thread.
void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace ovenbird::nav::surface
