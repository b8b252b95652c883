// What the parts of a document that this project does not understand might point at.
//
// An unknown extension can hold an index under any name, so each of its whole numbers counts as one unless its key
// clearly names something else. Extras count only under a key that says "accessor" or "bufferView".
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "decoder/gltf/json.hpp"

namespace cubewarp {

// Each map goes from an index that must keep its place and its bytes to what may hold it, in words for a message.
struct UnknownReferences {
    std::map<std::size_t, std::string> accessors, views, buffers;
    std::vector<std::string> relative_uris;
};

UnknownReferences find_unknown_references(const Json& root);

// The name of the first unknown extension on this object, or nothing.
std::string_view unknown_extension_on(const Json& object);

// The same for an item of one of the root's arrays, among the extensions that the file requires.
std::string_view required_unknown_extension_on(const Json& root, std::string_view collection, std::size_t index);

}  // namespace cubewarp
