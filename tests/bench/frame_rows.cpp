// 24-bit tangent frames against meshoptimizer's two 8-bit octahedral filters. Both are within about 1°.
#include <cstring>
#include <memory>
#include <set>

#include "decoder/math/affine.hpp"
#include "decoder/scene/scene.hpp"
#include "encoder/codec/fit_frames.hpp"
#include "encoder/codec/write_payload.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/rotations.hpp"
#include "tests/bench/rows.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

// Three for the normal, and four for the tangent with its handedness.
constexpr std::size_t frame_floats = 7;

struct FrameJob {
    std::vector<std::vector<std::uint8_t>> payloads;  // One for each primitive.
    std::vector<Quat> normals, tangents;              // The source, four floats each, as the peer takes them.
    std::vector<std::int8_t> peer_normals, peer_tangents;
    std::vector<float> floats;

    void add(const FrameSet& frames) {
        const CodedTrack track = fit_frames_to_bits(frames, 24);
        payloads.push_back(write_payload({Mode::frames}, {&track, 1}));
        for (std::size_t i = 0; i < frames.rotations.size(); ++i) {
            const Affine axes = Affine::from({}, widen(frames.rotations[i]), {1, 1, 1});
            const Vec3 normal = axes.column(2);
            const Vec3 tangent = axes.column(0);
            normals.push_back(narrow({normal[0], normal[1], normal[2], 0}));
            tangents.push_back(narrow({tangent[0], tangent[1], tangent[2], frames.left_handed[i] ? -1.0 : 1.0}));
        }
    }

    void encode_peer() {
        peer_normals.resize(4 * normals.size());
        peer_tangents.resize(4 * normals.size());
        meshopt_encodeFilterOct(peer_normals.data(), normals.size(), 4, 8, normals.front().data());
        meshopt_encodeFilterOct(peer_tangents.data(), normals.size(), 4, 8, tangents.front().data());
        floats.resize(frame_floats * normals.size() + 1);
    }

    // To interleaved frames.
    void decode_ours() {
        float* to = floats.data();
        for (const auto& payload : payloads) to = decode_floats(payload, to);
    }

    // To all the normals, a spare float, and all the tangents. Like the quaternion filter, this one works in place.
    void decode_peer() {
        for (std::size_t first = 0; first < normals.size(); first += peer_run) {
            const std::size_t count = std::min(peer_run, normals.size() - first);
            meshopt_decodeFilterOct(&peer_normals[4 * first], count, 4);
            meshopt_decodeFilterOct(&peer_tangents[4 * first], count, 4);
            bytes_to_frames(&peer_normals[4 * first], &peer_tangents[4 * first], count, &floats[3 * first],
                            &floats[peer_tangents_start() + 4 * first]);
        }
    }

    std::size_t peer_tangents_start() const { return 3 * normals.size() + 1; }

    double largest_degrees(const std::vector<Quat>& source, std::size_t start, std::size_t stride) const {
        double largest = 0;
        for (std::size_t i = 0; i < source.size(); ++i) {
            const float* decoded = &floats[start + i * stride];
            largest = std::max(largest, vector_degrees({source[i][0], source[i][1], source[i][2]},
                                                       {decoded[0], decoded[1], decoded[2]}));
        }
        return largest;
    }
};

Row frame_decode(const std::string& name, std::span<const FrameSet> primitives, bool from_corpus) {
    const auto job = std::make_shared<FrameJob>();
    for (const FrameSet& frames : primitives) job->add(frames);
    job->encode_peer();

    Errors errors;
    job->decode_ours();
    errors.ours = std::max(job->largest_degrees(job->normals, 0, frame_floats),
                           job->largest_degrees(job->tangents, 3, frame_floats));
    job->decode_peer();
    errors.peer = std::max(job->largest_degrees(job->normals, 0, 3),
                           job->largest_degrees(job->tangents, job->peer_tangents_start(), 4));

    const auto ours = [job] { job->decode_ours(); };
    const auto peer = [job] { job->decode_peer(); };
    const auto fill = [job] { std::memset(job->floats.data(), 1, job->floats.size() * sizeof(float)); };
    return {name, job->normals.size(), from_corpus, errors, {{"ours", ours}, {"peer", peer}, {"memset", fill}}};
}

// Both sides get orthonormal frames, so that neither is charged for a skewed tangent.
FrameSet read_frames(const Accessor& normal_accessor, const Accessor& tangent_accessor) {
    const auto normals = normal_accessor.read<std::array<float, 3>>();
    const auto tangents = tangent_accessor.read<Quat>();
    const auto unit = [](const Vec3& v) { return scaled(v, 1 / length(v)); };
    FrameSet frames;
    for (std::size_t i = 0; i < normals.size(); ++i) {
        const Vec3 normal = unit(to_vec3(normals[i]));
        const Vec3 tangent = unit(cross(cross(normal, {tangents[i][0], tangents[i][1], tangents[i][2]}), normal));
        if (!std::isfinite(length(tangent))) continue;
        frames.rotations.push_back(frame_rotation(normal, tangent));
        frames.left_handed.push_back(tangents[i][3] < 0);
    }
    return frames;
}

std::vector<FrameSet> corpus_frames() {
    std::vector<FrameSet> primitives;
    const std::vector<std::filesystem::path> files = corpus_files("tangents");
    for (const auto& path : files) {
        const Scene scene(Model(path).document);
        std::set<std::size_t> seen;
        for (const Mesh& mesh : scene.meshes) {
            for (const Primitive& primitive : mesh.primitives) {
                if (!scene.has(primitive.normal, 3) || !scene.has(primitive.tangent, 4)) continue;
                if (!seen.insert(primitive.tangent).second) continue;
                FrameSet frames = read_frames(scene.accessors[primitive.normal], scene.accessors[primitive.tangent]);
                if (!frames.rotations.empty()) primitives.push_back(std::move(frames));
            }
        }
    }
    if (!files.empty() && primitives.empty()) throw std::runtime_error("no model in the corpus's tangents has any");
    return primitives;
}

std::vector<FrameSet> random_frames(std::size_t count) {
    return {{test::Random(2).rotations(count), std::vector<bool>(count)}};
}

const Registration frame_rows({"frame_decode", "frame_decode_out_of_cache", "frame_decode_1deg"},
                              []() -> std::vector<Row> {
                                  const std::vector<FrameSet> in_cache = random_frames(1 << 14);
                                  const std::vector<FrameSet> corpus = corpus_frames();
                                  return {frame_decode("frame_decode", in_cache, false),
                                          frame_decode("frame_decode_out_of_cache", random_frames(1 << 22), false),
                                          frame_decode("frame_decode_1deg", corpus.empty() ? in_cache : corpus,
                                                       !corpus.empty())};
                              });

}  // namespace
}  // namespace cubewarp::bench
