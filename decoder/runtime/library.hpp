// What an Animation holds: a body, and clips that are packed for it.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/body.hpp"
#include "decoder/runtime/packed_clip.hpp"
#include "decoder/runtime/tracks.hpp"

namespace cubewarp::runtime {

struct Library {
    explicit Library(std::shared_ptr<const Body> own_body) : body(std::move(own_body)) {}

    // With the given clips, and a joint for what they move. The scene must be the document's. Neither is needed
    // afterwards.
    Library(const Document& document, const Scene& scene, std::span<const ClipTracks> own_clips);

    // The same for a document that was read whole, with all its clips.
    Library(const Document& document, const Scene& scene);

    // See pack_clip().
    void add(const ClipTracks& clip, const Scene& scene, std::span<const std::size_t> joints);

    std::shared_ptr<const Body> body;
    std::vector<Animation::ClipInfo> infos;
    std::vector<PackedClip> clips;
};

}  // namespace cubewarp::runtime
