// A payload has all its headers first, and then the words of one entropy code. Each part's faces come first in that,
// and then its arrays in their order.
#include "decoder/codec/meshes/mesh.hpp"

#include <cstring>
#include <utility>

#include "decoder/codec/meshes/build_frames.hpp"
#include "decoder/codec/meshes/face_sums.hpp"
#include "decoder/codec/meshes/read.hpp"
#include "decoder/codec/meshes/store.hpp"
#include "decoder/codec/meshes/turns.hpp"

namespace cubewarp::meshes {
namespace {

// Each function returns false for data that cannot be.
class PartDecoder {
  public:
    PartDecoder(Workspace& workspace, const PartHeader& part, SymbolReader& stream)
        : workspace_(workspace), part_(part), stream_(stream) {}

    bool decode_faces() {
        if (!read_faces(stream_, workspace_, part_)) return false;
        workspace_.surface.finish();
        if (part_.order == Order::vertices && !are_places_sound()) return false;
        std::fill_n(workspace_.twin_habits, part_.vertex_count, 0);
        return true;
    }

    bool decode_array(ArrayHeader array, std::uint8_t* out) {
        if (array.method == Method::indices) {
            store_indices(workspace_, part_, array, out);
            return true;
        }
        if (array.method != Method::positions) array.axis = mirror_axis_;
        if (!decode_values(array)) return false;
        store_attribute(workspace_, part_, array, out);

        has_skin_ = array.method == Method::joints;
        if (!array.has(guides_tangents)) return true;
        std::swap(workspace_.numbers, workspace_.guide_uvs);
        has_guide_uvs_ = true;
        return array.method >= Method::neighbour && array.method <= Method::unfolded;
    }

  private:
    bool are_places_sound() const {
        std::uint8_t* is_taken = workspace_.twin_habits;
        std::fill_n(is_taken, part_.vertex_count, 0);
        for (std::uint32_t vertex = 0; vertex < part_.vertex_count; ++vertex) {
            const std::uint32_t place = workspace_.places[vertex];
            if (place >= part_.vertex_count || std::exchange(is_taken[place], 1) != 0) return false;
        }
        return true;
    }

    bool decode_values(const ArrayHeader& array) {
        const bool is_direction = array.storage >= Storage::normal;
        if (array.storage == Storage::tangent && !has_normals_) return false;
        if (array.method == Method::weights) return has_skin_;
        if (array.method == Method::positions) return !is_direction && decode_positions(array);
        if (array.method != Method::neighbour && !has_positions_) return false;
        if (array.method == Method::faces) return decode_frames(array);
        if (is_direction && array.method == Method::like_points) return false;
        if (array.method == Method::unfolded && !std::exchange(has_cotangents_, true)) find_cotangents(workspace_);
        if (!read_array(stream_, workspace_, array)) return false;
        if (is_direction) make_directions(array);
        return true;
    }

    bool decode_positions(const ArrayHeader& array) {
        has_positions_ = true;
        mirror_axis_ = array.axis;
        return read_array(stream_, workspace_, array);
    }

    void make_directions(const ArrayHeader& array) {
        for (std::uint32_t vertex = 0; vertex < part_.vertex_count; ++vertex) {
            const Numbers& numbers = workspace_.numbers[vertex];
            if (array.storage == Storage::normal) {
                workspace_.normals[vertex] = direction_of(numbers);
            } else {
                workspace_.sums[vertex] = {unit(without_part_along(direction_of(numbers), workspace_.normals[vertex])),
                                           numbers[3] == 0 ? 1.0F : -1.0F};
            }
        }
        has_normals_ = true;
    }

    bool decode_frames(const ArrayHeader& array) {
        const bool is_tangent = array.storage == Storage::tangent;
        if (is_tangent && !has_guide_uvs_) return false;
        if (!read_array(stream_, workspace_, array)) return false;
        if (is_tangent) {
            sum_face_tangents(workspace_, Tally::handedness);
        } else {
            sum_face_normals(workspace_, array.weighting);
        }
        has_normals_ = true;
        return build_frames(workspace_, array);
    }

    Workspace& workspace_;
    const PartHeader& part_;
    SymbolReader& stream_;
    std::uint32_t mirror_axis_ = 0;
    // What earlier arrays have left in the workspace.
    bool has_positions_ = false, has_skin_ = false, has_guide_uvs_ = false, has_normals_ = false,
         has_cotangents_ = false;
};

}  // namespace

Status find_sections(ByteReader& reader, const MeshHeader& header, std::size_t decoded_size, Sections& starts) {
    Sections sizes{};
    // Faces and vertices take time even if no array holds them. So the limits on one part are on all together too.
    std::uint64_t corners = 0;
    std::uint64_t vertices = 0;
    for (std::uint32_t i = 0; i < header.part_count; ++i) {
        PartHeader part;
        if (const Status status = read_part_header(reader, header, part); status != Status::ok) return status;
        corners += part.corner_count();
        vertices += part.vertex_count;
        // These take time for every face, however few vertices they fill, so a part has at most one of each.
        unsigned seen = 0;
        for (std::uint32_t k = 0; k < part.array_count; ++k) {
            ArrayHeader array;
            if (const Status status = read_array_header(reader, part, array); status != Status::ok) return status;
            const unsigned kind = (array.method == Method::positions ? 1 : 0) +
                                  (array.method == Method::faces ? (array.storage == Storage::normal ? 2 : 4) : 0);
            const ArrayPlace place = place_of(part, array);
            if ((seen & kind) != 0 || (sizes[place.section] += place.size) > decoded_size) return Status::bad_data;
            seen |= kind;
        }
    }
    std::uint64_t end = 0;
    for (std::size_t section = 0; section < section_count; ++section)
        starts[section] = std::exchange(end, end + sizes[section]);
    return end == decoded_size && corners / 3 <= end && vertices <= end / 4 ? Status::ok : Status::bad_data;
}

std::uint64_t scratch_size(ByteReader reader, std::uint32_t decoded_size) {
    MeshHeader header;
    return read_mesh_header(reader, decoded_size, header) == Status::ok ? Workspace::size_for(header) : 0;
}

Status decode(ByteReader reader, std::span<std::uint8_t> destination, std::span<std::uint8_t> scratch) {
    MeshHeader header;
    Sections starts;
    if (const Status status = read_mesh_header(reader, static_cast<std::uint32_t>(destination.size()), header);
        status != Status::ok)
        return status;
    ByteReader ahead = reader;
    if (const Status status = find_sections(ahead, header, destination.size(), starts); status != Status::ok)
        return status;

    if (scratch.size() < Workspace::size_for(header)) return Status::wrong_size;

    Workspace workspace(header, scratch.data());
    workspace.models->reset();
    SymbolReader symbols(ahead.rest());
    const auto failure = [&] { return symbols.ran_out() ? Status::truncated : Status::bad_data; };
    if (!symbols.start(workspace.tables)) return failure();
    Sections next = starts;
    for (std::uint32_t i = 0; i < header.part_count; ++i) {
        PartHeader part;
        (void)read_part_header(reader, header, part);
        PartDecoder decoder(workspace, part, symbols);
        if (!part.is_repeat && !decoder.decode_faces()) return failure();
        for (std::uint32_t k = 0; k < part.array_count; ++k) {
            ArrayHeader array;
            (void)read_array_header(reader, part, array);
            const auto [section, size] = place_of(part, array);
            std::uint8_t* out = destination.data() + next[section];
            if (array.method == Method::copy || part.is_repeat) {
                if (array.distance < size || array.distance > next[section] - starts[section]) return Status::bad_data;
                std::memcpy(out, out - array.distance, size);
            } else if (!decoder.decode_array(array, out)) {
                return failure();
            }
            if (!apply_patches(part, array, out)) return Status::bad_data;
            next[section] += size;
        }
    }
    if (symbols.ran_out() || !symbols.is_at_first_state()) return failure();
    return symbols.has_words_left() ? Status::excess_bytes : Status::ok;
}

}  // namespace cubewarp::meshes
