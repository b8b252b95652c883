// The requirements on the views of a mesh's payload, and on the accessors that read them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "decoder/codec/meshes/contents.hpp"
#include "decoder/gltf/document.hpp"
#include "encoder/validate/validate.hpp"

namespace cubewarp {

class MeshLayout {
  public:
    // The payload must be sound.
    explicit MeshLayout(std::span<const std::uint8_t> payload);

    std::span<const meshes::PlacedArray> arrays() const { return arrays_; }

    // The view lies inside the decoded bytes. Returns whether its accessors can be checked.
    bool check_view(const Json& view, const std::string& pointer, std::vector<Finding>& findings) const;
    void check_accessor(const Json& accessor, const Json& view, const std::string& pointer,
                        std::vector<Finding>& findings) const;

  private:
    const meshes::PlacedArray& array_at(std::uint64_t offset) const;

    std::vector<meshes::PlacedArray> arrays_;  // In the order of their offsets.
};

// Of a coded view.
std::size_t decoded_offset_of(const Json& view);

}  // namespace cubewarp
