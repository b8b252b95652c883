// Faults that exporters write and players overlook. Each is mended as the file is read, the way three.js takes it, and
// gets a warning. So later code sees only sound data, and the strict checks still run on the result.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "decoder/gltf/accessor.hpp"

namespace cubewarp {

// Whether a NORMAL and a TANGENT have the types and counts of tangent frames.
inline bool make_frames(const Accessor& normals, const Accessor& tangents) {
    return normals.width == 3 && tangents.width == 4 && normals.count == tangents.count;
}

// One warning for all the places that have the same fault, and none if there are none.
void warn_of(std::span<const std::string> pointers, std::string_view fault, std::vector<std::string>& warnings);

// Parses the JSON of `file`. Its lengths may be a few bytes off, and its text need not be UTF-8.
Json parse_model(const Bytes& file, const Container& container, std::vector<std::string>& warnings);

// check_structure(), after dropping optional members that stand for nothing, and children that are listed twice.
void tolerate_structure(Json& root, std::vector<std::string>& warnings);

// Empty accessors, sparse indices in any order, and tangents that cannot be used or are never used. The views must be
// loaded. `max_new_bytes` limits the copies that this makes of sparse data.
void tolerate_accessors(Document& document, std::uint64_t max_new_bytes);

}  // namespace cubewarp
