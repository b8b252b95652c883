// Reading the payload to its end finds most faults. What a decoder lets pass in the packed layout, which is padding
// that is not zero and codes beyond their grid, is then looked for separately.
#include "encoder/validate/payload.hpp"

#include <algorithm>

#include "decoder/codec/digits.hpp"
#include "decoder/codec/scalar.hpp"
#include "decoder/gltf/views.hpp"

namespace cubewarp {
namespace {

std::string_view label_of(Status status) {
    switch (status) {
        case Status::truncated: return "PAYLOAD_TRUNCATED";
        case Status::unsupported: return "PAYLOAD_UNSUPPORTED";
        case Status::bad_grid: return "PAYLOAD_GRID";
        case Status::excess_bytes: return "PAYLOAD_EXCESS";
        default: return "PAYLOAD_DATA";
    }
}

// Where the header of a track of frames ends: after two bytes, its count, its resolution and two varints for each axis.
std::size_t frame_header_size(ByteReader reader) {
    reader.bytes(2);
    for (int field = 0; field < 2 + 2 * 3; ++field) reader.varint();
    return reader.position();
}

// The tracks are known to be sound.
std::optional<PayloadFault> find_packed_fault(std::span<const std::uint8_t> payload, ByteReader reader,
                                              const PayloadInfo& info) {
    if (info.mode == Mode::frames) {
        const std::size_t end = frame_header_size(reader);
        const auto padding = payload.subspan(end, padding_before_frame_codes(end));
        if (std::ranges::count(padding, 0) != std::ssize(padding))
            return {{"PAYLOAD_DATA", "the padding before the codes is not zero"}};
    }
    PackedTrack track;
    for (std::uint32_t done = 0;
         done < info.count && read_packed_track(reader, info.mode, info.count - done, track) == Status::ok;
         done += track.count) {
        for (std::size_t i = 0; i < track.count; ++i) {
            if (scalar::read_code(track.codes, track.bits, i) < track.grid.code_count()) continue;
            return {
                {"CODE_RANGE", "the code of key " + std::to_string(done + i) + " names a chart that its grid lacks"}};
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<PayloadFault> find_payload_fault(std::span<const std::uint8_t> payload,
                                               std::vector<std::uint8_t>& decoded) {
    ByteReader reader(payload);
    PayloadHeader header;
    std::vector<DigitTrack> tracks;
    Status status = read_header(reader, header);
    if (status == Status::ok && has_digits(header.info.mode)) status = read_digits(payload, tracks);
    if (status == Status::ok) {
        decoded.resize(header.info.decoded_size);
        status = decode_any_payload(payload, decoded);
    }
    if (status != Status::ok) return {{label_of(status), describe(status)}};
    return header.info.layout == Layout::packed ? find_packed_fault(payload, reader, header.info) : std::nullopt;
}

}  // namespace cubewarp
