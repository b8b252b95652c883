#include "decoder/codec/meshes/store.hpp"

#include <cstring>

#include "decoder/codec/meshes/skin.hpp"
#include "decoder/codec/step.hpp"
#include "decoder/codec/tuning.hpp"

namespace cubewarp::meshes {
namespace {

// The corner that the part's index at this place comes from.
std::uint32_t corner_of_index(const Surface& surface, const PartHeader& part, std::uint32_t index) {
    if (part.shape == Shape::list || part.order < Order::corners) return index;
    std::uint32_t triangle = index / 3;
    std::uint32_t k = index % 3;
    if (part.shape != Shape::triangles) {
        // Triangle t of a strip has the indices t, t + 1 and t + 2, with the last two swapped if t is odd. That of a
        // fan has t + 1, t + 2 and 0.
        triangle = index - std::min(index, 2U);
        if (part.shape == Shape::strip) k = index < 2 ? index : 2 - triangle % 2;
        if (part.shape == Shape::fan) k = index < 2 ? (index + 2) % 3 : 1;
    }
    return 3 * triangle + (k + surface.first_corners[triangle]) % 3;
}

Numbers bits_of(const Direction& v, float last) {
    return std::bit_cast<Numbers>(std::array{v[0], v[1], v[2], last});
}

// The bytes of one element, with zeros after its components.
Numbers element_of(const Workspace& workspace, const ArrayHeader& array, std::uint32_t vertex) {
    if (array.storage == Storage::normal) return bits_of(workspace.normals[vertex], 0);
    if (array.storage == Storage::tangent)
        return bits_of(workspace.sums[vertex].direction, static_cast<float>(workspace.sums[vertex].handedness));

    const Numbers* source = array.method == Method::positions ? workspace.positions : workspace.numbers;
    Numbers n = source[array.method <= Method::weights ? workspace.surface.vertices[vertex].point : vertex];
    if (array.method == Method::joints) {
        for (std::uint32_t& part : n) part = joint_of(part);
    } else if (array.method == Method::weights) {
        for (std::uint32_t& part : n) part = weight_of(part) * array.factor;
    }
    if (array.storage == Storage::bytes) return {(n[0] & 255) | (n[1] & 255) << 8 | (n[2] & 255) << 16 | n[3] << 24};
    if (array.storage == Storage::shorts) return {(n[0] & 0xFFFF) | n[1] << 16, (n[2] & 0xFFFF) | n[3] << 16};
    if (array.storage == Storage::lengths) {
        for (std::uint32_t& part : n)
            part = std::bit_cast<std::uint32_t>(length_of(static_cast<std::int32_t>(part), array.step));
    }
    return n;
}

}  // namespace

void store_indices(const Workspace& workspace, const PartHeader& part, const ArrayHeader& array, std::uint8_t* out) {
    const Surface& surface = workspace.surface;
    const std::size_t size = array.component_size();
    std::memset(out + place_of(part, array).size - 4, 0, 4);
    if (takes_shortcuts && size == 2 && part.order < Order::corners) {
        // Nearly all indices are these.
        const std::uint32_t* vertices = surface.corner_vertices;
        for (std::size_t i = 0, count = part.index_count; i < count; ++i) {
            const auto index = static_cast<std::uint16_t>(vertices[i]);
            std::memcpy(out + 2 * i, &index, 2);
        }
        return;
    }
    for (std::size_t i = 0; i < part.index_count; ++i) {
        std::uint32_t index = surface.corner_vertices[corner_of_index(surface, part, static_cast<std::uint32_t>(i))];
        if (part.order == Order::vertices) index = workspace.places[index];
        if (size == 4) std::memcpy(out + 4 * i, &index, 4);
        if (size == 2) std::memcpy(out + 2 * i, &index, 2);
        if (size == 1) std::memcpy(out + i, &index, 1);
    }
}

// Nothing else points into `out`, and saying so lets a compiler read the headers once.
void store_attribute(const Workspace& workspace, const PartHeader& part, const ArrayHeader& array,
                     std::uint8_t* HWY_RESTRICT out) {
    const std::size_t size = array.element_size();
    for (std::uint32_t vertex = 0; vertex < part.vertex_count; ++vertex) {
        const auto [first, second, third, fourth] = element_of(workspace, array, vertex);
        std::uint8_t* element = out + size * (part.order == Order::vertices ? workspace.places[vertex] : vertex);
        // Copies of a fixed size need no call.
        std::memcpy(element, &first, 4);
        if (size > 4) std::memcpy(element + 4, &second, 4);
        if (size > 8) std::memcpy(element + 8, &third, 4);
        if (size > 12) std::memcpy(element + 12, &fourth, 4);
    }
}

bool apply_patches(const PartHeader& part, const ArrayHeader& array, std::uint8_t* out) {
    const std::size_t size = array.element_size();
    for (std::size_t at = 0; at < array.patches.size(); at += sizeof(std::uint32_t) + size) {
        std::uint32_t index = 0;
        std::memcpy(&index, &array.patches[at], sizeof index);
        if (index >= part.vertex_count) return false;
        std::memcpy(out + size * index, &array.patches[at + sizeof index], size);
    }
    return true;
}

}  // namespace cubewarp::meshes
