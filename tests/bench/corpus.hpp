// The animated models in $CUBEWARP_CORPUS/animation (by default ../shared/corpus), and their rotation tracks.
#pragma once

#include <filesystem>
#include <vector>

#include "decoder/codec/grid.hpp"

namespace cubewarp::bench {

using Track = std::vector<Quat>;
using Clip = std::vector<Track>;
using Model = std::vector<Clip>;

// None if there is no corpus.
std::vector<std::filesystem::path> corpus_files();

// Each distinct track once, with continuous signs. Without a corpus, generated tracks like its own.
std::vector<Model> load_models();

}  // namespace cubewarp::bench
