// A fixed number of values in memory from the game's allocator.
#pragma once

#include <ovenbird/allocator.h>

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace ovenbird {

template <class T>
class Buffer {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    Buffer() = default;
    Buffer(Buffer&& other) noexcept : allocator_(other.allocator_), items_(std::exchange(other.items_, {})) {}
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(items_, other.items_);
        return *this;
    }
    ~Buffer() {
        if (!items_.empty())
            allocator_.release(allocator_.user, items_.data(), items_.size_bytes(), alignof(T));
    }

    /// Replaces the contents with copies of `value`. False when there is no memory.
    [[nodiscard]] bool allocate(const Allocator& allocator, std::size_t count, const T& value = {}) {
        *this = Buffer();
        if (count == 0) return true;
        if (count > SIZE_MAX / sizeof(T)) return false;
        auto* items = static_cast<T*>(allocator.allocate(allocator.user, count * sizeof(T), alignof(T)));
        if (items == nullptr) return false;
        std::uninitialized_fill_n(items, count, value);
        allocator_ = allocator;
        items_ = {items, count};
        return true;
    }

    std::size_t size() const { return items_.size(); }
    T* begin() { return items_.data(); }
    T* end() { return items_.data() + items_.size(); }
    const T* begin() const { return items_.data(); }
    const T* end() const { return items_.data() + items_.size(); }
    T& operator[](std::size_t index) { return items_[index]; }
    const T& operator[](std::size_t index) const { return items_[index]; }

private:
    Allocator allocator_;
    std::span<T> items_;
};

}  // namespace ovenbird
