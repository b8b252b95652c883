// What takes a result's vertex values to its source's terms. A tool that quantises leaves integers in the accessors,
// and puts their scale into a node, the bind matrices or a texture transform.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// From the space of the node's mesh to the world's, at rest. A skin goes by its first joint.
Affine mesh_placement(const Scene& scene, std::size_t node);

// The KHR_texture_transform of each texture that reads this attribute, by the texture's place in the material.
std::map<std::string, Affine> texture_transforms(const Json& root, std::size_t mesh, std::size_t primitive,
                                                 std::string_view attribute);

// From `result` to `source`, where both lead to one space. It is exactly the identity if they are equal.
Affine conversion_between(const Affine& source, const Affine& result);

bool is_identity(const Affine& transform);

// Whether it only moves and scales evenly, and so turns no direction.
bool keeps_directions(const Affine& transform);

enum class Quantity : std::uint8_t { point, offset, normal };

// Only the first three components change.
std::vector<float> converted(const Accessor& values, const Affine& transform, Quantity quantity);

}  // namespace cubewarp
