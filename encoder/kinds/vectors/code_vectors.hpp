// Codes the translation and scale tracks of a document in mode VECTORS.
//
// Fit each track with vectors::fit_track(), as often as a search needs: its `keys` are what a player will see, and its
// `bits` what they cost. Then hand the tracks that you keep to install_vectors().
//
//     std::vector<VectorCoding> codings;
//     codings.push_back({{{clip, sampler}}, vectors::fit_track(translations, bound)});
//     install(document, scene, std::move(rotations), storage, workers);
//     install_vectors(document, codings, storage, workers);
//     storage.reclaim();
//
// install() needs a scene as new as the document, and install_vectors() needs none, so that is the easy order.
#pragma once

#include <span>
#include <vector>

#include "encoder/codec/vectors/fit_vectors.hpp"
#include "encoder/rewrite/install.hpp"

namespace cubewarp {

struct VectorCoding {
    // Each names a clip and a sampler. All must have the same output: a VEC3 accessor with as many keys as the track.
    // Its data is freed, so it may hold anything, or have no bufferView.
    std::vector<Use> uses;
    vectors::FittedTrack track;
    std::vector<vectors::Key> tangents = {};  // For CUBICSPLINE: each key's in-tangent and out-tangent, kept exactly.
};

// Gives each clip one view, and the tracks that clips share another. A view's data is decoded from its payload.
Tally install_vectors(Document& document, std::span<const VectorCoding> codings, Storage& storage,
                      const Workers& workers);

}  // namespace cubewarp
