#include "tests/bench/corpus.hpp"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "decoder/gltf/accessor.hpp"
#include "decoder/gltf/read.hpp"
#include "tests/support/random.hpp"

namespace cubewarp::bench {
namespace {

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

std::vector<Model> load_models() {
    std::vector<Model> models;
    for (const auto& path : corpus_files()) models.push_back(read_model(path));
    if (models.empty()) models.push_back(generate_model());
    return models;
}

}  // namespace cubewarp::bench
