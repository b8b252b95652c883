// Most tangents are zero, or the same on both sides of their key. Two bits a key say so, and the rest are stored.
#include "decoder/codec/tangents.hpp"

#include <cassert>
#include <cstring>

#include "decoder/codec/modes.hpp"

namespace cubewarp {

Status read_tangents(ByteReader& reader, const PayloadInfo& info, Tangents& tangents) {
    tangents.cubic_count = reader.varint();
    tangents.kinds = reader.bytes((std::uint64_t{tangents.cubic_count} + 3) / 4);
    if (reader.status() != Status::ok) return reader.status();
    if (!traits_of(info.mode).allows_tangents || tangents.cubic_count == 0 || tangents.cubic_count > info.count) {
        return Status::bad_data;
    }

    std::uint64_t stored = 0;
    for (std::size_t key = 0; key < tangents.cubic_count; ++key) {
        if (tangents.kind(key) > TangentKind::distinct) return Status::bad_data;
        stored += static_cast<unsigned>(tangents.kind(key));
    }
    tangents.stored = reader.bytes(stored * element_size(info.mode, info.format));
    return reader.status();
}

void insert_tangents(const Tangents& tangents, const PayloadInfo& info, std::uint8_t* decoded) {
    assert(tangents.cubic_count <= info.count);
    const std::size_t size = element_size(info.mode, info.format);
    std::uint8_t* values = decoded + (info.count - tangents.cubic_count) * size;
    const std::uint8_t* stored = tangents.stored.data() + tangents.stored.size();

    // From the last key down, no write reaches a value that has yet to move.
    for (std::size_t key = tangents.cubic_count; key-- > 0;) {
        std::uint8_t* in = values + 3 * key * size;
        std::uint8_t* out = in + 2 * size;
        std::memcpy(in + size, values + key * size, size);
        if (tangents.kind(key) == TangentKind::both_zero) {
            std::memset(in, 0, size);
            std::memset(out, 0, size);
            continue;
        }
        stored -= size;
        std::memcpy(out, stored, size);
        if (tangents.kind(key) == TangentKind::distinct) stored -= size;
        std::memcpy(in, stored, size);
    }
}

}  // namespace cubewarp
