#include "encoder/support/tolerance.hpp"

#include <charconv>
#include <cmath>
#include <stdexcept>

namespace cubewarp {

Tolerance parse_tolerance(std::string_view text) {
    double value = 0;
    const char* last = text.data() + text.size();
    const std::string_view unit(std::from_chars(text.data(), last, value).ptr, last);
    if (value > 0 && std::isfinite(value)) {
        if (unit == "%") return {value, true};
        if (unit.empty() || unit == "m") return {value, false};
        if (unit == "cm") return {value / 100, false};
        if (unit == "mm") return {value / 1000, false};
    }
    throw std::invalid_argument("--vertex-error must be a distance or a percentage above 0, such as 0.002, 2mm or 1%");
}

}  // namespace cubewarp
