// A list that grows, for the calls that may allocate.
#pragma once

#include <algorithm>

#include "runtime/src/core/buffer.h"

namespace ovenbird::nav {

template <class T>
class List {
public:
    /// Makes room for `more` items. False when there is no memory.
    [[nodiscard]] [[gnu::noinline]] bool reserve(const Allocator& allocator, std::size_t more) {
        if (size_ + more <= buffer_.size()) return true;
        Buffer<T> larger;
        if (!larger.allocate(allocator, (size_ + more) * 3 / 2)) return false;
        std::ranges::copy(*this, larger.begin());
        buffer_ = std::move(larger);
        return true;
    }

    /// Replaces the contents with copies of `value`. False when there is no memory.
    [[nodiscard]] bool assign(const Allocator& allocator, std::size_t count, const T& value = {}) {
        size_ = 0;
        if (!reserve(allocator, count)) return false;
        size_ = count;
        std::ranges::fill(*this, value);
        return true;
    }

    /// There must be room. Gives the item's index.
    std::uint32_t add(const T& item) {
        buffer_[size_] = item;
        return static_cast<std::uint32_t>(size_++);
    }

    void truncate(std::size_t size) { size_ = size; }

    std::size_t size() const { return size_; }
    T* begin() { return buffer_.begin(); }
    T* end() { return buffer_.begin() + size_; }
    const T* begin() const { return buffer_.begin(); }
    const T* end() const { return buffer_.begin() + size_; }
    T& operator[](std::size_t index) { return buffer_[index]; }
    const T& operator[](std::size_t index) const { return buffer_[index]; }

private:
    Buffer<T> buffer_;
    std::size_t size_ = 0;
};

}  // namespace ovenbird::nav
