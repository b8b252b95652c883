#include "encoder/codec/meshes/write_meshes.hpp"

#include <algorithm>
#include <memory>

#include "decoder/codec/meshes/skin.hpp"
#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/meshes/write_faces.hpp"
#include "encoder/codec/meshes/write_frames.hpp"
#include "encoder/codec/meshes/write_numbers.hpp"
#include "encoder/codec/meshes/write_positions.hpp"
#include "encoder/codec/write_payload.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp::meshes {
namespace {

template <class T>
void append_bytes(std::vector<std::uint8_t>& bytes, const T& value) {
    const auto own = std::bit_cast<std::array<std::uint8_t, sizeof value>>(value);
    bytes.insert(bytes.end(), own.begin(), own.end());
}

void write_part_header(std::vector<std::uint8_t>& bytes, const PartHeader& part) {
    bytes.push_back(static_cast<std::uint8_t>(static_cast<unsigned>(part.shape) |
                                              static_cast<unsigned>(part.order) << 2 | (part.has_twins ? 16 : 0) |
                                              (part.is_repeat ? 32 : 0)));
    for (const std::uint32_t count : {part.index_count, part.vertex_count, part.array_count})
        write_varint(bytes, count);
}

void write_array_header(std::vector<std::uint8_t>& bytes, const PartHeader& part, const ArrayHeader& array) {
    bytes.push_back(static_cast<std::uint8_t>(array.method));
    bytes.push_back(static_cast<std::uint8_t>(static_cast<unsigned>(array.storage) << 2 | (array.width - 1)));
    bytes.push_back(static_cast<std::uint8_t>(array.traits));
    if (array.has_step()) append_bytes(bytes, array.step);
    if (array.method == Method::copy || part.is_repeat) write_varint(bytes, array.distance);
    if (array.method == Method::joints) write_varint(bytes, array.total);
    if (array.method == Method::weights) write_varint(bytes, array.factor);
    if (array.method == Method::faces && array.storage == Storage::normal)
        bytes.push_back(static_cast<std::uint8_t>(array.weighting));
    if (array.method == Method::positions && array.has(is_mirrored)) {
        bytes.push_back(static_cast<std::uint8_t>(array.axis));
        write_signed_varint(bytes, static_cast<std::int32_t>(array.mirror_sum));
    }
    if (array.has(has_patches)) {
        write_varint(bytes,
                     static_cast<std::uint32_t>(array.patches.size() / (sizeof(std::uint32_t) + array.element_size())));
        bytes.insert(bytes.end(), array.patches.begin(), array.patches.end());
    }
}

// A part's headers, as they are being written.
class PartRecord {
  public:
    explicit PartRecord(Sections& sizes) : sizes_(&sizes) {}

    PartHeader header;
    std::vector<ArrayHeader> arrays;
    std::vector<std::uint8_t> array_bytes;
    WrittenPart written;

    void add(const ArrayHeader& array) {
        const ArrayPlace place = place_of(header, array);
        written.arrays.push_back({place.section, (*sizes_)[place.section], array.storage});
        (*sizes_)[place.section] += place.size;
        write_array_header(array_bytes, header, array);
        arrays.push_back({array.method, array.storage, array.width});
        ++header.array_count;
    }

    void add_copy(ArrayHeader like, WrittenArray original) {
        if (like.method != Method::indices) like.method = Method::copy;
        like.distance = static_cast<std::uint32_t>((*sizes_)[original.section] - original.offset);
        add(like);
    }

  private:
    Sections* sizes_;
};

class PartWriter {
  public:
    PartWriter(SymbolWriter& writer, Workspace& workspace, SourcePart& part, PartRecord& record)
        : writer_(writer), workspace_(workspace), surface_(workspace.surface), part_(part), record_(record) {}

    void write() {
        const Welding welding = weld(part_);
        sources_ = write_faces(writer_, workspace_, part_, welding, record_.header);
        note_new_vertices(welding);
        std::fill_n(workspace_.twin_habits, sources_.size(), 0);

        // The highest value of an index's type restarts a strip, so glTF forbids it. GPUs are slow with bytes.
        if (part_.has_indices)
            record_.add({Method::indices, sources_.size() <= 0xFFFF ? Storage::shorts : Storage::words});
        std::vector<std::pair<const SourceArray*, std::size_t>> plain_arrays;
        for (const SourceArray& source : part_.arrays) {
            const auto original = std::ranges::find_if(plain_arrays, [&](const auto& earlier) {
                return !source.guides_tangents && earlier.first->storage == source.storage &&
                       earlier.first->width == source.width && earlier.first->step == source.step &&
                       earlier.first->values == source.values;
            });
            const bool is_plain =
                source.role == Role::position_offset || source.role == Role::uv || source.role == Role::other;
            if (is_plain && original != plain_arrays.end()) {
                record_.add_copy(record_.arrays[original->second], record_.written.arrays[original->second]);
                continue;
            }
            if (is_plain) plain_arrays.emplace_back(&source, record_.arrays.size());
            write_array(source);
        }
    }

  private:
    std::uint32_t index_of(std::uint32_t vertex) const {
        return part_.order == Order::vertices ? sources_[vertex] : vertex;
    }

    void note_new_vertices(const Welding& welding) {
        std::vector<std::uint32_t>& indices = record_.written.new_vertices;
        record_.written.vertex_count = record_.header.vertex_count;
        indices.assign(part_.vertex_count(), nothing);
        for (std::uint32_t vertex = 0; vertex < sources_.size(); ++vertex) indices[sources_[vertex]] = index_of(vertex);
        for (std::size_t source = 0; source < indices.size(); ++source)
            indices[source] = indices[welding.vertices[source]];
    }

    void gather(const SourceArray& source, Numbers* values) const {
        for (std::uint32_t vertex = 0; vertex < sources_.size(); ++vertex)
            values[source.role <= Role::skin ? surface_.vertices[vertex].point : vertex] =
                source.values[sources_[vertex]];
    }

    std::vector<std::uint8_t> patches_of(const SourceArray& source) const {
        std::vector<std::uint8_t> bytes;
        for (std::uint32_t vertex = 0; vertex < sources_.size() && !source.exact.empty(); ++vertex) {
            const std::uint32_t mark = source.values[sources_[vertex]][3];
            if (mark < first_exact) continue;
            append_bytes(bytes, index_of(vertex));
            append_bytes(bytes, source.exact[mark - first_exact]);
        }
        return bytes;
    }

    void write_array(const SourceArray& source) {
        const std::vector<std::uint8_t> patches = patches_of(source);
        ArrayHeader array{Method::positions, source.storage, source.width, patches.empty() ? 0 : has_patches,
                          source.step};
        array.patches = patches;
        array.axis = positions_.axis;
        if (source.role == Role::position) {
            gather(source, workspace_.positions);
            for (std::uint32_t point = 0; point < surface_.point_count; ++point) workspace_.positions[point][3] = 0;
            write_positions(writer_, workspace_, array);
            positions_ = array;
        } else if (source.role == Role::skin) {
            gather(source, workspace_.numbers);
            write_joints(source);
            array.method = Method::weights;
            array.factor = source.factor;
        } else if (source.role >= Role::normal) {
            std::vector<Numbers> values(sources_.size());
            gather(source, values.data());
            normal_gains_.resize(values.size());
            write_frames(writer_, workspace_,
                         {source, values, positions_.has(is_mirrored), has_guide_uvs_, normal_bound_, normal_gains_},
                         array);
            normal_bound_ = source.bound;
        } else {
            gather(source, workspace_.numbers);
            choose_number_method(workspace_, source.role, positions_.has(is_mirrored), array);
            write_numbers(writer_, workspace_, array);
        }
        if (source.guides_tangents) {
            array.traits |= guides_tangents;
            std::swap(workspace_.numbers, workspace_.guide_uvs);
            has_guide_uvs_ = true;
        }
        record_.add(array);
    }

    void write_joints(const SourceArray& source) {
        const bool fits_bytes = std::ranges::all_of(source.values, [](const Numbers& skin) {
            return std::ranges::all_of(skin, [](std::uint32_t influence) { return joint_of(influence) <= 255; });
        });
        ArrayHeader array{Method::joints, fits_bytes && !source.has_wide_joints ? Storage::bytes : Storage::shorts, 4};
        array.total = source.total;
        write_skin(writer_, workspace_, array);
        record_.add(array);
    }

    SymbolWriter& writer_;
    Workspace& workspace_;
    const Surface& surface_;
    SourcePart& part_;
    PartRecord& record_;
    std::vector<std::uint32_t> sources_;  // By coded vertex.
    ArrayHeader positions_;
    bool has_guide_uvs_ = false;
    double normal_bound_ = 0;
    std::vector<float> normal_gains_;
};

std::uint32_t corner_count_of(const SourcePart& part) {
    if (std::max(part.indices.size(), part.vertex_count()) > most_elements)
        throw std::length_error("it has too many vertices or indices");
    PartHeader header{part.shape};
    header.index_count = static_cast<std::uint32_t>(part.indices.size());
    return header.corner_count();
}

}  // namespace

WrittenMeshes write_meshes(std::vector<SourcePart> parts) {
    MeshHeader room;
    for (const SourcePart& part : parts) {
        assert(std::ranges::is_sorted(part.arrays, {}, &SourceArray::role) &&
               part.arrays.front().role == Role::position);
        assert(part.vertex_count() > 0 && (!part.has_indices || !part.indices.empty()));
        room.most_corners = std::max(room.most_corners, corner_count_of(part));
        room.most_vertices = std::max(room.most_vertices, static_cast<std::uint32_t>(part.vertex_count()));
    }
    std::vector<std::uint8_t> scratch(static_cast<std::size_t>(Workspace::size_for(room)));
    Workspace workspace(room, scratch.data());
    workspace.models->reset();

    const auto hash_of = [&](std::uint32_t i) {
        std::uint64_t hash = 0;
        for (const Numbers& position : parts[i].arrays.front().values) hash = mix_hash(hash, position);
        return hash;
    };
    const std::vector<std::uint32_t> originals =
        first_equals(parts.size(), hash_of, [&](std::uint32_t a, std::uint32_t b) { return parts[a] == parts[b]; });

    WrittenMeshes written;
    SymbolWriter writer;
    std::vector<PartRecord> records(parts.size(), PartRecord(written.section_sizes));
    std::vector<std::uint8_t> headers;
    std::uint32_t most_vertices = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        PartRecord& record = records[i];
        if (const PartRecord& original = records[originals[i]]; &original != &record) {
            record.header = original.header;
            record.header.is_repeat = true;
            record.header.array_count = 0;
            record.written = {original.written.vertex_count, {}, original.written.new_vertices};
            for (std::size_t k = 0; k < original.arrays.size(); ++k)
                record.add_copy(original.arrays[k], original.written.arrays[k]);
        } else {
            PartWriter(writer, workspace, parts[i], record).write();
        }
        parts[i] = {};
        most_vertices = std::max(most_vertices, record.header.vertex_count);
        write_part_header(headers, record.header);
        headers.insert(headers.end(), record.array_bytes.begin(), record.array_bytes.end());
    }

    std::uint64_t decoded_size = 0;
    for (const std::uint64_t size : written.section_sizes) decoded_size += size;
    if (decoded_size > UINT32_MAX) throw std::length_error("it would decode to over 4 GiB");
    written.payload = write_header({Mode::mesh, Layout::stream}, static_cast<std::size_t>(decoded_size / 4));
    for (const std::size_t count : {std::size_t{room.most_corners}, std::size_t{most_vertices}, parts.size()})
        write_varint(written.payload, static_cast<std::uint32_t>(count));
    written.payload.insert(written.payload.end(), headers.begin(), headers.end());
    writer.finish(written.payload);
    for (PartRecord& record : records) written.parts.push_back(std::move(record.written));
    return written;
}

}  // namespace cubewarp::meshes
