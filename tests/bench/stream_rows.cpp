// Whole tracks from a download's bytes to floats, against meshoptimizer's vertex codec and filter.
#include <algorithm>
#include <memory>
#include <stdexcept>

#include <brotli/decode.h>

#include "encoder/pipeline/encode.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/peer.hpp"
#include "tests/bench/peer_stream.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

// Returns the end of the keys.
Quat* decode_all(std::span<const Bytes> payloads, Quat* to) {
    for (const Bytes& payload : payloads) {
        PayloadInfo info;
        Status status = inspect_payload(payload, info);
        if (status == Status::ok)
            status = decode_payload(payload, {reinterpret_cast<std::uint8_t*>(to), info.decoded_size});
        if (status != Status::ok) throw std::runtime_error(describe(status));
        to += info.decoded_size / sizeof(Quat);
    }
    return to;
}

// We decode the payloads that `encode` writes by default. The peer decodes the same keys, at its default of 12 bits,
// so neither side decodes a repeated track twice.
struct StreamJob {
    std::vector<Bytes> ours;
    std::vector<PeerStream> peers;
    std::vector<Quat> keys;
    std::vector<std::int16_t> shorts;

    void add(Document model) {
        encode_document(model, {}, Workers());
        std::size_t room = 0;
        for (const View& view : model.views) room += view.data.size() / sizeof(Quat);
        Track decoded(room);
        const std::vector<Bytes> payloads = rotation_payloads(model);
        ours.insert(ours.end(), payloads.begin(), payloads.end());
        peers.emplace_back(std::span(decoded.data(), decode_all(payloads, decoded.data())), 12);
        keys.resize(keys.size() + peers.back().count);
        shorts.resize(4 * keys.size());
    }

    void decode_peer(bool from_brotli) {
        Quat* to = keys.data();
        for (PeerStream& stream : peers) {
            std::size_t size = stream.plain.size();
            if (from_brotli) {
                BrotliDecoderDecompress(stream.after_brotli.size(), stream.after_brotli.data(), &size,
                                        stream.plain.data());
            }
            if (meshopt_decodeVertexBuffer(shorts.data(), stream.count, 8, stream.plain.data(), size) != 0) {
                throw std::runtime_error("meshoptimizer refused its own stream");
            }
            meshopt_decodeFilterQuat(shorts.data(), stream.count, 8);
            shorts_to_floats(shorts.data(), 4 * stream.count, to->data());
            to += stream.count;
        }
    }

    void require_agreement() {
        decode_all(ours, keys.data());
        const std::vector<Quat> our_keys = keys;
        decode_peer(true);
        const auto agree = [](const Quat& a, const Quat& b) { return rotation_degrees(widen(a), widen(b)) < 0.15; };
        if (!std::ranges::equal(our_keys, keys, agree))
            throw std::runtime_error("the two sides decode to different keys");
    }
};

Row stream_decode() {
    const auto job = std::make_shared<StreamJob>();
    for (Document& model : load_models()) job->add(std::move(model));
    job->require_agreement();
    return {"stream_decode",
            job->keys.size(),
            {{"ours", [job] { decode_all(job->ours, job->keys.data()); }},
             {"peer", [job] { job->decode_peer(false); }},
             {"peer_brotli", [job] { job->decode_peer(true); }}}};
}

const Registration stream_rows([]() -> std::vector<Row> { return {stream_decode()}; });

}  // namespace
}  // namespace cubewarp::bench
