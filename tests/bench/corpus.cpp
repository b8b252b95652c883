#include "tests/bench/corpus.hpp"

#include <algorithm>
#include <cstdlib>

#include "decoder/gltf/read.hpp"
#include "samples/generator/builder.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

// Clips of a second or two, in which nearly half the joints hold their rest pose.
Document generate_model() {
    test::Random random(4);
    samples::Builder builder;
    const Track rest = random.rotations(60);
    for (std::size_t node = 0; node < rest.size(); ++node) builder.add_node(Json::object());
    for (int i = 0; i < 50; ++i) {
        const std::size_t clip = builder.add("animations", Json::object());
        const std::size_t count = 20 + random.below(100);
        const std::array times{builder.add_times({0, 1}), builder.add_times(samples::even_times(count, 1.0 / 30))};
        for (std::size_t node = 0; node < rest.size(); ++node) {
            const bool moves = random.below(100) < 55;
            const Track keys = moves ? random.motion(count, random.between(0.02, 0.6)) : Track(2, rest[node]);
            builder.add_channel(clip, node, "rotation", times[moves ? 1 : 0], builder.add_accessor(keys, "VEC4"));
        }
    }
    return read_document(Bytes(builder.glb()));
}

}  // namespace

std::vector<std::filesystem::path> corpus_files() {
    const char* named = std::getenv("CUBEWARP_CORPUS");
    const auto folder = std::filesystem::path(named != nullptr ? named : "../shared/corpus") / "animation";
    std::vector<std::filesystem::path> files;
    if (!std::filesystem::is_directory(folder)) return files;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".glb") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<Document> load_models() {
    std::vector<Document> models;
    for (const auto& path : corpus_files()) models.push_back(read_document(path));
    if (models.empty()) models.push_back(generate_model());
    return models;
}

std::vector<Bytes> rotation_payloads(const Document& document) {
    std::vector<Bytes> payloads;
    for (const View& view : document.views) {
        PayloadInfo info;
        if (view.compression != cubewarp_extension || inspect_payload(view.payload, info) != Status::ok) continue;
        if (info.mode == Mode::rotations) payloads.push_back(view.payload);
    }
    return payloads;
}

}  // namespace cubewarp::bench
