// Sets up the C library's heap for a document, which is a hundred thousand small allocations.
#pragma once

namespace cubewarp::cli {

// Call it first. It does nothing where the C library is not glibc on Linux.
void prepare_heap();

}  // namespace cubewarp::cli
