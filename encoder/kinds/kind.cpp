#include "encoder/kinds/kind.hpp"

namespace cubewarp {

Scene with_coded_tracks(const Scene& source, const Coded& coded) {
    Scene scene = source;
    for (const CodedPart& part : coded.parts) {
        for (const Placement& placement : part.view.placements) {
            const Slot& first = placement.slots.front();
            if (first.role != Slot::Role::sampler_output && first.role != Slot::Role::sampler_input) continue;
            const auto side = first.role == Slot::Role::sampler_input ? &Sampler::input : &Sampler::output;
            const Accessor& old = source.accessors[source.clips[first.owner].samplers[first.item].*side];
            for (const Slot& slot : placement.slots)
                scene.clips[slot.owner].samplers[slot.item].*side = scene.accessors.size();
            const Accessor moved = old.over(part.view.view.data.data() + placement.offset, placement.component);
            scene.accessors.push_back(placement.count > 0 ? moved.slice(0, placement.count) : moved);
        }
    }
    return scene;
}

}  // namespace cubewarp
