// Where the index of an accessor stands in a document.
//
// It is an address and not a pointer into the JSON, which adding a view or an accessor would leave dangling.
#pragma once

#include <compare>
#include <string_view>

#include "decoder/gltf/json.hpp"

namespace cubewarp {

struct Slot {
    enum class Role : std::uint8_t {
        sampler_output,
        sampler_input,
        attribute,
        morph_attribute,
        instance_attribute,
        indices
    };

    Role role = Role::sampler_output;
    std::size_t owner = 0;           // A clip, a mesh or a node.
    std::size_t item = 0;            // The clip's sampler, or the mesh's primitive.
    std::size_t target = 0;          // The primitive's morph target.
    std::string_view semantic = {};  // The attribute's name. It must outlive the slot.

    static Slot output_of(std::size_t clip, std::size_t sampler) { return {Role::sampler_output, clip, sampler}; }
    static Slot attribute_of(std::size_t mesh, std::size_t primitive, std::string_view name) {
        return {Role::attribute, mesh, primitive, 0, name};
    }

    friend auto operator<=>(const Slot&, const Slot&) = default;  // NOLINT(modernize-use-nullptr)
};

// The slot must exist, except that a primitive without indices gets a null there.
Json& index_at(Json& root, const Slot& slot);

}  // namespace cubewarp
