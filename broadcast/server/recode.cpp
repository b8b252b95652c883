#include "broadcast/server/recode.hpp"

#include <algorithm>

#include "decoder/gltf/packed_clips.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/pipeline/encode.hpp"

namespace cubewarp::broadcast {
namespace {

// Reading a file puts the accessors of its packed channels last.
std::size_t first_packed_accessor(const Document& document, const Scene& scene) {
    std::vector<bool> is_packed(scene.accessors.size());
    for (const Clip& clip : scene.clips) {
        for (const Sampler& sampler : clip.samplers) {
            const Accessor& times = scene.accessors[sampler.input];
            if (times.has_view() && holds_clip(document.views[times.dense.view]))
                is_packed[sampler.input] = is_packed[sampler.output] = true;
        }
    }
    std::size_t first = is_packed.size();
    while (first > 0 && is_packed[first - 1]) --first;
    return first;
}

}  // namespace

std::optional<double> recode_packed_clips(Document& document, Tolerance added_error) {
    if (std::ranges::none_of(document.views, holds_clip)) return std::nullopt;
    const Scene scene(document);
    EncodeOptions options;
    options.pose_error_distance = added_error.distance(smallest_part_diagonal(scene, scene.clips));
    options.translation_error_distance = options.pose_error_distance;
    check_options(options);

    const std::size_t first_accessor = first_packed_accessor(document, scene);
    for (std::size_t view = 0; view < document.views.size(); ++view) {
        if (holds_clip(document.views[view])) expand_view(document, view);
    }
    return encode_document(document, options, Workers(), first_accessor).largest_pose_error();
}

}  // namespace cubewarp::broadcast
