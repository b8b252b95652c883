// std::from_chars() for a double, which Emscripten's library lacks.
#pragma once

#include <charconv>
#include <cstdlib>
#include <string>

namespace cubewarp {

// Returns where the number ends. If none is there, that is `first`, and the value stays as it was.
inline const char* read_double(const char* first, const char* last, double& value) {
#ifdef __EMSCRIPTEN__
    // There the locale is always "C".
    const std::string text(first, last);
    char* end = nullptr;
    const double found = std::strtod(text.c_str(), &end);
    if (end != text.c_str()) value = found;
    return first + (end - text.c_str());
#else
    return std::from_chars(first, last, value).ptr;
#endif
}

}  // namespace cubewarp
