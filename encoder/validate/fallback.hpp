// Compares a fallback buffer's bytes with what a payload decodes to. The writer's decoder and ours may each be off by
// the specification's tolerance, but only where it gives one.
#pragma once

#include <cstdint>
#include <span>

#include "decoder/codec/meshes/contents.hpp"

namespace cubewarp {

// For every mode but Mode::mesh. The two are of one size.
bool is_same_decoding(const PayloadInfo& info, std::span<const std::uint8_t> ours,
                      std::span<const std::uint8_t> theirs);

// `theirs` is what belongs at `offset` in `ours`. The arrays are in the order of their offsets.
bool is_same_mesh(std::span<const meshes::PlacedArray> arrays, std::span<const std::uint8_t> ours, std::size_t offset,
                  std::span<const std::uint8_t> theirs);

}  // namespace cubewarp
