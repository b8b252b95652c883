// Decoding a flipbook to floats, per vertex per frame. The peer holds the same targets as meshoptimizer's vertex codec
// would for gltfpack, as shorts, here on a lattice whose error is about 1% of the diagonal.
#include <cmath>
#include <memory>
#include <stdexcept>

#include <meshoptimizer.h>

#include "decoder/gltf/read.hpp"
#include "decoder/math/affine.hpp"
#include "encoder/codec/vertices/write_vertices.hpp"
#include "samples/generator/cloth.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

struct FlipbookJob {
    // A cubic lattice misses by √3/2 of its step, which makes 0.018, or 1% of the cloth's diagonal.
    static constexpr float peer_step = 0.0207F;

    std::vector<std::uint8_t> ours, peer;
    std::vector<std::array<std::int16_t, 4>> shorts;
    std::vector<Float3> offsets;
    Errors errors{0, 0, "scene units"};

    explicit FlipbookJob(const Document& document) {
        wavelet::Motion motion{};
        for (const Json& target : document.json["meshes"][0]["primitives"][0]["targets"]) {
            const auto frame = Accessor(document, uint_member(target, "POSITION")).read<Float3>();
            motion.offsets.insert(motion.offsets.end(), frame.begin(), frame.end());
            motion.vertex_count = frame.size();
            ++motion.frame_count;
        }
        offsets.resize(motion.offsets.size());

        const auto steps = [](float value) { return static_cast<std::int16_t>(std::lround(value / peer_step)); };
        for (const auto& [x, y, z] : motion.offsets) shorts.push_back({steps(x), steps(y), steps(z), 0});
        peer.resize(meshopt_encodeVertexBufferBound(shorts.size(), 8));
        peer.resize(meshopt_encodeVertexBuffer(peer.data(), peer.size(), shorts.data(), shorts.size(), 8));
        decode_peer();
        errors.peer = largest_distance(motion.offsets);

        motion.bound = static_cast<float>(errors.peer);
        ours = wavelet::write_vertices(motion, Workers()).value_or(ours);
        decode_ours();
        errors.ours = largest_distance(motion.offsets);
    }

    double largest_distance(std::span<const Float3> source) const {
        double largest = 0;
        for (std::size_t i = 0; i < source.size(); ++i) {
            largest = std::max(largest, length(minus(to_vec3(source[i]), to_vec3(offsets[i]))));
        }
        return largest;
    }

    void decode_ours() {
        const std::span bytes(reinterpret_cast<std::uint8_t*>(offsets.data()), offsets.size() * sizeof offsets[0]);
        if (decode_payload(ours, bytes) != Status::ok) throw std::runtime_error("the flipbook did not decode");
    }

    void decode_peer() {
        if (meshopt_decodeVertexBuffer(shorts.data(), shorts.size(), 8, peer.data(), peer.size()) != 0) {
            throw std::runtime_error("meshoptimizer refused its own stream");
        }
        for (std::size_t i = 0; i < shorts.size(); ++i) {
            for (std::size_t k = 0; k < 3; ++k) offsets[i][k] = peer_step * static_cast<float>(shorts[i][k]);
        }
    }
};

// For 10,000 vertices, 100 times the speed of playback at 30 frames a second is 33 ns.
const Registration vertex_rows({"vertices_decode"}, []() -> std::vector<Row> {
    const auto job =
        std::make_shared<FlipbookJob>(read_document(Bytes(samples::waving_cloth(99, 99, 64, false).glb())));
    const auto ours = [job] { job->decode_ours(); };
    const auto peer = [job] { job->decode_peer(); };
    return {{"vertices_decode", job->offsets.size(), false, job->errors, {{"ours", ours}, {"peer", peer}}}};
});

}  // namespace
}  // namespace cubewarp::bench
