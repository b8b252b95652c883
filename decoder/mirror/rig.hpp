// What mirroring needs to know of a model's nodes, without the rest of the file.
#pragma once

#include <string>
#include <vector>

#include "decoder/mirror/avatar.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp::runtime {

struct Rig {
    // The scene must be the document's.
    Rig(const Document& document, const Scene& scene);

    // Of the nodes it needs only the names, parents and rests. `moved` is by node.
    Rig(std::span<const Node> nodes, std::vector<std::size_t> order, std::span<const Skin> skins,
        const std::vector<bool>& moved, Avatar own_avatar);

    struct Bone : Named {
        std::size_t parent = none;
        bool is_joint = false;       // Some clip moves it, or a skin uses it.
        bool carries_joint = false;  // It is a joint, or above one.
        bool is_expression = false;  // Its translation is a weight, and no place.
    };

    std::vector<Bone> bones;  // By node.
    std::vector<std::size_t> parents_first;
    Avatar avatar;

    // World transforms, by node, of the poses in which the model may stand symmetrically. A file's rest pose is often
    // one frame of a clip, and its bind pose is often in another space, so neither will always do.
    std::vector<std::vector<Affine>> stances;
};

}  // namespace cubewarp::runtime
