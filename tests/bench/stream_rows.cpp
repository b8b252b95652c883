// Whole tracks from a download's bytes to floats, against meshoptimizer's vertex codec and filter.
#include <algorithm>
#include <memory>
#include <stdexcept>

#include <brotli/decode.h>
#include <meshoptimizer.h>

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/peer.hpp"
#include "tests/bench/peer_stream.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

using Payload = std::vector<std::uint8_t>;

// The peer's default of 12 bits has about this error.
constexpr TrackGoal goal{0.05, Signs::linear};

// One payload for each clip, as in a file.
void add_ours(const Model& model, std::vector<Payload>& payloads) {
    for (const Clip& clip : model) {
        std::vector<CodedTrack> tracks;
        for (const Track& keys : clip) {
            auto track = has_half_turns(keys, goal.max_error_degrees) ? std::nullopt : fit_stream(keys, goal);
            tracks.push_back(track ? std::move(*track) : fit_to_error(keys, goal).value());
        }
        payloads.push_back(write_payload({Mode::rotations, Layout::stream}, tracks));
    }
}

Track all_keys(const Model& model) {
    Track keys;
    for (const Clip& clip : model) {
        for (const Track& track : clip) keys.insert(keys.end(), track.begin(), track.end());
    }
    return keys;
}

struct Job {
    std::vector<Payload> ours;
    std::vector<PeerStream> peers;
    std::vector<Quat> keys;
    std::vector<std::int16_t> shorts;

    void decode_ours() {
        auto* to = reinterpret_cast<std::uint8_t*>(keys.data());
        for (const Payload& payload : ours) {
            PayloadInfo info;
            Status status = inspect_payload(payload, info);
            if (status == Status::ok) status = decode_payload(payload, {to, info.decoded_size});
            if (status != Status::ok) throw std::runtime_error(describe(status));
            to += info.decoded_size;
        }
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
        decode_ours();
        const std::vector<Quat> our_keys = keys;
        decode_peer(true);
        const auto agree = [](const Quat& a, const Quat& b) { return rotation_degrees(widen(a), widen(b)) < 0.15; };
        if (!std::ranges::equal(our_keys, keys, agree))
            throw std::runtime_error("the two sides decode to different keys");
    }
};

Row stream_decode() {
    const auto job = std::make_shared<Job>();
    for (const Model& model : load_models()) {
        add_ours(model, job->ours);
        job->keys.resize(job->keys.size() + job->peers.emplace_back(all_keys(model), 12).count);
    }
    job->shorts.resize(4 * job->keys.size());
    job->require_agreement();
    return {"stream_decode",
            job->keys.size(),
            {{"ours", [job] { job->decode_ours(); }},
             {"peer", [job] { job->decode_peer(false); }},
             {"peer_brotli", [job] { job->decode_peer(true); }}}};
}

const Registration stream_rows([]() -> std::vector<Row> { return {stream_decode()}; });

}  // namespace
}  // namespace cubewarp::bench
