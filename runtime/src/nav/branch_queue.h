// A priority queue of branches in memory of a fixed size.
#pragma once

#include <bit>

#include "runtime/src/nav/wavefront.h"

namespace ovenbird::nav {

class BranchQueue {
public:
    [[nodiscard]] bool allocate(const Allocator& allocator, std::uint32_t capacity) {
        return branches_.allocate(allocator, capacity) &&
               keys_.allocate(allocator, std::size_t{capacity} + 1);
    }

    std::size_t capacity() const { return keys_.size() == 0 ? 0 : branches_.size(); }

    void clear() {
        size_ = ordered_ = used_ = 0;
        overflowed_ = false;
    }

    /// Whether a branch was lost for lack of room.
    bool overflowed() const { return overflowed_; }

    /// Gives the branch to fill in. The priority is not negative.
    Branch& push(float priority) {
        if (size_ == branches_.size()) {
            overflowed_ = true;
            return lost_;
        }
        ++size_;
        const auto slot = static_cast<std::uint32_t>(size_ > used_ ? used_++ : keys_[size_]);
        keys_[size_] = std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32 | slot;
        return branches_[slot];
    }

    /// The branch of least priority if that is below `limit`, or null. Good until the next push.
    const Branch* pop(double limit) {
        if (size_ == 0) return nullptr;
        // The least is mostly one of the newest, which then never enters the heap.
        std::uint64_t least = keys_[size_];
        for (std::size_t at = ordered_ + 1; at < size_; ++at) {
            const std::uint64_t other = std::max(least, keys_[at]);
            least ^= other ^ keys_[at];
            keys_[at] = other;
        }
        --size_;
        ordered_ = std::min(ordered_, size_);
        if (ordered_ > 0 && keys_[1] < least) least = replace_top(least);
        while (ordered_ < size_) {
            ++ordered_;
            rise(ordered_, keys_[ordered_]);
        }
        keys_[size_ + 1] = least;
        const auto priority = std::bit_cast<float>(static_cast<std::uint32_t>(least >> 32));
        return priority < limit ? &branches_[static_cast<std::uint32_t>(least)] : nullptr;
    }

private:
    void rise(std::size_t hole, std::uint64_t key) {
        for (; hole > 1 && keys_[hole / 2] > key; hole /= 2) keys_[hole] = keys_[hole / 2];
        keys_[hole] = key;
    }

    std::uint64_t replace_top(std::uint64_t key) {
        const std::uint64_t top = keys_[1];
        // Sinking the hole to a leaf first has no comparison to mispredict.
        std::size_t hole = 1;
        for (std::size_t child = 2; child <= ordered_; child = hole * 2) {
            child += static_cast<std::size_t>((child < ordered_) & (keys_[child + 1] < keys_[child]));
            keys_[hole] = keys_[child];
            hole = child;
        }
        rise(hole, key);
        return top;
    }

    Buffer<Branch> branches_;
    /// From index 1, a priority's bits above a slot of `branches_`: a heap up to `ordered_`, the newest up to
    /// `size_`, and free slots up to `used_`.
    Buffer<std::uint64_t> keys_;
    std::size_t ordered_ = 0;
    std::size_t size_ = 0;
    std::size_t used_ = 0;
    bool overflowed_ = false;
    Branch lost_;
};

}  // namespace ovenbird::nav
