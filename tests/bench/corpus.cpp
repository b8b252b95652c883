#include "tests/bench/corpus.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "decoder/gltf/read.hpp"
#include "samples/generator/builder.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

// The public encoder works on files. This folder for them goes when the program ends.
struct ScratchFolder {
    std::filesystem::path path;

    ScratchFolder() {
        std::string pattern = (std::filesystem::temp_directory_path() / "cubewarp-bench-XXXXXX").string();
        if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make the folder " + pattern);
        path = pattern;
    }
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

std::filesystem::path new_scratch_file() {
    static const ScratchFolder folder;
    static int count = 0;
    return folder.path / (std::to_string(count++) + ".glb");
}

std::filesystem::path write_scratch_file(std::span<const std::uint8_t> bytes) {
    std::filesystem::path path = new_scratch_file();
    std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    return path;
}

}  // namespace

Model::Model(std::filesystem::path file) : path(std::move(file)), document(read_document(path)) {}

Model::Model(std::span<const std::uint8_t> glb) : Model(write_scratch_file(glb)) {}

Document Model::encoded(const EncodeOptions& options) const {
    const std::filesystem::path output = new_scratch_file();
    encode_file(path, output, options);
    return read_document(output);
}

Document Model::packed(const PackOptions& options) const {
    const std::filesystem::path output = new_scratch_file();
    pack_file(path, output, options);
    return read_document(output);
}

std::vector<std::filesystem::path> corpus_files(const char* part) {
    const char* named = std::getenv("CUBEWARP_CORPUS");
    const auto folder = std::filesystem::path(named != nullptr ? named : "../shared/corpus") / part;
    std::vector<std::filesystem::path> files;
    if (std::filesystem::is_directory(folder)) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            const auto extension = entry.path().extension();
            if (extension == ".glb" || extension == ".gltf") files.push_back(entry.path());
        }
    }
    if (files.empty()) {
        std::fprintf(stderr, "no models in %s, so generated data stands in; name a corpus in CUBEWARP_CORPUS\n",
                     folder.c_str());
    }
    std::ranges::sort(files);
    return files;
}

// Clips of a second or two, in which nearly half the joints hold their rest pose.
Model generated_character() {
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
    return Model(builder.glb());
}

}  // namespace cubewarp::bench
