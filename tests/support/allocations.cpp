#include "tests/support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations = 0;

}  // namespace

std::size_t cubewarp::test::allocation_count() {
    return allocations;
}

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define CUBEWARP_HOOKS_ALLOCATOR
#endif
#endif

// Replacing operator new would blind the sanitizer to mismatched deletes, so there it does the counting.
#ifdef CUBEWARP_HOOKS_ALLOCATOR
extern "C" void __sanitizer_malloc_hook(const volatile void* /*memory*/, std::size_t /*size*/) {
    ++allocations;
}
#else
void* operator new(std::size_t size) {
    ++allocations;
    if (void* memory = std::malloc(size > 0 ? size : 1)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
#endif
