// What an Animation holds, and how it is made from a document.
#pragma once

#include <cubewarp/runtime.hpp>

#include "decoder/mirror/rig.hpp"
#include "decoder/runtime/model_space.hpp"
#include "decoder/runtime/packed_clip.hpp"

namespace cubewarp::runtime {

struct Library {
    // The scene must be the document's. Neither is needed afterwards.
    Library(const Document& document, const Scene& scene);

    Rig rig;
    Skeleton skeleton;
    ModelPlan model_plan;
    std::vector<Animation::Joint> joints;
    std::vector<std::size_t> joint_of;  // By node; `none` for other nodes.
    PoseLayout layout;
    std::vector<float> rest;
    std::vector<std::vector<std::string>> target_names;  // For each of the layout's morphing joints.
    std::vector<Animation::ClipInfo> infos;
    std::vector<PackedClip> clips;
};

}  // namespace cubewarp::runtime
