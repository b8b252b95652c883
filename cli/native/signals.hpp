// What signals do to the program.
#pragma once

namespace cubewarp::cli {

// An interrupt then leaves no temporary file, and a write that fails is an error like any other. Call it before any
// thread starts.
void handle_signals();

}  // namespace cubewarp::cli
