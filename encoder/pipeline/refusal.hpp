// Words the refusal of a bound that cannot be met, with a value that can.
#pragma once

#include <functional>
#include <string_view>

#include <cubewarp/error.hpp>

#include "encoder/kinds/kind.hpp"

namespace cubewarp {

struct AskedBound {
    std::string_view option;
    double value = 0;            // As the user gave it.
    double scale = 1;            // From that to the units of Unreachable::best.
    std::string_view unit = {};  // "%" or nothing.
};

// `accepts(value)` codes the file with that value. Coders are not monotonic near their limits, and their own estimates
// are cautious. So the value that is named has been tried in the digits that are printed, and one a fifth lower failed.
Error refusal(const AskedBound& asked, const Unreachable& cause, const std::function<bool(double)>& accepts);

}  // namespace cubewarp
