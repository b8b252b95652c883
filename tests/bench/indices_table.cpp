// What the faces of the corpus's meshes take in mode MESH, and in meshoptimizer's index codec, for docs/meshes.md.
//
// Both get the same welded vertices, and may put the triangles in any order.
#include <cstdio>

#include <brotli/encode.h>
#include <meshoptimizer.h>

#include "decoder/scene/triangles.hpp"
#include "encoder/codec/meshes/quantise.hpp"
#include "encoder/codec/meshes/write_faces.hpp"
#include "tests/bench/corpus.hpp"
#include "tests/bench/rows.hpp"

namespace cubewarp::bench {
namespace {

struct IndexCost {
    double bytes = 0, loads_of_16 = 0, loads_of_32 = 0;

    void add_loads(std::span<const std::uint32_t> indices, std::size_t vertex_count) {
        const auto loads = [&](unsigned cache_size) {
            return meshopt_analyzeVertexCache(indices.data(), indices.size(), vertex_count, cache_size, 0, 0)
                .vertices_transformed;
        };
        loads_of_16 += loads(16);
        loads_of_32 += loads(32);
    }

    void print(const char* title, double triangles) const {
        std::printf("| %s | %.2f | %.2f | %.2f |\n", title, 8 * bytes / triangles, loads_of_16 / triangles,
                    loads_of_32 / triangles);
    }
};

meshes::SourcePart exact_part(const Scene& scene, const Primitive& primitive) {
    meshes::SourcePart part;
    part.indices = read_indices(scene, primitive);
    for (const Attribute& attribute : primitive.attributes) {
        const Accessor& values = scene.accessors[attribute.accessor];
        meshes::Role role = attribute.name.starts_with("TEXCOORD") ? meshes::Role::uv : meshes::Role::other;
        if (attribute.accessor == primitive.position) role = meshes::Role::position;
        part.arrays.push_back(
            meshes::lengths_array(role, values.read<float>(), static_cast<unsigned>(values.width), 0));
    }
    std::ranges::stable_sort(part.arrays, {}, &meshes::SourceArray::role);
    return part;
}

// In the order that gltfpack gives them when it is asked for small files.
void add_peer_indices(std::vector<std::uint32_t> indices, std::size_t vertex_count, IndexCost& cost,
                      std::vector<std::uint8_t>& bytes) {
    meshopt_optimizeVertexCacheStrip(indices.data(), indices.data(), indices.size(), vertex_count);
    std::vector<std::uint32_t> by_first_use(vertex_count);
    meshopt_optimizeVertexFetchRemap(by_first_use.data(), indices.data(), indices.size(), vertex_count);
    meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), by_first_use.data());
    cost.add_loads(indices, vertex_count);

    std::vector<std::uint8_t> coded(meshopt_encodeIndexBufferBound(indices.size(), vertex_count));
    coded.resize(meshopt_encodeIndexBuffer(coded.data(), coded.size(), indices.data(), indices.size()));
    bytes.insert(bytes.end(), coded.begin(), coded.end());
}

double size_after_brotli(std::span<const std::uint8_t> bytes) {
    std::vector<std::uint8_t> packed(BrotliEncoderMaxCompressedSize(bytes.size()));
    std::size_t size = packed.size();
    BrotliEncoderCompress(BROTLI_MAX_QUALITY, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, bytes.size(), bytes.data(),
                          &size, packed.data());
    return static_cast<double>(size);
}

// Returns its number of triangles.
std::size_t add_model_faces(const Scene& scene, IndexCost& ours, IndexCost& peer) {
    std::vector<meshes::SourcePart> parts;
    meshes::MeshHeader room;
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            const meshes::SourcePart& part = parts.emplace_back(exact_part(scene, primitive));
            room.most_corners = std::max(room.most_corners, static_cast<std::uint32_t>(part.indices.size()));
            room.most_vertices = std::max(room.most_vertices, static_cast<std::uint32_t>(part.vertex_count()));
        }
    }
    if (parts.empty()) return 0;
    std::vector<std::uint8_t> scratch(meshes::Workspace::size_for(room));
    meshes::Workspace workspace(room, scratch.data());
    workspace.models->reset();

    meshes::SymbolWriter writer;
    std::vector<std::uint8_t> theirs;
    std::size_t triangles = 0;
    for (meshes::SourcePart& part : parts) {
        const meshes::Welding welding = meshes::weld(part);
        meshes::PartHeader header;
        meshes::write_faces(writer, workspace, part, welding, header);
        ours.add_loads({workspace.surface.corner_vertices, header.index_count}, header.vertex_count);
        for (std::uint32_t& index : part.indices) index = welding.vertices[index];
        add_peer_indices(part.indices, part.vertex_count(), peer, theirs);
        triangles += header.triangle_count();
    }
    std::vector<std::uint8_t> words;
    writer.finish(words);
    ours.bytes += static_cast<double>(words.size());
    peer.bytes += size_after_brotli(theirs);
    return triangles;
}

void print_indices_table() {
    meshopt_encodeIndexVersion(1);
    IndexCost ours;
    IndexCost peer;
    std::size_t triangles = 0;
    for (const char* folder : {"animation", "tangents"}) {
        for (const std::filesystem::path& path : corpus_files(folder))
            triangles += add_model_faces(Scene(Model(path).document), ours, peer);
    }
    if (triangles == 0) triangles = add_model_faces(Scene(generated_character().document), ours, peer);
    std::printf("| %zu triangles | Bits a triangle | Vertices loaded for each, cache of 16 | Cache of 32 |\n",
                triangles);
    std::puts("| --- | ---: | ---: | ---: |");
    ours.print("`MESH`, which also says which vertices are twins", static_cast<double>(triangles));
    peer.print("meshoptimizer's index codec, after Brotli", static_cast<double>(triangles));
}

const TableRegistration indices_table("indices", print_indices_table);

}  // namespace
}  // namespace cubewarp::bench
