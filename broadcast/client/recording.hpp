// A model whose one clip fills in as its blocks arrive. Everything here is safe on untrusted bytes.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <cubewarp/runtime.hpp>

#include "broadcast/protocol/schedule.hpp"
#include "decoder/codec/vertices/vertices.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp::broadcast {

class Recording {
  public:
    // Takes a header's two parts. Throws an Error if they are not sound.
    Recording(const Json& manifest, const Bytes& model, const ReadOptions& options = {});

    std::uint32_t stream() const { return stream_; }
    std::span<const TimeSlot> slots() const { return slots_; }
    bool has(std::size_t block) const { return !keys_[block].empty(); }
    std::size_t missing() const { return missing_; }

    // Returns false, and goes on missing the block, if the bytes are no block of this stream.
    bool add(std::size_t block, std::span<const std::uint8_t> bytes);

    // What has yet to arrive is zeros. Copies share their bytes with this, and so fill in too.
    const Document& document() const { return document_; }

    // One clip, which is right for the span of a block that has arrived.
    Animation animation_of(std::size_t block) const;

  private:
    // The times or the values of one or more samplers.
    struct Column {
        std::size_t accessor, times;  // `times` is a column too.
        std::size_t key_size;
        std::span<std::uint8_t> bytes;
        KeySource source;
    };

    struct KeyRange {
        std::size_t first, count;
    };

    // Decoded keys by source, with that source's columns back to back.
    using SourceBytes = std::array<std::vector<std::uint8_t>, source_count>;

    // A view of mode VERTICES.
    struct Tiles {
        Bytes header_bytes;
        vertices::Header header;
        std::span<std::uint8_t> frames;
    };

    std::span<std::uint8_t> add_view(std::size_t size, Json members = Json::object());
    void add_tile_set(const Json& entry);
    bool read_tiles(ByteReader& reader, std::size_t set, std::uint32_t first_frame);
    void add_columns(const Json& manifest);

    // A block's sections, in order. Each returns false if its bytes are not sound.
    bool read_ranges(ByteReader& reader, std::span<KeyRange> ranges) const;
    bool read_keys(ByteReader& reader, std::span<const KeyRange> ranges, SourceBytes& sources) const;
    bool read_block_tiles(ByteReader& reader);

    std::uint32_t stream_;
    std::vector<TimeSlot> slots_;
    Document document_;
    std::unique_ptr<const Scene> scene_;
    std::uint64_t room_;  // Bytes that may still be allocated.
    std::vector<Column> columns_;
    std::vector<Tiles> tiles_;
    std::vector<std::vector<KeyRange>> keys_;  // By block, and then by column.
    std::size_t missing_;
};

}  // namespace cubewarp::broadcast
