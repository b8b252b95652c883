// Counts the calls of operator new on this thread.
#pragma once

#include <cstddef>

namespace cubewarp::test {

std::size_t allocation_count();

}  // namespace cubewarp::test
