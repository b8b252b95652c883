// The header's model gets the clip's accessors, over views of zeros, and passes the same checks as a file. Each block
// then writes its keys into those views. A block's keys are kept only once all of it has been read.
#include "broadcast/client/recording.hpp"

#include <cassert>

#include "broadcast/protocol/datagram.hpp"
#include "broadcast/protocol/xor_keys.hpp"
#include "decoder/gltf/check.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/references.hpp"
#include "decoder/gltf/uri.hpp"
#include "decoder/runtime/library.hpp"

namespace cubewarp::broadcast {
namespace {

void require_sound(bool holds, const char* member_name) {
    if (!holds) throw Error("/" + std::string(member_name), "the stream's header is not sound");
}

std::uint32_t uint32_in(const Json* value, const char* member_name) {
    require_sound(value != nullptr && value->is_number_integer() && value->get<std::uint64_t>() <= 0xFFFFFFFF,
                  member_name);
    return value->get<std::uint32_t>();
}

std::vector<TimeSlot> read_slots(const Json& manifest) {
    std::vector<TimeSlot> slots;
    for (const Json& entry : array_member(manifest, "blocks")) {
        require_sound(entry.is_array() && entry.size() == 3 && std::ranges::all_of(entry, &Json::is_number), "blocks");
        const float start = slots.empty() ? 0 : slots.back().end_seconds;
        const TimeSlot slot{start, entry[0], entry[1], uint32_in(&entry[2], "blocks")};
        require_sound(slot.start_seconds < slot.end_seconds && std::isfinite(slot.end_seconds) && slot.size > 0 &&
                          slot.size <= max_block_size,
                      "blocks");
        slots.push_back(slot);
    }
    require_sound(!slots.empty(), "blocks");
    return slots;
}

}  // namespace

Recording::Recording(const Json& manifest, const Bytes& model, const ReadOptions& options)
    : stream_(uint32_in(member(manifest, "stream"), "stream")),
      slots_(read_slots(manifest)),
      document_(read_document(model, {{}, options.max_decoded_bytes})),
      room_(options.max_decoded_bytes),
      keys_(slots_.size()),
      missing_(slots_.size()) {
    Json& root = document_.json;
    require_sound(member(manifest, "animation") != nullptr, "animation");
    for (const Json& accessor : array_member(manifest, "accessors")) root["accessors"].push_back(accessor);
    root["animations"] = Json::array({*member(manifest, "animation")});
    check_structure(root);
    check_graph(root);
    check_decoded_size(root, room_);
    check_accessors(document_);
    add_columns(manifest);
    for (const Json& entry : array_member(manifest, "tiles")) add_tile_set(entry);
    scene_ = std::make_unique<const Scene>(document_);

    // Partial blocks and key ranges take memory too, and a small header can ask for a lot of it.
    std::uint64_t bookkeeping = 0;
    for (const TimeSlot& slot : slots_) bookkeeping += slot.size + columns_.size() * sizeof(KeyRange);
    require_sound(bookkeeping <= room_, "blocks");
}

std::span<std::uint8_t> Recording::add_view(std::size_t size, Json members) {
    if (size > room_) throw Error("", "the stream would decode to more than the limit");
    room_ -= size;
    const auto bytes = std::make_shared<std::vector<std::uint8_t>>(size);
    document_.add_view({Bytes(*bytes, bytes), {}, {}}, std::move(members));
    return *bytes;
}

// The manifest's accessors are the columns, and each one's entry in "columns" names its times and its source.
void Recording::add_columns(const Json& manifest) {
    const auto entries = array_member(manifest, "columns");
    require_sound(!entries.empty() && entries.size() == array_member(manifest, "accessors").size(), "columns");
    const std::size_t first = array_member(document_.json, "accessors").size() - entries.size();
    for (const Json& entry : entries) {
        require_sound(entry.is_array() && entry.size() == 2, "columns");
        const std::size_t index = first + columns_.size();
        const std::size_t times = uint32_in(&entry[0], "columns");
        const std::size_t source = uint32_in(&entry[1], "columns");
        const Accessor accessor(document_, index);
        require_sound(
            times <= columns_.size() && source < source_count && !accessor.has_view() && !accessor.is_sparse(),
            "columns");
        const std::size_t keys = Accessor(document_, first + times).count;
        require_sound(keys > 0 && accessor.count > 0, "columns");
        require_sound(accessor.count % keys == 0 && (times == columns_.size() || columns_[times].times == times),
                      "columns");

        const std::size_t size = accessor.count * accessor.dense.element_size;
        columns_.push_back({index, times, size / keys, add_view(size), static_cast<KeySource>(source)});
        Json& json = array_member(document_.json, "accessors")[index];
        json.erase("byteOffset");
        set(json, "bufferView", document_.views.size() - 1);
    }
}

void Recording::add_tile_set(const Json& entry) {
    const auto bytes_in = [](const Json* uri) {
        require_sound(uri != nullptr && uri->is_string() && uri_scheme(uri->get<std::string>()) == "data", "tiles");
        auto bytes = read_data_uri(uri->get<std::string>());
        require_sound(bytes.has_value(), "tiles");
        return Bytes(std::move(*bytes));
    };
    Tiles& tiles = tiles_.emplace_back(Tiles{bytes_in(member(entry, "header")), {}, {}});
    require_sound(vertices::parse_header(tiles.header_bytes, tiles.header) == Status::ok, "tiles");
    tiles.frames = add_view(tiles.header.frame_count * tiles.header.frame_size(),
                            {{"byteStride", 3 * sizeof(float)}, {"target", vertex_buffer_target}});
    const auto accessors = array_member(document_.json, "accessors");
    for (const Json& user : array_member(entry, "accessors")) {
        require_sound(
            user.is_array() && user.size() == 2 && uint32_in(&user[0], "tiles") < accessors.size() - columns_.size(),
            "tiles");
        set(accessors[user[0]], "bufferView", document_.views.size() - 1);
        set_offset(accessors[user[0]], uint32_in(&user[1], "tiles"));
    }
    for (const Json& unshown : array_member(entry, "unshown")) {
        require_sound(unshown.is_array() && unshown.size() == 2, "tiles");
        const Bytes bytes = bytes_in(&unshown[1]);
        ByteReader reader(bytes);
        require_sound(read_tiles(reader, tiles_.size() - 1, uint32_in(&unshown[0], "tiles")), "tiles");
    }
}

bool Recording::read_tiles(ByteReader& reader, std::size_t set, std::uint32_t first_frame) {
    vertices::TileBlock block;
    if (set >= tiles_.size() || first_frame >= tiles_[set].header.frame_count) return false;
    const Tiles& tiles = tiles_[set];
    if (vertices::parse_block(tiles.header, reader.rest(), first_frame, block) != Status::ok) return false;
    reader.bytes(block.bytes.size());  // Steps over it.
    const std::size_t size = tiles.header.frame_size();
    if (block.frame_count > tiles.header.frame_count - first_frame) return false;
    const auto frames = tiles.frames.subspan(first_frame * size, block.frame_count * size);
    return vertices::decode_block(tiles.header, block, frames) == Status::ok;
}

bool Recording::read_ranges(ByteReader& reader, std::span<KeyRange> ranges) const {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const Column& column = columns_[i];
        if (column.times == i) {
            ranges[i].first = reader.varint();
            ranges[i].count = reader.varint();
        } else {
            ranges[i] = ranges[column.times];
        }
        const std::size_t key_count = column.bytes.size() / column.key_size;
        if (ranges[i].count == 0 || ranges[i].first + ranges[i].count > key_count) return false;
    }
    return true;
}

bool Recording::read_keys(ByteReader& reader, std::span<const KeyRange> ranges, SourceBytes& sources) const {
    // XOR keys come column by column. Each other source is one payload, which needs its whole size first.
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const Column& column = columns_[i];
        const std::size_t size = ranges[i].count * column.key_size;
        std::vector<std::uint8_t>& bytes = sources[column.source];
        bytes.resize(bytes.size() + size);
        if (column.source == xor_keys && !read_xor_keys(reader, column.key_size, std::span(bytes).last(size)))
            return false;
    }
    for (const KeySource source : {float_rotations, short_rotations, coded_vectors}) {
        if (sources[source].empty()) continue;
        const auto payload = reader.bytes(reader.varint());
        if (decode_payload(payload, sources[source]) != Status::ok) return false;
    }
    return true;
}

bool Recording::read_block_tiles(ByteReader& reader) {
    if (tiles_.empty()) return true;
    for (std::uint32_t count = reader.varint(); count > 0; --count) {
        const std::size_t set = reader.varint();
        const std::uint32_t first_frame = reader.varint();
        if (!read_tiles(reader, set, first_frame)) return false;
    }
    return true;
}

bool Recording::add(std::size_t block, std::span<const std::uint8_t> bytes) {
    assert(block < slots_.size());
    if (has(block)) return true;
    ByteReader reader(bytes);
    std::vector<KeyRange> ranges(columns_.size());
    SourceBytes sources;
    if (!read_ranges(reader, ranges) || !read_keys(reader, ranges, sources) || !read_block_tiles(reader)) return false;
    if (reader.status() != Status::ok || !reader.rest().empty()) return false;

    std::array<std::size_t, source_count> used{};
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const Column& column = columns_[i];
        const std::size_t size = ranges[i].count * column.key_size;
        std::copy_n(&sources[column.source][used[column.source]], size,
                    &column.bytes[ranges[i].first * column.key_size]);
        used[column.source] += size;
    }
    keys_[block] = std::move(ranges);
    --missing_;
    return true;
}

Animation Recording::animation_of(std::size_t block) const {
    assert(has(block));
    Scene scene = *scene_;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Accessor& accessor = scene.accessors[columns_[i].accessor];
        const std::size_t per_key = columns_[i].key_size / accessor.dense.element_size;
        accessor = accessor.slice(keys_[block][i].first * per_key, keys_[block][i].count * per_key);
    }
    return Animation(std::make_shared<const runtime::Library>(document_, scene));
}

}  // namespace cubewarp::broadcast
