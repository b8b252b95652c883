// Writes a payload of mode MESH, and says where everything went.
#pragma once

#include "encoder/codec/meshes/source_part.hpp"

namespace cubewarp::meshes {

struct WrittenArray {
    std::size_t section;
    std::uint64_t offset;  // From the start of its section.
    Storage storage;
};

struct WrittenPart {
    std::uint32_t vertex_count = 0;
    // The indices if it has any, and then its arrays in their order, with two for a skin.
    std::vector<WrittenArray> arrays;
    std::vector<std::uint32_t> new_vertices;  // By source vertex: its index now, or nothing if it was dropped.
};

struct WrittenMeshes {
    std::vector<std::uint8_t> payload;
    Sections section_sizes{};
    std::vector<WrittenPart> parts;
};

// Throws std::length_error if they would decode to over 4 GiB.
WrittenMeshes write_meshes(std::vector<SourcePart> parts);

}  // namespace cubewarp::meshes
