// Where a model's nodes and vertices are at one moment.
#pragma once

#include <span>
#include <vector>

#include <glm/glm.hpp>

#include "viewer/model.hpp"

namespace cubewarp::viewer {

// By node.
struct Pose {
    std::vector<glm::mat4> world;
    std::vector<std::vector<float>> weights;
};

// Plays one character through the runtime sampler. The model must outlive it.
class CharacterPlayer {
  public:
    explicit CharacterPlayer(const Model& model)
        : model_(&model), cursor_(model.animation), sampled_(model.animation), mirrored_(sampled_) {}

    // With no clip, the rest pose.
    Pose pose_at(std::size_t clip, double seconds, Ends ends, const Mirror* mirror);

  private:
    const Model* model_;
    Cursor cursor_;
    LocalPose sampled_, mirrored_;
};

bool is_skinned(const Model& model, const Item& item);

// A matrix for each joint if the item is skinned, and otherwise for each instance.
std::vector<glm::mat4> palette_of(const Model& model, const Item& item, const Pose& pose);

// The weighted sum of the morph targets' deltas for one attribute; empty if none applies.
std::vector<glm::vec3> morph_deltas(const Model& model, const Item& item, const std::string& semantic,
                                    std::span<const float> weights);

// Each vertex of each instance, in world space.
std::vector<glm::vec3> posed_vertices(const Model& model, const Item& item, const Pose& pose);

struct Bounds {
    glm::vec3 centre{0};
    glm::vec2 reach{1};  // From the centre, sideways and upwards.
    float radius = 1;
};

// What the encoder changes counts as little as it can, so that a source and its encoding are framed alike.
Bounds framing_bounds(const Model& model, std::size_t clip);

}  // namespace cubewarp::viewer
