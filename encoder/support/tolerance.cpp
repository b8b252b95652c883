#include "encoder/support/tolerance.hpp"

#include <stdexcept>
#include <string>

#include "decoder/gltf/printable.hpp"
#include "encoder/support/read_double.hpp"

namespace cubewarp {

Tolerance parse_tolerance(std::string_view text, std::string_view option) {
    std::string plain = lower_case(std::string(text));
    std::erase(plain, ' ');
    if (plain.starts_with('+')) plain.erase(0, 1);
    double value = -1;
    const char* last = plain.data() + plain.size();
    const std::string_view unit(read_double(plain.data(), last, value), last);
    if (value >= 0) {
        if (unit == "%") return {value, true};
        if (unit.empty() || unit == "m") return {value, false};
        if (unit == "cm") return {value / 100, false};
        if (unit == "mm") return {value / 1000, false};
    }
    throw std::invalid_argument(std::string(option) + " must be a distance or a percentage, such as 0.002, 2mm or 1%");
}

}  // namespace cubewarp
