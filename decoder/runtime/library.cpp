#include "decoder/runtime/library.hpp"

#include <algorithm>

#include "decoder/gltf/readable.hpp"
#include "decoder/runtime/pack_clip.hpp"

namespace cubewarp::runtime {
namespace {

Library library_of_channels(const Document& document, const Scene& scene) {
    require_readable(document, Needs::motion);
    DigitCache digits;
    std::vector<ClipTracks> clips(scene.clips.size());
    for (std::size_t i = 0; i < clips.size(); ++i) {
        clips[i].name = scene.clips[i].name;
        clips[i].add_channels(document, scene, scene.clips[i], digits);
    }
    return {document, scene, clips};
}

}  // namespace

Library::Library(const Document& document, const Scene& scene, std::span<const ClipTracks> own_clips) {
    std::vector<NodeUse> uses(scene.nodes.size());
    const std::vector<bool> animated = scene.animated_nodes();
    for (std::size_t node = 0; node < uses.size(); ++node) uses[node].is_moved = animated[node];
    for (const ClipTracks& clip : own_clips) {
        for (const Track& track : clip.tracks) {
            NodeUse& use = uses[track.node];
            use.is_moved = use.is_moved || track.path != Path::weights;
            if (track.path == Path::weights) use.weight_count = std::max(use.weight_count, track.width);
        }
    }
    body = std::make_shared<const Body>(document, scene, uses);

    std::vector<std::size_t> joints(uses.size());
    for (std::size_t node = 0; node < joints.size(); ++node) joints[node] = body->joint(node);
    infos.reserve(own_clips.size());
    clips.reserve(own_clips.size());
    for (const ClipTracks& clip : own_clips) add(clip, scene, joints);
}

Library::Library(const Document& document, const Scene& scene) : Library(library_of_channels(document, scene)) {}

void Library::add(const ClipTracks& clip, const Scene& scene, std::span<const std::size_t> joints) {
    clips.push_back(pack_clip(clip, scene, joints, *body));
    infos.push_back({clip.name, clip.duration_seconds, clips.back().memory_bytes()});
}

}  // namespace cubewarp::runtime
