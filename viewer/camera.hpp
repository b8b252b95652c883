// A camera that orbits a model's bounds.
#pragma once

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "viewer/pose.hpp"

namespace cubewarp::viewer {

struct Camera {
    static constexpr float least_zoom = 0.1F;
    static constexpr float most_zoom = 100;

    // Straight above or below the model, the view would have no "up".
    static constexpr float steepest_degrees = 89;

    Bounds bounds;
    float yaw_degrees = 20, pitch_degrees = 12, zoom = 1;

    void orbit(glm::vec2 degrees) {
        yaw_degrees -= degrees.x;
        pitch_degrees = std::clamp(pitch_degrees + degrees.y, -steepest_degrees, steepest_degrees);
    }

    void zoom_by(float factor) { zoom = std::clamp(zoom * factor, least_zoom, most_zoom); }

    glm::mat4 view() const {
        const float yaw = glm::radians(yaw_degrees);
        const float pitch = glm::radians(pitch_degrees);
        const glm::vec3 back(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
        return glm::lookAt(bounds.centre + distance * bounds.radius * back, bounds.centre, {0, 1, 0});
    }

    // Zooming narrows the lens, so the eye never enters the model.
    glm::mat4 projection(float aspect) const {
        const float half_height = border * std::max(bounds.reach.x / aspect, bounds.reach.y);
        const float slope = half_height / (bounds.radius * distance * zoom);
        return glm::perspective(2 * std::atan(slope), aspect, near_plane * bounds.radius, far_plane * bounds.radius);
    }

  private:
    static constexpr float border = 1.1F;  // So that the model does not touch the picture's edge.

    // In radii. The planes are far apart because a clip may carry the model well outside its bounds.
    static constexpr float distance = 4;
    static constexpr float near_plane = 0.2F;
    static constexpr float far_plane = 40;
};

}  // namespace cubewarp::viewer
