// Lays one clip out for the sampler.
#pragma once

#include "decoder/runtime/body.hpp"
#include "decoder/runtime/packed_clip.hpp"
#include "decoder/runtime/tracks.hpp"

namespace cubewarp::runtime {

// `scene` is that of the clip's file, and `joints` has a joint of the body, or none, for each of its nodes.
PackedClip pack_clip(const ClipTracks& clip, const Scene& scene, std::span<const std::size_t> joints, const Body& body);

}  // namespace cubewarp::runtime
