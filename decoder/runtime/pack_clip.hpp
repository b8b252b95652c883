// Lays one clip out for the sampler. Coded tracks keep their digits, so nothing more is lost.
#pragma once

#include "decoder/gltf/digit_run.hpp"
#include "decoder/runtime/library.hpp"

namespace cubewarp::runtime {

// The library needs only its joints, its layout and its rest pose. The constants come as a whole pose, for it to trim.
PackedClip pack_clip(const Document& document, const Scene& scene, const Clip& clip, const Library& library,
                     DigitCache& cache);

}  // namespace cubewarp::runtime
