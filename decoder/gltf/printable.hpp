// Numbers and names as text for people.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cubewarp {

// "1,234,567".
std::string with_commas(std::uint64_t number);

// With this many significant digits, and no exponent.
std::string significant(double number, int digits = 3);

std::string lower_case(std::string text);

// Escapes what a terminal would act on, all but line ends, so that names from a file stay text.
// The escapes are JSON's, so JSON means the same afterwards.
std::string printable(std::string_view text);

}  // namespace cubewarp
