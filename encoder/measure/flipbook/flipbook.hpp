// Recognises flipbooks: meshes with a morph target for each frame, which their clips show one after another.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "encoder/measure/flipbook/shape.hpp"

namespace cubewarp::flipbook {

// One channel that animates the weights of a node with the mesh.
struct Playback {
    std::size_t clip, channel, node;
    bool step;  // Otherwise LINEAR.
    std::vector<float> times;
    std::vector<Blend> keys;
};

struct Flipbook {
    std::size_t mesh = none;
    Shape shape;
    std::size_t target_count = 0;
    std::vector<std::size_t> nodes;  // All that have the mesh, played or not.
    std::vector<Playback> playbacks;
    std::vector<std::size_t> shown;  // The targets that the clips show, in the order of their first showing.

    double diagonal = 0;       // Of the first frame's box, in world space.
    double largest_scale = 1;  // No node ever makes a vector of the mesh longer by more than this.
    double unevenness = 1;     // An uneven scale widens angles: the tangent of half of one, by at most this factor.
    double largest_sum = 1;    // Of the weights' magnitudes, at any key or at rest. It is at least 1.
};

// A mesh with morph targets that is left as it is. The reason reads like "no clip animates its weights".
struct Passed {
    std::size_t mesh;
    std::string reason;
};

struct Flipbooks {
    std::vector<Flipbook> found;
    std::vector<Passed> passed;
};

// Its accessor indices are those of `scene`.
Flipbooks find_flipbooks(const Scene& scene);

}  // namespace cubewarp::flipbook
