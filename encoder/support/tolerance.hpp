// How far a vertex may stray: a distance, or a share of the mesh's size.
#pragma once

#include <string_view>

namespace cubewarp {

struct Tolerance {
    double value = 1;
    bool percent = true;  // Of the first frame's diagonal. Otherwise `value` is in scene units.

    double distance(double diagonal) const { return percent ? value * diagonal / 100 : value; }
};

// Accepts "0.002", "0.002m", "0.2cm", "2mm" and "1%". Throws std::invalid_argument for anything else, and for zero.
Tolerance parse_tolerance(std::string_view text);

}  // namespace cubewarp
