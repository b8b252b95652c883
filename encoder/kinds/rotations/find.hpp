// Finds the rotations and frames that can be coded, and says why the others cannot.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "decoder/gltf/document.hpp"
#include "decoder/scene/scene.hpp"
#include "encoder/codec/coded_track.hpp"
#include "encoder/measure/errors.hpp"

namespace cubewarp {

// Where an accessor's index stands: a clip and sampler, a mesh and primitive, or an instanced node.
struct Use {
    std::size_t owner = 0, item = 0;
    std::size_t node = none;  // For a sampler: a node that it turns.
};

// An accessor of rotations, or a NORMAL and TANGENT pair, with every use that needs it coded the same way.
struct Target {
    Kind kind = Kind::tracks;
    std::size_t accessor = none;  // The normals, for frames.
    std::size_t tangents = none;
    Signs signs = Signs::free;  // Signs::kept means CUBICSPLINE.
    std::vector<Use> uses;

    bool cubic() const { return signs == Signs::kept; }
    Place place() const;
};

struct LeftAlone {
    Kind kind;
    std::string reason;
    Place place;
};

struct Found {
    std::vector<Target> targets;  // In the order of their first use.
    std::vector<LeftAlone> left_alone;
};

Found find_targets(const Document& document, const Scene& scene);

}  // namespace cubewarp
