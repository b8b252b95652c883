// Writes starting points for the fuzzers: the test cases, their encodings in both layouts, their packed forms, and
// those payloads. The test vectors add what those cases lack.
#include <filesystem>
#include <iostream>
#include <random>
#include <string>

#include "decoder/gltf/read.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/gltf/uri.hpp"
#include "encoder/files/save.hpp"
#include "encoder/pipeline/encode.hpp"
#include "encoder/pipeline/pack.hpp"
#include "encoder/rewrite/compact_clips.hpp"

namespace cubewarp {
namespace {

void add_seeds(const std::filesystem::path& model, const std::filesystem::path& folder, Output& output) {
    for (int variant = 0; variant < 4; ++variant) {
        Document document = read_document(model);
        EncodeOptions options;
        options.layout = variant == 1 ? Layout::packed : Layout::stream;
        options.meshopt = variant == 1;
        if (variant == 2) options.translation_error_distance = options.vertex_error_percent = 0.1;
        if (variant == 1 || variant == 2) encode_document(document, options, Workers(1));
        if (variant == 3) pack_document(document, {}, Workers(1));
        compact_clips(document);
        embed_images(document);
        const Assembly assembly = assemble(document);

        const auto name = [&](const char* target) { return folder / target / std::to_string(output.files.size()); };
        output.files.push_back({name("container"), make_glb(document, assembly.binary)});
        for (const View& view : document.views) {
            if (view.compression == cubewarp_extension && view.decoded_offset == 0)
                output.files.push_back({name("payload"), {{view.payload}, view.payload.size()}});
        }
        // As text, the JSON can change length without breaking a chunk header.
        if (assembly.binary.size == 0) continue;
        document.json["buffers"][0]["uri"] = make_data_uri(assembly.binary.flatten());
        output.add_text(name("container"), document.json.dump(), {});
    }
}

void add_vectors(const std::filesystem::path& vectors, const std::filesystem::path& folder, Output& output) {
    for (const auto& entry : std::filesystem::directory_iterator(vectors)) {
        const std::string name = entry.path().filename().string();
        if (!name.ends_with(".payload") || name.starts_with("rotations-") || name.starts_with("frames-")) continue;
        const Bytes payload = read_file(entry.path());
        output.files.push_back({folder / "payload" / name, {{payload}, payload.size()}});
    }
}

// A round trip's second byte says what it is of, and from 96 on that is meshes.
void add_mesh_round_trips(const std::filesystem::path& folder, Output& output) {
    for (unsigned seed = 0; seed < 32; ++seed) {
        std::mt19937 random(seed);
        std::string bytes(64, 0);
        for (char& byte : bytes) byte = static_cast<char>(random());
        bytes[1] = 96;
        output.add_text(folder / "round_trip" / ("mesh-" + std::to_string(seed)), bytes, {});
    }
}

}  // namespace
}  // namespace cubewarp

int main(int argc, char** argv) try {
    if (argc != 3) return 2;
    cubewarp::Output output;
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(argv[2]) / "ordinary")) {
        if (cubewarp::is_model_name(entry.path())) cubewarp::add_seeds(entry.path(), argv[1], output);
    }
    cubewarp::add_vectors(std::filesystem::path(argv[2]) / "../../extension-spec/vectors", argv[1], output);
    cubewarp::add_mesh_round_trips(argv[1], output);
    cubewarp::write_files(output);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
