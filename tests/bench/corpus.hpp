// The models that the benchmark reads: those of $CUBEWARP_CORPUS (by default ../shared/corpus), or generated ones.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include <cubewarp/encoder.hpp>

#include "decoder/codec/grid.hpp"
#include "decoder/gltf/document.hpp"

namespace cubewarp::bench {

using Track = std::vector<Quat>;

struct Model {
    std::filesystem::path path;
    Document document;

    explicit Model(std::filesystem::path file);
    explicit Model(std::span<const std::uint8_t> glb);

    // What `cubewarp encode` or `cubewarp pack` writes for it, read back.
    Document encoded(const EncodeOptions& options) const;
    Document packed(const PackOptions& options) const;
};

// The models under one folder of the corpus. If there are none, it tells the user that generated data stands in.
std::vector<std::filesystem::path> corpus_files(const char* part);

// A stand-in for the corpus's animated models.
Model generated_character();

}  // namespace cubewarp::bench
