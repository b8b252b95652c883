// All of a model that does not depend on its clips: its nodes, its skins, and its pose at rest. A small character's
// clips take less memory than this, so it is kept tight.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/mirror/rig.hpp"
#include "decoder/runtime/pose_layout.hpp"

namespace cubewarp::runtime {

// An affine matrix: three floats for each column.
using Matrix12 = std::array<float, 12>;

Affine affine_of(const Matrix12& matrix);

// What is known of a node before its model's joints are chosen.
struct NodeUse {
    bool is_moved = false;  // By a clip.
    bool is_posed = false;  // It has a place in a pose, whether or not anything moves it.
    std::size_t weight_count = 0;
};

struct Body {
    static constexpr std::uint32_t no_parent = UINT32_MAX;

    // The joints are the nodes that are posed, moved, morphed or used by a skin, and the opposites of the moved and
    // used. The scene must be the document's. Neither is needed afterwards.
    Body(const Document& document, const Scene& scene, std::span<const NodeUse> uses);

    struct Link {
        std::uint32_t parent;
        std::uint32_t slot : 31;  // Among the joints, and after those among the still nodes.
        std::uint32_t is_mirrored : 1;
    };

    struct StillNode {
        std::string name;
        Matrix12 rest;
    };

    struct Skin {
        std::vector<std::uint32_t> nodes;
        std::vector<Matrix12> inverse_binds;
    };

    std::vector<Link> links;  // By node.
    std::vector<std::uint32_t> parents_first;
    std::vector<Animation::Joint> joints;
    std::vector<StillNode> still_nodes;
    std::vector<Skin> skins;

    PoseLayout layout;
    std::vector<float> rest;
    std::vector<std::vector<std::string>> target_names;  // For each of the layout's morphs.
    Avatar avatar;

    // By node. These give `none` where there is none.
    std::size_t parent(std::size_t node) const { return links[node].parent == no_parent ? none : links[node].parent; }
    std::size_t joint(std::size_t node) const { return links[node].slot < joints.size() ? links[node].slot : none; }
    const std::string& name(std::size_t node) const;

    // Relative to its parent, in a pose with this layout.
    Affine local_transform(std::size_t node, const float* pose) const;

    Rig make_rig() const;

  private:
    void lay_out_pose(const Json& root, const Scene& scene, std::span<const NodeUse> uses);
};

}  // namespace cubewarp::runtime
