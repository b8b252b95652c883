// Left alone, the heap grows by a system call for every few allocations and by a page fault for every 4 KiB. That is a
// tenth of the time for a many-clip file.
#include "cli/heap.hpp"

#include <cstddef>
#include <cstdlib>

#if defined(__GLIBC__) && defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

void cubewarp::cli::prepare_heap() {
    // Enough for most models. It costs nothing until it is used.
    constexpr int growth_bytes = 48 << 20;
    constexpr int huge_page_bytes = 2 << 20;
    mallopt(M_TOP_PAD, growth_bytes);
    mallopt(M_MMAP_THRESHOLD, huge_page_bytes);

    // A block that is too large for the heap so far, and too small to be mapped by itself, makes it grow now.
    char* const start = static_cast<char*>(sbrk(0));
    void* volatile block = std::malloc(huge_page_bytes / 2);
    std::free(block);
    char* const end = static_cast<char*>(sbrk(0));
    if (end > start) madvise(start, static_cast<std::size_t>(end - start), MADV_HUGEPAGE);
}
#else
void cubewarp::cli::prepare_heap() {}
#endif
