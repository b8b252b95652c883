// Cuts the unused bytes out of a view: whole stretches, and columns of interleaved vertices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp {

// A run that stays, and the JSON object that holds its bufferView and byteOffset.
struct ViewRange {
    Run run;
    Json* place;
    bool read_only = false;  // Whether engines only ever read it. They write into meshes, and under sparse overrides.
};

// A compressed view stays compressed, with no loss. Ranges left with another stride than the rest get a new view.
void shrink_view(Document& document, std::size_t view, std::vector<ViewRange> ranges);

// Appends the ranges' elements to `bytes`, and returns the offset of each run. Equal runs are stored once if they are
// read-only, or were the same bytes already. A run is padded to a multiple of `stride`, and with `as_vertices` so is
// each of its elements.
std::vector<std::size_t> gather_runs(const Document& document, std::span<const ViewRange> ranges, std::size_t stride,
                                     bool as_vertices, std::vector<std::uint8_t>& bytes);

}  // namespace cubewarp
