// The rotation tracks of real clips, from the payloads that `encode` writes to floats. Each model is encoded at the
// error that the peer has on it. Packed codes meet its quaternion filter, and streams its vertex codec and filter.
#include <cstring>
#include <map>
#include <memory>

#include "decoder/scene/scene.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/peer_stream.hpp"
#include "tests/bench/rotations.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

// A model's keys as the peer stores them. One stream for all its tracks is the peer's best form.
struct PeerModel {
    std::vector<std::int16_t> shorts;
    PeerStream stream;

    explicit PeerModel(std::span<const Quat> keys)
        : shorts(peer_codes(keys)), stream(PeerStream::of_vertices(bytes_of(shorts), 8)) {}
};

// Where the peer starts from.
enum class PeerInput : std::uint8_t { codes, stream, brotli };

// The accessor of each rotation channel's keys, in an order that encoding keeps.
std::vector<std::size_t> rotation_accessors(const Scene& scene) {
    std::vector<std::size_t> accessors;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::rotation) continue;
            const Sampler& sampler = clip.samplers[channel.sampler];
            if (sampler.interpolation == Interpolation::cubic) throw std::runtime_error("the peer has no cubic keys");
            accessors.push_back(sampler.output);
        }
    }
    if (accessors.empty()) throw std::runtime_error("it has no rotation tracks");
    return accessors;
}

struct ClipJob {
    std::vector<Bytes> payloads;
    std::vector<PeerModel> peers;
    Track source;  // The source of each key that the payloads hold. So neither side decodes a repeated track twice.
    Track decoded;
    Errors errors;

    void add(const Model& model, Layout layout) {
        const Scene scene(model.document);
        std::vector<Track> tracks;
        EncodeOptions options;
        options.layout = layout;
        options.rotation_error_degrees = 0;
        for (const std::size_t accessor : rotation_accessors(scene)) {
            Track& keys = tracks.emplace_back(scene.accessors[accessor].read<Quat>());
            for (Quat& key : keys) key = narrow(scalar::normalise(widen(key)));
            options.rotation_error_degrees = std::max(options.rotation_error_degrees, peer_degrees(keys));
        }
        errors.peer = std::max(errors.peer, options.rotation_error_degrees);

        const std::size_t start = source.size();
        add_payloads(model.encoded(options), tracks);
        peers.emplace_back(std::span(source).subspan(start));
        decoded.resize(source.size());
    }

    void add_payloads(const Document& coded, std::span<const Track> tracks) {
        const Scene scene(coded);
        const std::vector<std::size_t> accessors = rotation_accessors(scene);
        std::map<std::size_t, std::size_t> view_starts;  // In `source`.
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const Json& accessor = coded.json["accessors"][accessors[i]];
            if (accessor.value("normalized", false)) throw std::runtime_error("its rotations are not floats");
            const std::size_t view = uint_member(accessor, "bufferView");
            const auto [start, is_new] = view_starts.try_emplace(view, source.size());
            if (is_new) {
                payloads.push_back(coded.views[view].payload);
                source.resize(source.size() + coded.views[view].data.size() / sizeof(Quat), {0, 0, 0, 1});
            }
            const std::size_t first = start->second + accessor.value("byteOffset", std::size_t{0}) / sizeof(Quat);
            std::ranges::copy(tracks[i], &source[first]);
            errors.ours =
                std::max(errors.ours, largest_rotation_degrees(tracks[i], scene.accessors[accessors[i]].read<Quat>()));
        }
    }

    void decode_ours() {
        float* to = decoded.front().data();
        for (const Bytes& payload : payloads) to = decode_floats(payload, to);
    }

    void decode_peer(PeerInput input) {
        float* to = decoded.front().data();
        for (PeerModel& peer : peers) {
            if (input == PeerInput::brotli) peer.stream.undo_brotli();
            if (input != PeerInput::codes) peer.stream.decode(peer.shorts.data());
            peer_decode(peer.shorts, to);
            to += peer.shorts.size();
        }
    }

    // The stated errors are those of the work that is timed.
    void check() {
        decode_ours();
        const double ours = largest_rotation_degrees(source, decoded);
        decode_peer(PeerInput::brotli);
        if (ours > errors.ours || largest_rotation_degrees(source, decoded) > errors.peer * (1 + 1e-3)) {
            throw std::runtime_error("a side does not decode to its source's keys");
        }
    }
};

std::shared_ptr<ClipJob> clip_job(std::span<const Model> models, Layout layout) {
    auto job = std::make_shared<ClipJob>();
    for (const Model& model : models) {
        try {
            job->add(model, layout);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(model.path.string() + " cannot be timed: " + error.what());
        }
    }
    job->check();
    return job;
}

const Registration clip_rows({"packed_decode_clips", "stream_decode"}, []() -> std::vector<Row> {
    std::vector<Model> models;
    for (const auto& path : corpus_files("animation")) models.emplace_back(path);
    const bool from_corpus = !models.empty();
    if (!from_corpus) models.push_back(generated_character());

    const auto packed = clip_job(models, Layout::packed);
    const auto stream = clip_job(models, Layout::stream);
    return {{"packed_decode_clips",
             packed->source.size(),
             from_corpus,
             packed->errors,
             {{"ours", [packed] { packed->decode_ours(); }},
              {"peer", [packed] { packed->decode_peer(PeerInput::codes); }},
              {"memset", [packed] { std::memset(packed->decoded.data(), 1, packed->decoded.size() * sizeof(Quat)); }}}},
            {"stream_decode",
             stream->source.size(),
             from_corpus,
             stream->errors,
             {{"ours", [stream] { stream->decode_ours(); }},
              {"peer", [stream] { stream->decode_peer(PeerInput::stream); }},
              {"peer_brotli", [stream] { stream->decode_peer(PeerInput::brotli); }}}}};
});

}  // namespace
}  // namespace cubewarp::bench
