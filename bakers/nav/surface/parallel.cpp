#include "bakers/nav/surface/parallel.h"

#include <tbb/parallel_for.h>

namespace ovenbird::nav::surface {

void for_each_in_parallel(std::size_t count, const std::function<void(std::size_t)>& job) {
    const std::size_t threads = tbb::this_task_arena::max_concurrency();
    std::atomic<std::size_t> next = 0;
    // While it waits, the caller must not pick up outside work that needs a lock which it holds.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(std::size_t{0}, std::min(count, threads), [&](std::size_t) {
            for (std::size_t index = next++; index < count; index = next++) {
                job(index);
            }
        });
    });
}

}  // namespace ovenbird::nav::surface
