// The animated models in $CUBEWARP_CORPUS/animation (by default ../shared/corpus).
#pragma once

#include <filesystem>
#include <vector>

#include "decoder/codec/grid.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp::bench {

using Track = std::vector<Quat>;

// None if there is no corpus.
std::vector<std::filesystem::path> corpus_files();

// Without a corpus, a generated model like those in it.
std::vector<Document> load_models();

std::vector<Bytes> rotation_payloads(const Document& document);

}  // namespace cubewarp::bench
