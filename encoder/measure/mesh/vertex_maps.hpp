// Which vertex of a result stands for which of its source, where they have been welded or reordered.
//
// It is a witness and no more. Measuring checks every value and every face through it, so a wrong one can make a good
// result fail, but never a bad one pass.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

namespace cubewarp {

struct PrimitiveId {
    std::size_t mesh, primitive;

    friend auto operator<=>(const PrimitiveId&, const PrimitiveId&) = default;  // NOLINT(modernize-use-nullptr)
};

struct VertexPair {
    std::uint32_t source, result;
};

// Sorted by the source's vertices. It may leave out those that no face uses.
using VertexMap = std::vector<VertexPair>;

// A primitive has the same place in both files. Those that share their accessors share a map.
using VertexMaps = std::map<PrimitiveId, std::shared_ptr<const VertexMap>>;

}  // namespace cubewarp
