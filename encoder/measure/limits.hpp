// Holds measurements to limits.
#pragma once

#include <string>
#include <vector>

#include "encoder/measure/measure.hpp"

namespace cubewarp {

struct Verdict {
    std::vector<std::string> failures;  // One sentence for each broken limit.
    std::vector<std::string> warnings;
};

// What could not be compared fails the limits that would have covered it, and is a warning if there are none.
Verdict judge(const Scene& source, const Measurements& measurements, const Limits& limits);

}  // namespace cubewarp
