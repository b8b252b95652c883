// Finds a group of tracks, and lays their headers' fields side by side. Each track starts where the last one ends, so
// this is the one step that must go track by track, and it does as little as it can.
#if defined(CUBEWARP_SIMPLE_HEADERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SIMPLE_HEADERS_INL
#undef CUBEWARP_SIMPLE_HEADERS_INL
#else
#define CUBEWARP_SIMPLE_HEADERS_INL
#endif

#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <span>

#include <hwy/cache_control.h>

#include "decoder/codec/packed.hpp"
#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE::simple {

constexpr std::size_t lanes = MaxLanes(floats);
constexpr std::size_t cache_line_size = 64;

// Whole vectors of any width. Larger groups are no faster.
constexpr std::size_t group_size = max_lanes;

// A value for each track of a group.
template <class Value>
struct alignas(64) Column : std::array<Value, group_size> {};

struct Headers {
    // What follows a header's first two bytes. A reference's chart is a byte below 8, and so looks like a varint.
    enum Field : std::uint8_t { count, resolution, axes, chart = axes + 6, fineness, steps, field_count = steps + 3 };

    std::size_t size = 0;
    Column<std::uint32_t> bits, flags, keys;
    std::array<Column<std::uint32_t>, field_count> fields;  // The four bytes from the start of each.
    Column<std::size_t> codes_start, codes_end;
};

// The first `size` of `bytes`, in a place where `overrun` more can be read. Only a payload's end needs the buffer.
template <std::size_t overrun, std::size_t capacity>
HWY_INLINE const std::uint8_t* with_overrun(std::span<const std::uint8_t> bytes, std::size_t size,
                                            std::array<std::uint8_t, capacity>& buffer) {
    if (size + overrun <= bytes.size()) [[likely]]
        return bytes.data();
    assert(size <= bytes.size() && size + overrun <= capacity);
    std::memset(&buffer[size], 0, overrun);
    std::memcpy(buffer.data(), bytes.data(), size);
    return buffer.data();
}

// Bit i is set if byte i would be a varint's last. Simple fields fit 48 bytes, and the bits after those are all set.
HWY_INLINE std::uint64_t varint_ends(const std::uint8_t* bytes) {
    constexpr hn::Full128<std::int8_t> block;
    std::uint64_t top_bits = 0;
    for (std::size_t i = 0; i < 48; i += 16) {
        std::array<std::uint8_t, 8> mask;
        StoreMaskBits(block, Lt(load_bytes(block, bytes + i), Zero(block)), mask.data());
        std::uint16_t sixteen = 0;
        std::memcpy(&sixteen, mask.data(), sizeof sixteen);
        top_bits |= std::uint64_t{sixteen} << i;
    }
    return ~top_bits;
}

// The varint of up to three bytes that starts a word.
HWY_INLINE std::uint32_t short_varint(std::uint32_t word) {
    const std::uint32_t ends = ~word & 0x808080;
    word &= ends ^ (ends - 1);
    return (word & 127) | (word >> 1 & 127 << 7) | (word >> 2 & 127 << 14);
}

// Copies a track's fields, and returns their size in bytes, or 0 if a varint is too long. A branch on the reference
// would be mispredicted, so its fields are copied even if they are not there.
HWY_INLINE std::size_t copy_fields(const std::uint8_t* bytes, bool has_reference, std::size_t track, Headers& headers) {
    std::uint64_t ends = varint_ends(bytes);
    const std::uint64_t long_varints = ~(ends | ends >> 1 | ends >> 2);
    std::array<std::size_t, Headers::field_count + 1> starts{};
    HWY_UNROLL(13)
    for (std::size_t field = 0; field < Headers::field_count; ++field, ends &= ends - 1) {
        std::memcpy(&headers.fields[field][track], bytes + starts[field], sizeof(std::uint32_t));
        starts[field + 1] = hwy::Num0BitsBelowLS1Bit_Nonzero64(ends) + 1;
    }
    const std::size_t reference_size = starts[Headers::field_count] - starts[Headers::chart];
    const std::size_t size = starts[Headers::chart] + static_cast<std::size_t>(has_reference) * reference_size;
    return long_varints << (64 - size) == 0 ? size : 0;
}

// Stops at a track that cannot be simple, that overruns `bytes`, or that has more keys than remain.
HWY_NOINLINE inline void find_headers(std::span<const std::uint8_t> bytes, std::uint32_t remaining, Headers& headers) {
    // What may be read of a header: two bytes, the 64 of varint_ends(), and a word.
    constexpr std::size_t reach = 70;
    std::array<std::uint8_t, 2 * reach> buffer;
    std::size_t track = 0;
    for (std::size_t at = 0; track < group_size && at < bytes.size(); ++track) {
        const std::span<const std::uint8_t> rest = bytes.subspan(at);
        const std::uint8_t* header = rest.size() < reach ? with_overrun<reach>(rest, rest.size(), buffer) : rest.data();
        // A processor does not foresee hops from header to header. These lines are about three real tracks ahead.
        for (std::size_t line = 8; line < 12; ++line) hwy::Prefetch(rest.data() + line * cache_line_size);

        const std::uint32_t bits = header[0];
        const std::uint32_t flags = header[1];
        if (bits >= 32 || (flags & ~packed_has_reference) != 1) break;
        const std::size_t fields_size = copy_fields(header + 2, (flags & packed_has_reference) != 0, track, headers);
        const std::uint32_t keys = short_varint(headers.fields[Headers::count][track]);
        const std::size_t codes_start = at + 2 + fields_size;
        at = codes_start + (keys * bits + 7) / 8;
        if (fields_size == 0 || keys == 0 || keys > remaining || at > bytes.size()) break;

        remaining -= keys;
        headers.bits[track] = bits;
        headers.flags[track] = flags;
        headers.keys[track] = keys;
        headers.codes_start[track] = codes_start;
        headers.codes_end[track] = at;
    }
    headers.size = track;
}

}  // namespace cubewarp::HWY_NAMESPACE::simple
HWY_AFTER_NAMESPACE();

#endif
