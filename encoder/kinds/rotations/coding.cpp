#include "encoder/kinds/rotations/coding.hpp"

#include <cmath>
#include <sstream>

namespace cubewarp {

Error unreachable(std::string_view option, double asked, double best, std::size_t accessor, const std::string& place) {
    const double last_digit = std::pow(10, std::floor(std::log10(best)) - 1);
    std::ostringstream cause;
    cause << option << " " << asked << " cannot be met (" << place << "); the best reachable value is "
          << std::ceil(best / last_digit) * last_digit;
    return {accessor == none ? "" : pointer_to("accessors", accessor), cause.str()};
}

}  // namespace cubewarp
