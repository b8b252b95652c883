// What must hold of a mesh's payload and what it decodes to. Each check returns what is wrong, or nothing, so that the
// tests and the fuzzers can share it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "decoder/codec/meshes/contents.hpp"
#include "decoder/codec/meshes/skin.hpp"
#include "decoder/codec/meshes/turns.hpp"
#include "encoder/codec/meshes/write_meshes.hpp"

namespace cubewarp::test {

// Both the destination and the scratch memory start full of `filler`, and have not a byte to spare.
inline Status decode_mesh(std::span<const std::uint8_t> payload, std::vector<std::uint8_t>& decoded,
                          std::uint8_t filler = 0xA5) {
    PayloadInfo info;
    if (const Status status = inspect_payload(payload, info); status != Status::ok) return status;
    decoded.assign(info.decoded_size, filler);
    std::vector<std::uint8_t> scratch(scratch_size(payload), filler);
    return decode_payload(payload, decoded, scratch);
}

// For any bytes whose decoded size is not too much to allocate.
inline std::string mesh_decoding_fault(std::span<const std::uint8_t> payload, Status& status) {
    std::vector<std::uint8_t> decoded;
    std::vector<std::uint8_t> again;
    status = decode_mesh(payload, decoded, 0);
    if (scratch_size(payload) > 100 * decoded.size() + 65536) return "it takes more scratch memory than codec.hpp says";
    if (decode_mesh(payload, again, 0xFF) != status) return "its status depends on what the memory held";
    if (status != Status::ok) return "";
    if (decoded != again) return "its bytes depend on what the memory held";
    std::string fault;
    meshes::for_each_array(payload, [&](const meshes::PlacedArray& array) {
        const meshes::ArrayHeader& header = array.header;
        if (header.method == meshes::Method::copy || array.part.is_repeat || header.has(meshes::has_patches)) return;
        const bool are_indices = header.method == meshes::Method::indices;
        const std::size_t size = are_indices ? header.component_size() : 4;
        for (std::size_t at = 0; at < array.size; at += size) {
            std::uint32_t word = 0;
            std::memcpy(&word, &decoded[array.offset + at], size);
            if (are_indices && word >= array.part.vertex_count) fault = "an index is past the last vertex";
            if (header.storage >= meshes::Storage::lengths && !std::isfinite(std::bit_cast<float>(word)))
                fault = "a float is not finite";
        }
    });
    return fault;
}

class MeshComparison {
  public:
    MeshComparison(const meshes::WrittenMeshes& written, std::span<const std::uint8_t> decoded) : decoded_(decoded) {
        std::exclusive_scan(written.section_sizes.begin(), written.section_sizes.end(), starts_.begin(), 0ULL);
    }

    std::string fault_of(const meshes::SourcePart& part, const meshes::WrittenPart& written) {
        auto array = written.arrays.begin();
        for (std::uint32_t vertex = 0; vertex < part.vertex_count(); ++vertex) {
            const std::uint32_t now = written.new_vertices[vertex];
            if (part.order == meshes::Order::vertices && now != vertex) return "a vertex has moved";
            if (now == meshes::nothing ? part.indices.empty() : now >= written.vertex_count) return "a vertex is lost";
        }
        if (part.has_indices && !has_same_faces(part, written, *array++)) return "its faces differ";
        own_normals_.clear();
        for (const meshes::SourceArray& source : part.arrays) {
            for (std::uint32_t vertex = 0; vertex < part.vertex_count(); ++vertex) {
                if (written.new_vertices[vertex] == meshes::nothing) continue;
                const char* fault = element_fault(part, source, vertex, &*array, written.new_vertices[vertex]);
                if (fault != nullptr) return fault + (" at vertex " + std::to_string(vertex));
            }
            array += source.role == meshes::Role::skin ? 2 : 1;
        }
        return "";
    }

  private:
    using Numbers = meshes::Numbers;
    using Normals = std::map<std::pair<Numbers, Numbers>, meshes::Direction>;  // By source position and normal.

    static std::size_t size_of(meshes::Storage storage) {
        return meshes::ArrayHeader{.storage = storage}.component_size();
    }

    std::uint32_t number_at(const meshes::WrittenArray& array, std::size_t offset) const {
        std::uint32_t number = 0;
        std::memcpy(&number, &decoded_[starts_[array.section] + array.offset + offset], size_of(array.storage));
        return number;
    }

    // With its padding.
    Numbers element(const meshes::WrittenArray& array, std::uint32_t vertex) const {
        const std::size_t size = size_of(array.storage);
        Numbers numbers{};
        for (std::size_t k = 0; k < 4 * array.section / size; ++k)
            numbers[k] = number_at(array, 4 * array.section * vertex + k * size);
        return numbers;
    }

    bool has_same_faces(const meshes::SourcePart& part, const meshes::WrittenPart& written,
                        const meshes::WrittenArray& array) const {
        using Indices = std::vector<std::uint32_t>;
        Indices before;
        Indices after;
        for (std::size_t i = 0; i < part.indices.size(); ++i) {
            before.push_back(written.new_vertices[part.indices[i]]);
            after.push_back(number_at(array, i * size_of(array.storage)));
        }
        if (part.order >= meshes::Order::corners) return before == after;
        const auto triangles_of = [&](const Indices& at) {
            std::vector<std::array<std::uint32_t, 3>> triangles;
            for (std::size_t i = 0; i < at.size(); i += 3) {
                triangles.push_back(
                    std::min({std::array{at[i], at[i + 1], at[i + 2]}, std::array{at[i + 1], at[i + 2], at[i]},
                              std::array{at[i + 2], at[i], at[i + 1]}}));
            }
            if (part.order == meshes::Order::free) std::ranges::sort(triangles);
            return triangles;
        };
        return triangles_of(before) == triangles_of(after);
    }

    static double dot(const meshes::Direction& a, const meshes::Direction& b) {
        return double{a[0]} * b[0] + double{a[1]} * b[1] + double{a[2]} * b[2];
    }

    const char* direction_fault(const meshes::SourcePart& part, const meshes::SourceArray& source, std::uint32_t vertex,
                                const Numbers& found) {
        const Numbers& wanted = source.values[vertex];
        const meshes::Direction ours = meshes::direction_in(found);
        const meshes::Direction theirs = meshes::direction_in(wanted);
        if (!(std::abs(dot(ours, ours) - 1) < 1e-5)) return "a direction is not of unit length";
        const double cosine = dot(ours, theirs) / std::sqrt(dot(ours, ours) * dot(theirs, theirs));
        // Another decoder must be within the bound too.
        if (cosine < std::cos(source.bound - 0.99 * meshes::direction_tolerance))
            return "a direction is beyond its bound";
        if (source.role == meshes::Role::tangent)
            return std::bit_cast<float>(found[3]) == (wanted[3] == 0 ? 1.0F : -1.0F) ? nullptr : "a hand is wrong";
        Normals& known = wanted[3] == meshes::is_shared ? shared_normals_ : own_normals_;
        const auto first = known.try_emplace({part.arrays.front().values[vertex], wanted}, ours).first;
        return first->second == ours ? nullptr : "a shared normal is split";
    }

    const char* element_fault(const meshes::SourcePart& part, const meshes::SourceArray& source, std::uint32_t vertex,
                              const meshes::WrittenArray* arrays, std::uint32_t now) {
        Numbers wanted = source.values[vertex];
        const Numbers found = element(arrays[0], now);
        if (source.role == meshes::Role::skin) {
            const Numbers weights = element(arrays[1], now);
            for (std::size_t k = 0; k < 4; ++k) {
                if (found[k] != meshes::joint_of(wanted[k]) ||
                    weights[k] != meshes::weight_of(wanted[k]) * source.factor)
                    return "a skin differs";
            }
            return nullptr;
        }
        if (!source.exact.empty() && wanted[3] >= meshes::first_exact)
            return meshes::direction_in(found) == source.exact[wanted[3] - meshes::first_exact] ? nullptr
                                                                                                : "a patch differs";
        if (source.role >= meshes::Role::normal) return direction_fault(part, source, vertex, found);
        for (std::size_t k = 0; k < source.width && source.storage == meshes::Storage::lengths; ++k)
            wanted[k] =
                std::bit_cast<std::uint32_t>(static_cast<float>(static_cast<std::int32_t>(wanted[k])) * source.step);
        return found == wanted ? nullptr : "a value differs";
    }

    std::span<const std::uint8_t> decoded_;
    meshes::Sections starts_{};
    Normals own_normals_, shared_normals_;
};

inline std::string mesh_round_trip_fault(std::span<const meshes::SourcePart> parts,
                                         const meshes::WrittenMeshes& written) {
    std::vector<std::uint8_t> decoded;
    if (const Status status = decode_mesh(written.payload, decoded); status != Status::ok) return describe(status);
    MeshComparison comparison(written, decoded);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string fault = comparison.fault_of(parts[i], written.parts[i]);
        if (!fault.empty()) return "part " + std::to_string(i) + ": " + fault;
    }
    return "";
}

}  // namespace cubewarp::test
