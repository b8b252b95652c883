// Replaces a flipbook by a fitted skin in its document.
//
// The joints become children of the mesh's node, so they inherit whatever places or moves it. No index changes: new
// accessors, samplers and channels take the places of the replaced ones, and the rest are appended.
#pragma once

#include "encoder/kinds/kind.hpp"
#include "encoder/rewrite/storage.hpp"
#include "encoder/skin/code.hpp"
#include "encoder/skin/gather.hpp"

namespace cubewarp::skin {

struct Written {
    std::size_t bytes_before = 0;              // Of the targets and their weights.
    std::vector<CodedPart> tracks;             // Still to be installed.
    std::vector<std::size_t> plain_accessors;  // The joints, weights, bind matrices and key times.
};

// What a skin could not do that the flipbook does, or nothing.
std::string obstacle_to_skinning(const Document& document, const flipbook::Flipbook& book);

Written write_skin(Document& document, const Scene& source, const flipbook::Flipbook& book, const Gathered& gathered,
                   const CodedRig& coded, Storage& storage, const Workers& workers);

}  // namespace cubewarp::skin
