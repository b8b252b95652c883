// Any bytes as a payload. One that is accepted decodes to unit vectors, and to the same ones in the other layout.
// Vertices and vectors have only one layout, and decode to finite floats. A clip decodes to a sound table. A mesh
// decodes to sound indices and finite floats, whatever its memory held.
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "decoder/codec/modes.hpp"
#include "decoder/codec/payload.hpp"
#include "encoder/codec/relayout.hpp"
#include "tests/support/clip_checks.hpp"
#include "tests/support/mesh_checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace cubewarp;
    ByteReader reader({data, size});
    PayloadHeader header;
    if (read_header(reader, header) != Status::ok || header.info.decoded_size > 1 << 18) return 0;
    const PayloadInfo& info = header.info;
    if (info.mode == Mode::mesh) {
        if (Status status = Status::ok; !test::mesh_decoding_fault({data, size}, status).empty()) std::abort();
        return 0;
    }
    std::vector<std::uint8_t> decoded(info.decoded_size);
    if (decode_payload({data, size}, decoded) != Status::ok) return 0;

    if (info.mode == Mode::clip) {
        if (!test::clip_table_fault(decoded).empty()) std::abort();
        return 0;
    }
    if (!has_digits(info.mode)) {
        for (std::size_t i = 0; i < 3 * std::size_t{info.count - header.tangents.cubic_count}; ++i) {
            float value = 0;
            std::memcpy(&value, &decoded[i * sizeof value], sizeof value);
            if (!std::isfinite(value)) std::abort();
        }
        return 0;
    }

    const std::size_t components = info.mode == Mode::frames ? 3 : 4;
    for (std::size_t i = 0; info.format == Format::float32 && i < info.count - header.tangents.cubic_count; ++i) {
        Quat q{};
        std::memcpy(q.data(), &decoded[i * element_size(info.mode, info.format)], components * sizeof(float));
        if (!(std::abs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-5F)) std::abort();
    }

    const auto other = relayout({data, size}, info.layout == Layout::stream ? Layout::packed : Layout::stream);
    if (!other) return 0;
    std::vector<std::uint8_t> again(info.decoded_size);
    if (decode_payload(*other, again) != Status::ok || again != decoded) std::abort();
    return 0;
}
