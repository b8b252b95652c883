#include "encoder/measure/error_stats.hpp"

#include <sstream>

namespace cubewarp {

std::string describe(const Scene& source, const Place& place) {
    std::ostringstream text;
    const auto next = [&]() -> std::ostream& { return text << (text.tellp() > 0 ? ", " : ""); };
    if (place.clip != none) next() << source.clips[place.clip].label;
    if (place.node != none) next() << source.nodes[place.node].label;
    if (place.mesh != none) next() << source.meshes[place.mesh].label;
    if (place.element != none) next() << (place.mesh != none ? "vertex " : "instance ") << place.element;
    if (place.clip != none && !std::isnan(place.seconds)) next() << std::round(place.seconds * 1000) / 1000 << " s";
    return text.str();
}

}  // namespace cubewarp
