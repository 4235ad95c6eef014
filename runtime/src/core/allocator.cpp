#include <ovenbird/allocator.h>

#include <new>

namespace ovenbird {

Allocator default_allocator() {
    return {
        .allocate =
            [](void*, std::size_t size, std::size_t alignment) {
                return ::operator new(size, std::align_val_t{alignment}, std::nothrow);
            },
        .release = [](void*, void* block, std::size_t,
                      std::size_t alignment) { ::operator delete(block, std::align_val_t{alignment}); },
    };
}

}  // namespace ovenbird
