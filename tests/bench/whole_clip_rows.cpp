// Whole clips, from the payloads that `pack` writes to floats, against meshoptimizer's vertex codec and filters.
//
// The peer stores a model's clips as gltfpack does without resampling, and `pack` is held to the pose error that this
// gives. The peer is spared all that gltfpack puts in the JSON: the channels' targets, and where each one's keys lie.
#include <cstring>
#include <map>
#include <memory>

#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/read.hpp"
#include "encoder/measure/measure.hpp"
#include "samples/generator/walker.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/peer_stream.hpp"
#include "tests/bench/rotations.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

// gltfpack's default, for translations and scales.
constexpr int peer_vector_bits = 16;

// gltfpack keeps one key of a track that stays this close to it. Its margin for rotations is wider.
constexpr float still_margin = 1e-4F;

// Morph weights are kept as floats, as times are.
enum KeyKind : std::uint8_t { rotation_keys, vector_keys, plain_keys, key_kinds };

KeyKind kind_of(Path path) {
    if (path == Path::rotation) return rotation_keys;
    return path == Path::translation || path == Path::scale ? vector_keys : plain_keys;
}

bool is_still(std::span<const float> keys, std::size_t width) {
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (std::abs(keys[i] - keys[i % width]) > still_margin) return false;
    }
    return true;
}

// One stream for each kind of key in all the model's clips, which is the peer's best form.
class PeerClips {
  public:
    explicit PeerClips(const Scene& scene) {
        for (const Clip& clip : scene.clips) {
            for (const Channel& channel : clip.channels) {
                const Sampler& sampler = clip.samplers[channel.sampler];
                if (sampler.interpolation == Interpolation::cubic)
                    throw std::runtime_error("the peer has no cubic keys");
                if (add(scene, sampler.output, kind_of(channel.path)).moves) add(scene, sampler.input, plain_keys);
            }
        }

        std::vector<Quat> rotations(keys_[rotation_keys].size() / 4);
        for (std::size_t i = 0; i < rotations.size(); ++i) {
            const float* key = &keys_[rotation_keys][4 * i];
            rotations[i] = narrow(scalar::normalise({key[0], key[1], key[2], key[3]}));
        }
        if (!rotations.empty()) shorts_ = peer_codes(rotations);
        std::vector<float>& vectors = keys_[vector_keys];
        std::vector<std::uint32_t> filtered(vectors.size());
#if MESHOPTIMIZER_VERSION >= 1000
        meshopt_encodeFilterExp(filtered.data(), vectors.size() / 3, 12, peer_vector_bits, vectors.data(),
                                meshopt_EncodeExpSharedVector);
#else
        meshopt_encodeFilterExp(filtered.data(), vectors.size() / 3, 12, peer_vector_bits, vectors.data());
#endif
        streams_ = {PeerStream::of_vertices(bytes_of(shorts_), 8), PeerStream::of_vertices(bytes_of(filtered), 12),
                    PeerStream::of_vertices(bytes_of(keys_[plain_keys]), 4)};
    }

    std::size_t key_count() const {
        return keys_[rotation_keys].size() / 4 + keys_[vector_keys].size() / 3;
    }

    void undo_brotli() {
        for (PeerStream& stream : streams_) stream.undo_brotli();
    }

    void decode() {
        streams_[rotation_keys].decode(shorts_.data());
        peer_decode(shorts_, keys_[rotation_keys].data());
        streams_[vector_keys].decode(keys_[vector_keys].data());
        meshopt_decodeFilterExp(keys_[vector_keys].data(), keys_[vector_keys].size() / 3, 12);
        streams_[plain_keys].decode(keys_[plain_keys].data());
    }

    // The document with the keys that decode() gives.
    Document decoded(Document document) {
        decode();
        for (const auto& [index, place] : places_) {
            if (place.kind == plain_keys) continue;
            const Accessor source(document, index);
            std::vector<float> keys(source.count * source.width);
            for (std::size_t i = 0; i < keys.size(); ++i)
                keys[i] = keys_[place.kind][place.first + (place.moves ? i : i % source.width)];
            const auto bytes = bytes_of(keys);
            View view;
            view.data = Bytes({bytes.begin(), bytes.end()});
            const Json accessor{{"bufferView", document.add_view(view)},
                                {"componentType", Component::float32},
                                {"count", source.count},
                                {"type", place.kind == rotation_keys ? "VEC4" : "VEC3"}};
            document.json["accessors"][index] = accessor;
        }
        return document;
    }

  private:
    struct Place {
        KeyKind kind;
        std::size_t first;
        bool moves;
    };

    // Keys that were added before are not stored again, even if another accessor has them.
    const Place& add(const Scene& scene, std::size_t index, KeyKind kind) {
        std::vector<float> keys = scene.accessors[index].read<float>();
        const bool moves = !is_still(keys, scene.accessors[index].width);
        if (!moves) keys.resize(scene.accessors[index].width);
        const auto [first, is_new] = firsts_[kind].try_emplace(keys, keys_[kind].size());
        if (is_new) keys_[kind].insert(keys_[kind].end(), keys.begin(), keys.end());
        return places_[index] = {kind, first->second, moves};
    }

    std::array<std::vector<float>, key_kinds> keys_;
    std::array<std::map<std::vector<float>, std::size_t>, key_kinds> firsts_;
    std::map<std::size_t, Place> places_;  // By accessor.
    std::vector<std::int16_t> shorts_;
    std::array<PeerStream, key_kinds> streams_;
};

// With the source's meshes on both sides.
Measurement pose_error(const Scene& source, const Document& result) {
    Limits limits;
    limits.pose.percent = 100;  // This asks for the model's size.
    for (Measurement& measurement : measure(source, Scene(result), {Topic::pose}, Workers(), limits).list) {
        if (measurement.topic == Topic::pose) return std::move(measurement);
    }
    throw std::runtime_error("nothing in it moves");
}

struct WholeClipJob {
    std::vector<Bytes> payloads;
    std::vector<PeerClips> peers;
    std::vector<float> floats;
    std::size_t key_count = 0;
    Errors errors{.unit = "percent"};

    void add(const Model& model) {
        const Scene scene(model.document);
        PeerClips& peer = peers.emplace_back(scene);
        key_count += peer.key_count();
        const Measurement theirs = pose_error(scene, peer.decoded(model.document));

        PackOptions options;
        options.tolerance_distance = theirs.error.largest;
        const Document packed = model.packed(options);
        errors.peer = std::max(errors.peer, 100 * theirs.error.largest / theirs.size);
        errors.ours = std::max(errors.ours, 100 * pose_error(scene, packed).error.largest / theirs.size);
        for (const View& view : packed.views) {
            if (!holds_clip(view)) continue;
            payloads.push_back(view.payload);
            floats.resize(floats.size() + view.data.size() / sizeof(float));
        }
    }

    void decode_ours() {
        float* to = floats.data();
        for (const Bytes& payload : payloads) to = decode_floats(payload, to);
    }

    void decode_peer(bool from_brotli) {
        for (PeerClips& peer : peers) {
            if (from_brotli) peer.undo_brotli();
            peer.decode();
        }
    }
};

const Registration whole_clip_rows({"clip_decode"}, []() -> std::vector<Row> {
    const auto job = std::make_shared<WholeClipJob>();
    const std::vector<std::filesystem::path> files = corpus_files("animation");
    for (const auto& path : files) naming_file(path, [&] { job->add(Model(path)); });
    if (files.empty()) job->add(Model(samples::skinned_walk().glb()));
    return {{"clip_decode",
             job->key_count,
             !files.empty(),
             job->errors,
             {{"ours", [job] { job->decode_ours(); }},
              {"peer", [job] { job->decode_peer(false); }},
              {"peer_brotli", [job] { job->decode_peer(true); }},
              {"memset", [job] { std::memset(job->floats.data(), 1, job->floats.size() * sizeof(float)); }}}}};
});

}  // namespace
}  // namespace cubewarp::bench
