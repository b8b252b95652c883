// The steps from key to key, on which added jumps are measured.
//
// An error that stays the same from one key to the next is hard to see. One that changes is a jump, of up to twice the
// bound, and is plainest where the source holds still.
#pragma once

#include "encoder/measure/plan.hpp"

namespace cubewarp {

// Calls `visit(from, to)` for the step that arrives at each key of the range. If the ends of the track are `equal`, it
// is a loop, and a step arrives at its first key too.
template <class Equal, class Visit>
void for_each_step(std::size_t key_count, Range keys, Equal equal, Visit visit) {
    for (std::size_t key = keys.first; key < keys.end; ++key) {
        if (key > 0) {
            visit(key - 1, key);
        } else if (key_count > 2 && equal(key_count - 1, 0)) {
            visit(key_count - 1, 0);
        }
    }
}

}  // namespace cubewarp
