// A distance, or a share of the size of something.
#pragma once

#include <string_view>

namespace cubewarp {

struct Tolerance {
    double value = 1;
    bool percent = true;  // Of a diagonal. Otherwise `value` is in scene units.

    double distance(double diagonal) const { return percent ? value * diagonal / 100 : value; }
};

// Accepts "0.002", "0.002m", "0.2cm", "2 mm" and "1%". Throws std::invalid_argument, naming the option, for anything
// else.
Tolerance parse_tolerance(std::string_view text, std::string_view option = "a tolerance");

}  // namespace cubewarp
