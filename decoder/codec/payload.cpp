// The codec's front door. It reads the common header, lets the mode's decoder write the values back to back, and then
// spreads them out to make room for any cubic tangents.
#include "decoder/codec/payload.hpp"

#include <limits>

#include "decoder/codec/meshes/mesh.hpp"

namespace cubewarp {

const char* describe(Status status) noexcept {
    switch (status) {
        case Status::ok: return "the payload is sound";
        case Status::truncated: return "the payload is cut short";
        case Status::unsupported: return "the payload is damaged, or needs a newer decoder";
        case Status::bad_grid: return "the payload has a grid outside the format's limits";
        case Status::bad_data: return "the payload's data is inconsistent";
        case Status::excess_bytes: return "the payload has bytes after its end";
        case Status::wrong_size: return "the payload does not decode to the expected size";
    }
    return "unknown status";
}

Status read_header(ByteReader& reader, PayloadHeader& header) {
    const unsigned version = reader.byte();
    const unsigned mode = reader.byte();
    const unsigned flags = reader.byte();
    if (reader.status() != Status::ok) return reader.status();
    if (version != payload_version || !is_known_mode(mode)) return Status::unsupported;
    if (flags > (payload_is_stream | payload_is_snorm16 | payload_has_tangents)) return Status::unsupported;

    PayloadInfo& info = header.info;
    info.mode = static_cast<Mode>(mode);
    info.layout = (flags & payload_is_stream) != 0 ? Layout::stream : Layout::packed;
    info.format = (flags & payload_is_snorm16) != 0 ? Format::snorm16 : Format::float32;
    if (info.layout == Layout::packed && !traits_of(info.mode).allows_packed) return Status::unsupported;
    if (element_size(info.mode, info.format) == 0) return Status::unsupported;
    info.count = reader.varint();
    if (reader.status() != Status::ok) return reader.status();
    if (info.count == 0) return Status::bad_data;

    header.tangents = {};
    if ((flags & payload_has_tangents) != 0) {
        if (const Status status = read_tangents(reader, info, header.tangents); status != Status::ok) return status;
    }
    const std::uint64_t elements = info.count + 2 * std::uint64_t{header.tangents.cubic_count};
    const std::uint64_t size = elements * element_size(info.mode, info.format);
    if (size > std::numeric_limits<std::uint32_t>::max()) return Status::bad_data;
    info.decoded_size = static_cast<std::uint32_t>(size);
    return Status::ok;
}

Status inspect_payload(std::span<const std::uint8_t> payload, PayloadInfo& info) noexcept {
    ByteReader reader(payload);
    PayloadHeader header;
    const Status status = read_header(reader, header);
    if (status == Status::ok) info = header.info;
    return status;
}

std::uint64_t scratch_size(std::span<const std::uint8_t> payload) noexcept {
    ByteReader reader(payload);
    PayloadHeader header;
    if (read_header(reader, header) != Status::ok || header.info.mode != Mode::mesh) return 0;
    return meshes::scratch_size(reader, header.info.decoded_size);
}

Status decode_payload(std::span<const std::uint8_t> payload, std::span<std::uint8_t> destination) noexcept {
    return decode_payload(payload, destination, {});
}

Status decode_payload(std::span<const std::uint8_t> payload, std::span<std::uint8_t> destination,
                      std::span<std::uint8_t> scratch) noexcept {
    ByteReader reader(payload);
    PayloadHeader header;
    if (const Status status = read_header(reader, header); status != Status::ok) return status;
    if (destination.size() != header.info.decoded_size) return Status::wrong_size;

    const Status status =
        traits_of(header.info.mode).decode(payload, reader.position(), header.info, destination.data(), scratch);
    if (status == Status::ok) insert_tangents(header.tangents, header.info, destination.data());
    return status;
}

}  // namespace cubewarp
