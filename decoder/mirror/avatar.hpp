// What the VRM extensions say about a model's nodes: which are humanoid bones, and which stand for expressions.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "decoder/gltf/json.hpp"

namespace cubewarp::runtime {

constexpr std::string_view vrm_animation_extension = "VRMC_vrm_animation";

// Nodes by name. Entries that name no node are left out.
struct Avatar {
    explicit Avatar(const Json& root);

    std::map<std::string, std::size_t> bones;        // "hips", "leftUpperArm".
    std::map<std::string, std::size_t> expressions;  // "happy", "blinkLeft". The weight is the node's translation in x.
};

}  // namespace cubewarp::runtime
