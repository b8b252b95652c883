// What write_files() needs from its callers when other processes, or an interrupt, get in its way.
#pragma once

#include "encoder/files/save.hpp"

namespace cubewarp {

// Another process took the name of a new file after the output was planned.
struct NameTaken : Error {
    using Error::Error;
};

// Runs `plan_and_write` again after a NameTaken. It then sees the other process's file, and plans around it.
template <class Work>
auto retrying_taken_names(Work plan_and_write) {
    // A second try is enough unless still more processes arrive with the same names.
    constexpr int most_tries = 4;
    for (int tries = 1;; ++tries) {
        try {
            return plan_and_write();
        } catch (const NameTaken&) {
            if (tries == most_tries) throw;
        }
    }
}

// For a process that is about to end. Waits for any set that is half in place, removes every temporary file, and stops
// all further writing for good. It is not for a signal handler, but for a thread that waits for signals.
void abandon_writes();

}  // namespace cubewarp
