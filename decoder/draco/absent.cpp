// For a build without libdraco. A Scene marks the primitives that stay compressed, and nothing is read from them.
#include "decoder/draco/expand_draco.hpp"

namespace cubewarp {

ExpandedDraco expand_draco(Document& document, std::uint64_t /*max_decoded_bytes*/) {
    for (const Json& mesh : array_member(document.json, "meshes")) {
        for (const Json& primitive : array_member(mesh, "primitives")) {
            if (extension(primitive, draco_extension) == nullptr) continue;
            document.warnings.emplace_back(
                "this build cannot read Draco meshes; install libdraco-dev, and build Cubewarp again");
            return {};
        }
    }
    return {};
}

}  // namespace cubewarp
