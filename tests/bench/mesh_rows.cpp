// Whole meshes, from the payloads that `pack` writes to the arrays that a GPU reads, against Draco.
//
// Here the peer is fitted to us, since its precision comes in whole bits: each primitive gets the most that leave its
// positions no better than ours.
#include <cstring>
#include <memory>
#include <numeric>
#include <set>

#include "decoder/gltf/read.hpp"
#include "decoder/math/box.hpp"
#include "decoder/pairing/point_tree.hpp"
#include "decoder/scene/scene.hpp"
#include "samples/generator/walker.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/peer_mesh.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

// meshoptimizer's positions are shorts.
constexpr int most_position_bits = 16;

Meaning meaning_of(const Attribute& attribute) {
    if (attribute.target != none) return Meaning::morph;
    if (attribute.name == "POSITION") return Meaning::position;
    if (attribute.name == "NORMAL") return Meaning::normal;
    if (attribute.name == "TANGENT") return Meaning::tangent;
    if (attribute.name.starts_with("TEXCOORD")) return Meaning::uv;
    return attribute.name.starts_with("JOINTS") ? Meaning::joints : Meaning::fraction;
}

PlainMesh plain_mesh(const Scene& scene, const Primitive& primitive) {
    if (primitive.topology != Primitive::triangles) throw std::runtime_error("the peers are given only triangles");
    PlainMesh mesh;
    mesh.vertex_count = scene.accessors[primitive.position].count;
    if (primitive.indices != none) {
        const std::vector<float> indices = scene.accessors[primitive.indices].read<float>();
        mesh.indices.assign(indices.begin(), indices.end());
    } else {
        mesh.indices.resize(mesh.vertex_count);
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    }
    for (const Attribute& attribute : primitive.attributes) {
        const Accessor& accessor = scene.accessors[attribute.accessor];
        mesh.attributes.push_back({meaning_of(attribute), accessor.width, accessor.read<float>()});
    }
    std::ranges::stable_sort(mesh.attributes, {}, &PlainAttribute::meaning);
    return mesh;
}

std::vector<Vec3> points_of(std::span<const float> floats) {
    std::vector<Vec3> points(floats.size() / 3);
    for (std::size_t i = 0; i < floats.size(); ++i) points[i / 3][i % 3] = floats[i];
    return points;
}

// Both sides reorder the vertices, so each is compared with the nearest of the source's.
double percent_from(std::span<const Vec3> source, std::span<const float> decoded) {
    const PointTree tree(source);
    double largest = 0;
    for (const Vec3& point : points_of(decoded)) largest = std::max(largest, tree.nearest(point).second);
    return 100 * largest / Box(source).diagonal();
}

struct MeshJob {
    std::vector<Bytes> payloads;
    std::vector<std::uint8_t> decoded, scratch;
    std::vector<DracoMesh> dracos, fastest_dracos;
    std::vector<MeshoptMesh> meshopts;
    std::size_t vertex_count = 0;
    Errors errors{.unit = "percent"};

    void add(const Model& model) {
        const Document packed = model.packed({});
        for (const View& view : packed.views) {
            if (view.decoded_size == 0 || view.decoded_offset > 0) continue;
            payloads.push_back(view.payload);
            decoded.resize(decoded.size() + view.decoded_size);
            scratch.resize(std::max<std::size_t>(scratch.size(), scratch_size(view.payload)));
        }

        const Scene source(model.document);
        const Scene result(packed);
        std::set<std::vector<Attribute>> seen;
        for (std::size_t mesh = 0; mesh < source.meshes.size(); ++mesh) {
            for (std::size_t i = 0; i < source.meshes[mesh].primitives.size(); ++i) {
                const Primitive& ours = result.meshes[mesh].primitives[i];
                const Accessor& positions = result.accessors[ours.position];
                // The peers get only what we decode, and that only once.
                if (packed.views[positions.dense.view].decoded_size == 0 || !seen.insert(ours.attributes).second)
                    continue;
                add_peers(plain_mesh(source, source.meshes[mesh].primitives[i]), positions.read<float>());
            }
        }
    }

    void add_peers(const PlainMesh& mesh, std::span<const float> our_positions) {
        const std::vector<Vec3> source = points_of(mesh.attributes.front().values);
        const double ours = percent_from(source, our_positions);
        vertex_count += our_positions.size() / 3;
        errors.ours = std::max(errors.ours, ours);
        for (int bits = most_position_bits; bits > 0; --bits) {
            DracoMesh draco(mesh, bits, DracoMesh::default_speed);
            const double theirs = percent_from(source, draco.decoded_positions());
            if (theirs < ours && bits > 1) continue;
            errors.peer = std::max(errors.peer, theirs);
            dracos.push_back(std::move(draco));
            fastest_dracos.emplace_back(mesh, bits, DracoMesh::highest_speed);
            meshopts.emplace_back(mesh, bits);
            return;
        }
    }

    void decode_ours() {
        std::uint8_t* to = decoded.data();
        for (const Bytes& payload : payloads) {
            PayloadInfo info;
            Status status = inspect_payload(payload, info);
            if (status == Status::ok) status = decode_payload(payload, {to, info.decoded_size}, scratch);
            if (status != Status::ok) throw std::runtime_error(describe(status));
            to += info.decoded_size;
        }
    }

    void decode_meshopt(bool from_brotli) {
        for (MeshoptMesh& mesh : meshopts) {
            if (from_brotli) mesh.undo_brotli();
            mesh.decode();
        }
    }
};

const Registration mesh_rows({"mesh_decode"}, []() -> std::vector<Row> {
    const auto job = std::make_shared<MeshJob>();
    std::vector<std::filesystem::path> files = corpus_files("animation");
    std::ranges::copy(corpus_files("tangents"), std::back_inserter(files));
    for (const auto& path : files) naming_file(path, [&] { job->add(Model(path)); });
    if (files.empty()) job->add(Model(samples::skinned_walk().glb()));
    return {{"mesh_decode",
             job->vertex_count,
             !files.empty(),
             job->errors,
             {{"ours", [job] { job->decode_ours(); }},
              {"peer", [job] { std::ranges::for_each(job->dracos, &DracoMesh::decode); }},
              {"peer_fastest", [job] { std::ranges::for_each(job->fastest_dracos, &DracoMesh::decode); }},
              {"meshoptimizer", [job] { job->decode_meshopt(false); }},
              {"meshoptimizer_brotli", [job] { job->decode_meshopt(true); }},
              {"memset", [job] { std::memset(job->decoded.data(), 1, job->decoded.size()); }}}}};
});

}  // namespace
}  // namespace cubewarp::bench
