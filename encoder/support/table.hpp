// Tables for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "decoder/gltf/printable.hpp"

namespace cubewarp {

// Each character of `alignment` is 'l' or 'r', for its column.
std::string format_table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace cubewarp
