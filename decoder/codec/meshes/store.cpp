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

Numbers lengths_of(Numbers n, float step) {
    for (std::uint32_t& part : n) part = std::bit_cast<std::uint32_t>(length_of(signed_of(part), step));
    return n;
}

// The bytes of an element, with zeros after its components.
Numbers element_of(Numbers n, const ArrayHeader& array) {
    if (array.method == Method::joints) {
        for (std::uint32_t& part : n) part = joint_of(part);
    } else if (array.method == Method::weights) {
        for (std::uint32_t& part : n) part = weight_of(part) * array.factor;
    }
    if (array.storage == Storage::bytes) return {(n[0] & 255) | (n[1] & 255) << 8 | (n[2] & 255) << 16 | n[3] << 24};
    if (array.storage == Storage::shorts) return {(n[0] & 0xFFFF) | n[1] << 16, (n[2] & 0xFFFF) | n[3] << 16};
    return array.storage == Storage::lengths ? lengths_of(n, array.step) : n;
}

// `element_at(vertex)` gives four words, of which an element has the first few.
template <class ElementAt>
void store_elements(const Workspace& workspace, const PartHeader& part, std::size_t size,
                    std::uint8_t* HWY_RESTRICT out, ElementAt element_at) {
    const std::uint32_t* places = part.order == Order::vertices ? workspace.places : nullptr;
    const std::uint32_t count = part.vertex_count;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
        const Numbers element = element_at(vertex);
        if (places == nullptr && vertex + 3 < count) [[likely]] {
            // A copy of a fixed size needs no call, and the next elements overwrite what is too much.
            std::memcpy(out + size * vertex, &element, sizeof element);
        } else {
            std::memcpy(out + size * (places != nullptr ? places[vertex] : vertex), &element, size);
        }
    }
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

CUBEWARP_FLATTEN void store_attribute(const Workspace& workspace, const PartHeader& part, const ArrayHeader& array,
                                      std::uint8_t* out) {
    const std::size_t size = array.element_size();
    if (array.storage >= Storage::normal) {
        // These are as they should be already.
        const auto* bytes = array.storage == Storage::normal ? reinterpret_cast<const std::uint8_t*>(workspace.normals)
                                                             : reinterpret_cast<const std::uint8_t*>(workspace.sums);
        if (part.order != Order::vertices) std::memcpy(out, bytes, size * part.vertex_count);
        for (std::uint32_t vertex = 0; part.order == Order::vertices && vertex < part.vertex_count; ++vertex)
            std::memcpy(out + size * workspace.places[vertex], bytes + size * vertex, size);
        return;
    }

    const Numbers* source = array.method == Method::positions ? workspace.positions : workspace.numbers;
    const Vertex* vertices = workspace.surface.vertices;
    const auto numbers_at = [source, vertices, is_by_point = array.method <= Method::weights](std::uint32_t vertex) {
        return source[is_by_point ? vertices[vertex].point : vertex];
    };
    if (takes_shortcuts && array.storage == Storage::lengths) {
        store_elements(workspace, part, size, out, [numbers_at, step = array.step](std::uint32_t vertex) {
            return lengths_of(numbers_at(vertex), step);
        });
    } else {
        store_elements(workspace, part, size, out,
                       [numbers_at, array](std::uint32_t vertex) { return element_of(numbers_at(vertex), array); });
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
