// Replaces flipbooks by fitted skins in their document.
//
// The joints become children of the mesh's node, so they inherit whatever places or moves it. The mesh and its skin
// move to a new child beside them: Babylon.js discards the transform of a skinned node, and gltfpack changes it, also
// for the joints below. No index changes: new accessors, samplers and channels take the places of the replaced ones,
// and the rest are appended.
#pragma once

#include <set>
#include <span>
#include <string>

#include "encoder/kinds/kind.hpp"
#include "encoder/rewrite/storage.hpp"
#include "encoder/skin/code.hpp"
#include "encoder/skin/gather.hpp"

namespace cubewarp::skin {

// One flipbook, on its way to a skin.
struct Job {
    const flipbook::Flipbook& book;
    Gathered gathered;
    CodedRig coded = {};
};

struct Written {
    std::size_t bytes_before = 0;              // Of the targets and their weights.
    std::vector<CodedPart> tracks;             // Still to be installed.
    std::vector<std::size_t> plain_accessors;  // The joints, weights, bind matrices and key times.
};

// All that KHR_animation_pointer aims at.
std::set<std::string> animated_pointers(const Document& document);

// What a skin could not do that the flipbook does, or nothing.
std::string obstacle_to_skinning(const Document& document, const std::set<std::string>& pointers,
                                 const flipbook::Flipbook& book);

// By job.
std::vector<Written> write_skins(Document& document, const Scene& source, std::span<const Job> jobs, Storage& storage,
                                 const Workers& workers);

}  // namespace cubewarp::skin
