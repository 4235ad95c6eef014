// Where the runtime's objects get their memory.
#pragma once

#include <cstddef>

namespace ovenbird {

/// Objects allocate when they are created, never in a per-frame call.
struct Allocator {
    /// Returns null when there is no memory.
    void* (*allocate)(void* user, std::size_t size, std::size_t alignment) = nullptr;
    /// Gets the size and alignment that the block was allocated with.
    void (*release)(void* user, void* block, std::size_t size, std::size_t alignment) = nullptr;
    void* user = nullptr;
};

/// Uses the global operator new.
Allocator default_allocator();

}  // namespace ovenbird
