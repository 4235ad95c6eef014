// One object in memory from the game's allocator.
#pragma once

#include <ovenbird/allocator.h>

#include <new>
#include <utility>

namespace ovenbird {

/// Null when there is no memory.
template <class T, class... Arguments>
T* create_object(const Allocator& allocator, Arguments&&... arguments) {
    void* block = allocator.allocate(allocator.user, sizeof(T), alignof(T));
    return block == nullptr ? nullptr : new (block) T{std::forward<Arguments>(arguments)...};
}

/// Does nothing with null. The allocator is a copy, since the object may hold the original.
template <class T>
void destroy_object(Allocator allocator, T* object) {
    if (object == nullptr) return;
    object->~T();
    allocator.release(allocator.user, object, sizeof(T), alignof(T));
}

}  // namespace ovenbird
