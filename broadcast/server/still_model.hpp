// A model without its animation, which every stream of one file shares as its header.
#pragma once

#include <cstddef>

#include "decoder/codec/vertices/vertices.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp::broadcast {

// A view of mode VERTICES, whose blocks of tiles travel with the frames that show them.
struct TileSet {
    Bytes payload;
    vertices::Header header;
    std::vector<vertices::TileBlock> blocks;
    // The index and byte offset of each accessor that reads it. In the still model they have no view.
    std::vector<std::array<std::size_t, 2>> accessors;
};

struct StillModel {
    Bytes glb;
    std::size_t accessor_count = 0;
    std::vector<TileSet> tiles;
};

StillModel make_still_model(Document document);

}  // namespace cubewarp::broadcast
