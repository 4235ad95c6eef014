// A priority queue of branches in memory of a fixed size.
#pragma once

#include <bit>

#include "runtime/src/nav/wavefront.h"

namespace ovenbird::nav {

class BranchQueue {
public:
    [[nodiscard]] bool allocate(const Allocator& allocator, std::uint32_t capacity) {
        return branches_.allocate(allocator, capacity) &&
               heap_.allocate(allocator, std::size_t{capacity} + 1);
    }

    void clear() {
        size_ = used_ = 0;
        overflowed_ = false;
    }

    bool empty() const { return size_ == 0; }
    /// Whether a branch was lost for lack of room.
    bool overflowed() const { return overflowed_; }
    float least() const { return std::bit_cast<float>(static_cast<std::uint32_t>(heap_[1] >> 32)); }

    /// Gives the branch to fill in. The priority is not negative.
    Branch& push(float priority) {
        if (size_ == branches_.size()) {
            overflowed_ = true;
            return lost_;
        }
        std::size_t hole = ++size_;
        const auto slot = static_cast<std::uint32_t>(size_ > used_ ? used_++ : heap_[hole]);
        const std::uint64_t key = std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32 | slot;
        for (; hole > 1 && heap_[hole / 2] > key; hole /= 2) heap_[hole] = heap_[hole / 2];
        heap_[hole] = key;
        return branches_[slot];
    }

    /// Good until the next push.
    const Branch& pop() {
        const std::uint64_t top = heap_[1];
        const std::uint64_t last = heap_[size_];
        // Sinking the hole to a leaf first has no branch to mispredict.
        std::size_t hole = 1;
        for (std::size_t child = 2; child < size_; child = hole * 2) {
            child += heap_[child + 1] < heap_[child] ? 1 : 0;
            heap_[hole] = heap_[child];
            hole = child;
        }
        for (; hole > 1 && heap_[hole / 2] >= last; hole /= 2) heap_[hole] = heap_[hole / 2];
        heap_[hole] = last;
        heap_[size_--] = top;
        return branches_[static_cast<std::uint32_t>(top)];
    }

private:
    Buffer<Branch> branches_;
    /// From index 1: a priority's bits above a slot of `branches_`. After the heap come the free slots.
    Buffer<std::uint64_t> heap_;
    std::size_t size_ = 0;
    std::size_t used_ = 0;
    bool overflowed_ = false;
    Branch lost_;
};

}  // namespace ovenbird::nav
