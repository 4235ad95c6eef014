#include "bakers/quest/verify/budget.h"

namespace ovenbird::verify {

void Budget::check() {
    constexpr std::uint64_t kWorkBetweenReports = 200'000;
    if (used_ > end_) throw Stop{};
    if (!progress_.report(stage_, static_cast<double>(used_) / static_cast<double>(limits_.work)))
        throw Stop{};
    next_check_ = used_ + std::min(kWorkBetweenReports, end_ - used_);
}

void Budget::overflow(PlaceIndex place) {
    overflowed_ = place;
    throw Stop{};
}

void Lease::add(std::uint64_t bytes) {
    // Tables index their items with 32 bits.
    constexpr std::uint64_t kMaxBytes = std::uint64_t{12} << 30;
    if (budget_.held_bytes_ + bytes > std::min(budget_.limits_.memory_bytes, kMaxBytes)) {
        throw Stop{.out_of_memory = true};
    }
    budget_.held_bytes_ += bytes;
    bytes_ += bytes;
}

}  // namespace ovenbird::verify
