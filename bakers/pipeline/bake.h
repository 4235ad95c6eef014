// Bakes one input of any kind.
#pragma once

#include "bakers/common/kind.h"

namespace ovenbird {

/// With 0 threads it uses every core. The bytes are the same for any number.
std::optional<Baked> bake_input(const BakeRequest& request, unsigned threads = 0);

/// As bake_input, on the threads of the enclosing `for_each_source`.
std::optional<Baked> bake_on_shared_threads(const BakeRequest& request);

/// Runs `job(index, progress)` for many sources at once. `progress` follows the whole, under each one's name.
void for_each_source(std::span<const std::string> names, unsigned threads, Progress& progress,
                     const std::function<void(std::size_t, Progress&)>& job);

}  // namespace ovenbird
