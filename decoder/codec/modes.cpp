// Gives each mode's decoder the one signature that the table of modes holds.
#include "decoder/codec/modes.hpp"

#include "decoder/codec/clips/clip.hpp"
#include "decoder/codec/meshes/mesh.hpp"
#include "decoder/codec/packed.hpp"
#include "decoder/codec/stream/stream.hpp"
#include "decoder/codec/vectors/vectors.hpp"
#include "decoder/codec/vertices/vertices.hpp"

namespace cubewarp {

Status decode_digit_elements(std::span<const std::uint8_t> payload, std::size_t header_size, const PayloadInfo& info,
                             std::uint8_t* destination, std::span<std::uint8_t> /*scratch*/) {
    // Packed frames are aligned from the payload's first byte, so the reader counts from there.
    ByteReader reader(payload);
    reader.bytes(header_size);
    if (info.layout == Layout::packed) return decode_packed(reader, info, destination);
    return stream::decode_stream(reader, info, destination);
}

// This mode's header can travel without its blocks, so its parser starts from the first byte again.
Status decode_vertex_elements(std::span<const std::uint8_t> payload, std::size_t /*header_size*/,
                              const PayloadInfo& /*info*/, std::uint8_t* destination,
                              std::span<std::uint8_t> /*scratch*/) {
    return vertices::decode(payload, destination);
}

Status decode_vector_elements(std::span<const std::uint8_t> payload, std::size_t header_size, const PayloadInfo& info,
                              std::uint8_t* destination, std::span<std::uint8_t> /*scratch*/) {
    return vectors::decode(ByteReader(payload.subspan(header_size)), info, destination);
}

Status decode_clip_elements(std::span<const std::uint8_t> payload, std::size_t header_size, const PayloadInfo& info,
                            std::uint8_t* destination, std::span<std::uint8_t> /*scratch*/) {
    return clips::decode(ByteReader(payload.subspan(header_size)), {destination, info.decoded_size});
}

Status decode_mesh_elements(std::span<const std::uint8_t> payload, std::size_t header_size, const PayloadInfo& info,
                            std::uint8_t* destination, std::span<std::uint8_t> scratch) {
    return meshes::decode(ByteReader(payload.subspan(header_size)), {destination, info.decoded_size}, scratch);
}

}  // namespace cubewarp
