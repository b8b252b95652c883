#include "encoder/kinds/kind.hpp"

namespace cubewarp {

Scene with_coded_tracks(const Scene& source, const Coded& coded) {
    Scene scene = source;
    for (const CodedPart& part : coded.parts) {
        for (const Placement& placement : part.view.placements) {
            const Slot& first = placement.slots.front();
            if (first.role != Slot::Role::sampler_output) continue;
            const Accessor& old = source.accessors[source.clips[first.owner].samplers[first.item].output];
            for (const Slot& slot : placement.slots)
                scene.clips[slot.owner].samplers[slot.item].output = scene.accessors.size();
            scene.accessors.push_back(old.over(part.view.view.data.data() + placement.offset, placement.component));
        }
    }
    return scene;
}

}  // namespace cubewarp
