// Where a model's nodes and vertices are at one moment.
#pragma once

#include <span>
#include <vector>

#include <glm/glm.hpp>

#include "viewer/model.hpp"

namespace cubewarp::viewer {

struct Pose {
    std::vector<glm::mat4> world;  // By node, as are the weights.
    std::vector<std::vector<float>> weights;
    std::vector<std::vector<glm::mat4>> skins;
    std::vector<bool> hidden;  // By node.
};

// A moment of a clip. With no clip, it is the rest pose.
struct Playing {
    std::size_t clip = none;
    double seconds = 0;
    Ends ends = Ends::hold;
    float weight = 1;
};

// Plays one character through the runtime, as a game would. The model must outlive it.
class CharacterPlayer {
  public:
    explicit CharacterPlayer(const Model& model)
        : model_(&model),
          cursors_{Cursor(model.animation), Cursor(model.animation)},
          sampled_{LocalPose(model.animation), LocalPose(model.animation)},
          blended_(model.animation),
          mirrored_(model.animation),
          in_model_(model.animation) {}

    // The blend of two clips. The second counts only if it has a weight.
    Pose pose_at(const std::array<Playing, 2>& clips, const Mirror* mirror);

    // With only the translations that carry the model about, and so without its turns or a fitted skin's joints.
    Pose travel_at(const Playing& playing);

  private:
    Pose placed(const LocalPose& local, const Playing& playing);

    const Model* model_;
    std::array<Cursor, 2> cursors_;
    std::array<LocalPose, 2> sampled_;
    LocalPose blended_, mirrored_;
    ModelPose in_model_;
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
