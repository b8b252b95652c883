// One Draco payload, decoded. geometry.cpp is the only place that knows libdraco, and the WebAssembly has
// another for Draco's npm package.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "decoder/gltf/accessor.hpp"

namespace cubewarp {

// Each function throws an Error with no pointer.
class DracoGeometry {
  public:
    // What the glTF says that it holds. A payload that claims more is refused before libdraco allocates for it.
    struct Stated {
        std::size_t vertices, triangles;
    };

    struct Format {
        Component component;
        std::size_t width, stride;
    };

    DracoGeometry(std::span<const std::uint8_t> payload, const Stated& stated);

    std::size_t vertex_count() const;

    // Those of a point cloud are empty.
    std::vector<std::uint32_t> indices() const;
    std::vector<std::uint8_t> attribute(std::uint32_t id, const Format& format) const;

  private:
    struct Decoded;
    std::shared_ptr<const Decoded> decoded_;
};

}  // namespace cubewarp
