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
};

// A compressed view stays compressed, with no loss. Ranges left with another stride than the rest get a new view.
void shrink_view(Document& document, std::size_t view, std::vector<ViewRange> ranges);

// Appends the ranges' elements to `bytes`, equal runs only once, and returns the offset of each run. A run is padded
// to a multiple of `stride`, and with `as_vertices` so is each of its elements.
std::vector<std::size_t> gather_runs(const Document& document, std::span<const ViewRange> ranges, std::size_t stride,
                                     bool as_vertices, std::vector<std::uint8_t>& bytes);

}  // namespace cubewarp
