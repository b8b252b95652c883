// Draws one model in a pose.
#pragma once

#include <array>
#include <map>

#include "viewer/camera.hpp"
#include "viewer/comparison.hpp"
#include "viewer/materials.hpp"
#include "viewer/part.hpp"

namespace cubewarp::viewer {

// The user chooses among those with a name. `heat` is a comparison's third panel.
enum class Look : std::uint8_t { shaded, normals, tangents, handedness, heat };
inline constexpr std::array look_names{"shaded", "normals", "tangents", "handedness"};

// From no error to the largest. They grow evenly lighter, so the map reads without colour vision too.
constexpr std::array<glm::vec3, 5> heat_colours{
    {{0.16F, 0.15F, 0.42F}, {0.47F, 0.2F, 0.58F}, {0.82F, 0.3F, 0.42F}, {0.98F, 0.6F, 0.2F}, {1.0F, 0.96F, 0.6F}}};

// How to draw, apart from the pose.
struct Shot {
    glm::mat4 view, projection;
    Look look = Look::shaded;
    const ErrorMap* errors = nullptr;  // For Look::heat, with the error that gets the last colour.
    float heat_scale = 1;
};

class Renderer {
  public:
    explicit Renderer(const Model& model);

    std::size_t frame_bytes() const;

    // Into the current viewport.
    void draw(const Pose& pose, const Shot& shot);

  private:
    // An array that a shader reads by index.
    struct Table {
        Buffer buffer;
        Texture texture;

        template <class Values>
        void bind(int unit, GLenum format, const Values& values);
    };

    void draw_skeleton(const Pose& pose);

    const Model& model_;
    Program program_;
    Materials materials_;
    std::map<std::pair<std::size_t, std::size_t>, Part> parts_;  // By mesh and primitive.
    Part bone_;
    Table palette_, errors_;
};

}  // namespace cubewarp::viewer
