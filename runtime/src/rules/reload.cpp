#include "runtime/src/rules/memory.h"

namespace ovenbird::rules {

LoadReport Learner::reload(const Asset& asset) {
    Result<Learner> next = create(asset, allocator_);
    if (!next) return {next.status()};
    Buffer<std::byte> buffer;
    if (!buffer.allocate(allocator_, save_size())) return {Status::out_of_memory};
    const std::span bytes(buffer.begin(), buffer.size());
    if (!save(bytes)) return {Status::malformed};
    const LoadReport report = next->load(bytes);
    if (!report) return report;
    if (memory_->game_set_learning) next->set_learning(memory_->learning);
    if (memory_->game_set_target) next->set_target_win_rate(memory_->target);
    *this = std::move(*next);
    return report;
}

}  // namespace ovenbird::rules
