// The parts of URI syntax that glTF uses.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cubewarp {

// In lower case, such as "data" or "https"; empty for a relative reference.
std::string uri_scheme(std::string_view uri);

// A % that starts no escape stays as it is.
std::string percent_decode(std::string_view text);
std::string percent_encode(std::string_view path);

// The paths that a relative reference may mean, the proper one first. Exporters on Windows leave backslashes in, and
// many do not escape a name at all.
std::array<std::string, 2> paths_of_uri(std::string_view uri);

// Nothing if the URI is malformed.
std::optional<std::vector<std::uint8_t>> read_data_uri(std::string_view uri);
std::string make_data_uri(std::span<const std::uint8_t> bytes);

}  // namespace cubewarp
