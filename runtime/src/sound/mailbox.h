// Hands the newest value from one thread to another. Neither ever waits, and it is never full.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace ovenbird::sound {

/// A triple buffer: each thread owns one slot, and they swap theirs with the third.
template <class T>
class Mailbox {
public:
    void post(const T& value) {
        slots_[writing_] = value;
        writing_ = spare_.exchange(writing_ | kFresh, std::memory_order_acq_rel) & ~kFresh;
    }

    /// Null when nothing is new. The value lasts until a later call finds another.
    const T* take() {
        if ((spare_.load(std::memory_order_relaxed) & kFresh) == 0) return nullptr;
        reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~kFresh;
        return &slots_[reading_];
    }

private:
    static constexpr std::uint32_t kFresh = 4;
    static_assert(std::atomic<std::uint32_t>::is_always_lock_free);

    std::atomic<std::uint32_t> spare_ = 1;
    std::uint32_t writing_ = 0;
    std::uint32_t reading_ = 2;
    std::array<T, 3> slots_{};
};

}  // namespace ovenbird::sound
