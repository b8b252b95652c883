#include "encoder/validate/meshes.hpp"

#include <algorithm>

#include "decoder/gltf/accessor.hpp"

namespace cubewarp {
namespace {

// What is wrong with reading the array as this type of component, or nothing.
std::string mesh_format_fault(const meshes::ArrayHeader& array, Component component, bool is_normalized) {
    if (array.storage >= meshes::Storage::lengths) return component == Component::float32 ? "" : "must be of floats";
    if (component_size(component) != array.component_size())
        return "must have components of " + std::to_string(8 * array.component_size()) + " bits, as its array has";
    const bool is_unsigned =
        component == Component::uint8 || component == Component::uint16 || component == Component::uint32;
    if (array.method == meshes::Method::indices && (!is_unsigned || is_normalized))
        return "reads indices, and must be of unsigned whole numbers";
    return "";
}

}  // namespace

std::size_t decoded_offset_of(const Json& view) {
    return uint_member(*extension(view, cubewarp_extension), "decodedOffset");
}

MeshLayout::MeshLayout(std::span<const std::uint8_t> payload) {
    meshes::for_each_array(payload, [&](const meshes::PlacedArray& array) { arrays_.push_back(array); });
    std::ranges::sort(arrays_, {}, &meshes::PlacedArray::offset);
}

const meshes::PlacedArray& MeshLayout::array_at(std::uint64_t offset) const {
    return *std::prev(std::ranges::upper_bound(arrays_, offset, {}, &meshes::PlacedArray::offset));
}

bool MeshLayout::check_view(const Json& view, const std::string& pointer, std::vector<Finding>& findings) const {
    const std::uint64_t start = decoded_offset_of(view);
    const std::size_t section = array_at(start).section;
    if (array_at(start + uint_member(view, "byteLength") - 1).section != section) {
        findings.push_back({"MESH_SECTION", pointer, "must lie inside one section of its payload's decoded bytes"});
        return false;
    }
    const std::size_t stride = 4 * section;
    if (stride == 0 ? member(view, "byteStride") != nullptr : uint_member(view, "byteStride") != stride) {
        findings.push_back({"VIEW_STRIDE", pointer,
                            stride == 0 ? "holds indices, and must have no byteStride"
                                        : "its byteStride must be " + std::to_string(stride)});
    }
    return true;
}

void MeshLayout::check_accessor(const Json& accessor, const Json& view, const std::string& pointer,
                                std::vector<Finding>& findings) const {
    const std::uint64_t start = std::uint64_t{decoded_offset_of(view)} + uint_member(accessor, "byteOffset");
    const meshes::PlacedArray& array = array_at(start);
    const auto component = static_cast<Component>(uint_member(accessor, "componentType"));
    if (std::string fault = mesh_format_fault(array.header, component, flag(accessor, "normalized")); !fault.empty())
        findings.push_back({"ACCESSOR_FORMAT", pointer, std::move(fault)});

    const bool has_indices = array.header.method == meshes::Method::indices;
    const std::uint64_t size = has_indices ? array.header.component_size() : array.header.element_size();
    const std::uint64_t count = has_indices ? array.part.index_count : array.part.vertex_count;
    if (accessor_width(text(accessor, "type")) != array.header.width || (start - array.offset) % size != 0 ||
        (start - array.offset) / size + uint_member(accessor, "count") > count) {
        findings.push_back({"ACCESSOR_SHAPE", pointer,
                            "must read whole elements of one array, which has " + std::to_string(count) + " of width " +
                                std::to_string(array.header.width) + " from decoded byte " +
                                std::to_string(array.offset)});
    }
    if (array.has_directions() && (member(accessor, "min") != nullptr || member(accessor, "max") != nullptr))
        findings.push_back({"ACCESSOR_BOUNDS", pointer, "must not have min or max"});
}

}  // namespace cubewarp
