#include "encoder/rewrite/slot.hpp"

#include <cassert>

#include "decoder/scene/scene.hpp"

namespace cubewarp {
namespace {

Json* find_index(Json& root, const Slot& slot) {
    if (slot.role == Slot::Role::sampler_output || slot.role == Slot::Role::sampler_input) {
        Json& clip = array_member(root, "animations")[slot.owner];
        return member(array_member(clip, "samplers")[slot.item],
                      slot.role == Slot::Role::sampler_input ? "input" : "output");
    }
    if (slot.role == Slot::Role::instance_attribute) {
        Json& instancing = *extension(array_member(root, "nodes")[slot.owner], instancing_extension);
        return member(*member(instancing, "attributes"), slot.semantic);
    }
    Json& primitive = array_member(array_member(root, "meshes")[slot.owner], "primitives")[slot.item];
    if (slot.role == Slot::Role::indices) {
        if (member(primitive, "indices") == nullptr) set(primitive, "indices", nullptr);
        return member(primitive, "indices");
    }
    if (slot.role == Slot::Role::morph_attribute)
        return member(array_member(primitive, "targets")[slot.target], slot.semantic);
    return member(*member(primitive, "attributes"), slot.semantic);
}

}  // namespace

Json& index_at(Json& root, const Slot& slot) {
    Json* index = find_index(root, slot);
    assert(index != nullptr);
    return *index;
}

}  // namespace cubewarp
