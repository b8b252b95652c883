// Turns KHR_draco_mesh_compression primitives into ordinary ones, so that later code need not know of it.
//
// It is a library apart from the decoder, which thus never needs libdraco. A build without that has absent.cpp in place
// of the rest of this folder.
#pragma once

#include <cstdint>
#include <map>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

struct ExpandedDraco {
    // Views that nothing needs any more, each with one that took over. They are still in the document.
    std::map<std::size_t, std::size_t> replaced_views;
    std::uint64_t payload_bytes = 0, decoded_bytes = 0;
};

// Accessors keep their indices. Throws if a payload is damaged, or if all together would decode to more than the limit.
// A build without libdraco changes nothing, and adds a warning that names the fix.
ExpandedDraco expand_draco(Document& document, std::uint64_t max_decoded_bytes);

}  // namespace cubewarp
