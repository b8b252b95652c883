#include "encoder/pipeline/pack_last_clip.hpp"

#include <cassert>

#include <cubewarp/encoder.hpp>

#include "decoder/gltf/readable.hpp"
#include "encoder/kinds/clips/clips.hpp"
#include "encoder/measure/extent.hpp"

namespace cubewarp {
namespace {

// Another clip may have plain tracks, which the kind codes like any others.
void keep_only_clip(std::size_t clip, Coded& coded) {
    for (CodedPart& part : coded.parts) {
        for (Placement& placement : part.view.placements)
            std::erase_if(placement.slots, [&](const Slot& slot) { return slot.owner != clip; });
        std::erase_if(part.view.placements, [](const Placement& placement) { return placement.slots.empty(); });
    }
    std::erase_if(coded.parts, [](const CodedPart& part) { return part.view.placements.empty(); });
}

}  // namespace

Report pack_last_clip(Document& document, Tolerance tolerance, const Workers& workers) {
    require_readable(document, Needs::everything);
    Rewrite rewrite(document, workers);
    const Scene& scene = rewrite.source();
    assert(!scene.clips.empty());

    PoseRules rules;
    Limits limits;
    rules.min_reach = limits.min_reach = Tolerance{PackOptions().min_reach_percent, true};
    limits.pose = {tolerance.distance(smallest_part_diagonal(scene, std::span(scene.clips).last(1)))};
    limits.rotation = {any_angle};
    limits.stillness = {0};

    DataKinds kinds;
    kinds.push_back(clip_kind(limits.pose.value, rules));
    Coded coded = rewrite.code(kinds);
    keep_only_clip(scene.clips.size() - 1, coded);
    rewrite.install(std::move(coded));
    rewrite.arrange({});
    return rewrite.finish(all_topics(), limits).run(workers);
}

}  // namespace cubewarp
