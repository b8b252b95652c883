#include "encoder/kinds/kind.hpp"

#include <cmath>
#include <sstream>

#include <cubewarp/error.hpp>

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

Error unreachable(std::string_view option, double asked, double best, std::size_t accessor, const std::string& place) {
    const double last_digit = std::pow(10, std::floor(std::log10(best)) - 1);
    std::ostringstream cause;
    cause << option << " " << asked << " cannot be met (" << place << "); the best reachable value is "
          << std::ceil(best / last_digit) * last_digit;
    return {accessor == none ? "" : pointer_to("accessors", accessor), cause.str()};
}

}  // namespace cubewarp
