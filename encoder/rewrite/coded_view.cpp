#include "encoder/rewrite/coded_view.hpp"

#include <stdexcept>

#include <cubewarp/error.hpp>

#include "decoder/gltf/views.hpp"

namespace cubewarp {

CodedView::CodedView(std::vector<std::uint8_t> payload) {
    const Bytes stored(std::move(payload));
    PayloadInfo info;
    // The size is all that can be wrong with a header that the encoder wrote.
    if (inspect_payload(stored, info) != Status::ok) throw Error("", "one clip or mesh would decode to over 4 GiB");
    const Bytes data = Bytes::filled(info.decoded_size, [&](std::span<std::uint8_t> bytes) {
        const Status status = decode_any_payload(stored, bytes);
        if (status != Status::ok) throw std::logic_error(describe(status));
    });
    view = {data, stored, cubewarp_extension};
    mode = info.mode;
}

CodedView CodedView::section(std::size_t offset, std::size_t size) const {
    CodedView part;
    part.view = {view.data.slice(offset, size), view.payload, view.compression, offset, view.data.size()};
    part.mode = mode;
    return part;
}

}  // namespace cubewarp
