// What a model is allowed to make its reader do.
#pragma once

#include <cstdint>
#include <filesystem>

namespace cubewarp {

struct ReadOptions {
    // The model's URIs may name files inside this folder only. If empty, it is the model's own folder. A model in
    // memory has none, so its URIs start here, and without a root it may name no file at all.
    std::filesystem::path root;

    // The most that compressed views and accessors without data may add up to. Checked before any is allocated.
    std::uint64_t max_decoded_bytes = std::uint64_t{2} << 30;
};

}  // namespace cubewarp
