// Whole tracks from a download's bytes to floats, against meshoptimizer's vertex codec and filter.
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <set>
#include <stdexcept>

#include <brotli/decode.h>
#include <brotli/encode.h>
#include <meshoptimizer.h>
#include <nlohmann/json.hpp>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/half_turns.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/bench/peer.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

using Track = std::vector<Quat>;
using Clip = std::vector<Track>;
using Model = std::vector<Clip>;
using Payload = std::vector<std::uint8_t>;

// The peer's default of 12 bits has about this error.
constexpr TrackGoal goal{0.05, Signs::linear};

Track continuous(Track keys) {
    Vec4 previous{0, 0, 0, 1};
    for (Quat& key : keys) {
        const Vec4 unit = scalar::normalise(widen(key));
        previous = dot(unit, previous) < 0 ? negate(unit) : unit;
        key = narrow(previous);
    }
    return keys;
}

// Both sides decode a track that several clips share only once.
Model read_model(const std::filesystem::path& path) {
    const Document document = read_document(path);
    std::set<Track> seen;
    Model model;
    for (const Json& animation : document.json.at("animations")) {
        Clip clip;
        for (const Json& channel : animation.at("channels")) {
            if (channel.at("target").at("path") != "rotation") continue;
            const Json& sampler = animation.at("samplers").at(channel.at("sampler").get<std::size_t>());
            if (sampler.value("interpolation", "") == "CUBICSPLINE") continue;
            Track keys = continuous(Accessor(document, sampler.at("output").get<std::size_t>()).read<Quat>());
            if (seen.insert(keys).second) clip.push_back(std::move(keys));
        }
        if (!clip.empty()) model.push_back(std::move(clip));
    }
    return model;
}

// Clips of a second or two, in which nearly half the joints hold still.
Model generate_model() {
    test::Random random(4);
    Model model(100, Clip(60));
    for (Clip& clip : model) {
        const std::size_t count = 20 + random.below(100);
        for (Track& track : clip) {
            const bool moves = random.below(100) < 55;
            track = moves ? random.motion(count, random.between(0.02, 0.6)) : Track(2, narrow(random.rotation()));
        }
    }
    return model;
}

std::vector<Model> load_models() {
    const char* named = std::getenv("CUBEWARP_CORPUS");  // NOLINT(concurrency-mt-unsafe): no thread has started.
    const auto folder = std::filesystem::path(named != nullptr ? named : "../shared/corpus") / "animation";
    if (!std::filesystem::is_directory(folder)) return {generate_model()};
    std::vector<Model> models;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".glb") models.push_back(read_model(entry.path()));
    }
    return models;
}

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

// All of a model's tracks in one stream, which is the peer's best form.
struct PeerStream {
    std::size_t count = 0;
    Payload plain, after_brotli;

    explicit PeerStream(const Model& model) {
        Track keys;
        for (const Clip& clip : model) {
            for (const Track& track : clip) keys.insert(keys.end(), track.begin(), track.end());
        }
        count = keys.size();
        std::vector<std::int16_t> shorts(4 * count);
        meshopt_encodeFilterQuat(shorts.data(), count, 8, 12, keys.front().data());
        plain.resize(meshopt_encodeVertexBufferBound(count, 8));
#if MESHOPTIMIZER_VERSION >= 1000
        plain.resize(meshopt_encodeVertexBufferLevel(plain.data(), plain.size(), shorts.data(), count, 8, 3, 1));
#else
        plain.resize(meshopt_encodeVertexBuffer(plain.data(), plain.size(), shorts.data(), count, 8));
#endif
        std::size_t size = BrotliEncoderMaxCompressedSize(plain.size());
        after_brotli.resize(size);
        BrotliEncoderCompress(9, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, plain.size(), plain.data(), &size,
                              after_brotli.data());
        after_brotli.resize(size);
    }
};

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
        job->keys.resize(job->keys.size() + job->peers.emplace_back(model).count);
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
