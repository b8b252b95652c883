#include "broadcast/protocol/datagram.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>

#include <zlib.h>

namespace cubewarp::broadcast {
namespace {

constexpr std::array<std::uint8_t, 4> signature{'C', 'W', 'B', protocol_version};

#pragma pack(push, 4)
struct WireHeader {
    std::array<std::uint8_t, 4> signature;
    std::uint32_t checksum;  // Of everything after it.
    std::uint32_t stream, block, block_size, frames;
    std::uint16_t part, parts;
    float start_seconds, end_seconds;
    std::uint64_t clock_microseconds;
};
#pragma pack(pop)
static_assert(sizeof(WireHeader) == datagram_header_size && std::endian::native == std::endian::little);

std::uint32_t checksum_of(std::span<const std::uint8_t> datagram) {
    const auto covered = datagram.subspan(offsetof(WireHeader, stream));
    return static_cast<std::uint32_t>(crc32(0, covered.data(), static_cast<uInt>(covered.size())));
}

}  // namespace

std::vector<std::uint8_t> write_datagram(const Datagram& datagram) {
    assert(datagram.block_size <= max_block_size && datagram.data.size() <= part_size);
    const WireHeader header{signature,
                            0,
                            datagram.stream,
                            datagram.block,
                            datagram.block_size,
                            datagram.frames,
                            datagram.part,
                            static_cast<std::uint16_t>(part_count(datagram.block_size)),
                            datagram.start_seconds,
                            datagram.end_seconds,
                            datagram.clock_microseconds};
    std::vector<std::uint8_t> bytes(sizeof header + datagram.data.size());
    std::memcpy(bytes.data(), &header, sizeof header);
    std::ranges::copy(datagram.data, bytes.begin() + sizeof header);
    const std::uint32_t checksum = checksum_of(bytes);
    std::memcpy(&bytes[offsetof(WireHeader, checksum)], &checksum, sizeof checksum);
    return bytes;
}

std::optional<Datagram> read_datagram(std::span<const std::uint8_t> bytes) {
    WireHeader header{};
    if (bytes.size() <= sizeof header) return std::nullopt;
    std::memcpy(&header, bytes.data(), sizeof header);
    if (header.signature != signature || header.checksum != checksum_of(bytes)) return std::nullopt;
    const auto data = bytes.subspan(sizeof header);
    const bool is_part = header.parts == part_count(header.block_size) && header.part < header.parts &&
                         data.size() == std::min(part_size, header.block_size - header.part * part_size);
    if (!is_part) return std::nullopt;
    return Datagram{header.stream,        header.block,       header.block_size,         header.frames, header.part,
                    header.start_seconds, header.end_seconds, header.clock_microseconds, data};
}

}  // namespace cubewarp::broadcast
