// A camera that orbits a model's bounds.
#pragma once

#include <algorithm>

#include <glm/gtc/matrix_transform.hpp>

#include "viewer/pose.hpp"

namespace cubewarp::viewer {

struct Camera {
    Bounds bounds;
    float yaw_degrees = 20, pitch_degrees = 12, zoom = 1;

    void orbit(glm::vec2 degrees) {
        yaw_degrees -= degrees.x;
        pitch_degrees = std::clamp(pitch_degrees + degrees.y, -89.0F, 89.0F);
    }

    glm::mat4 view() const {
        const float yaw = glm::radians(yaw_degrees);
        const float pitch = glm::radians(pitch_degrees);
        const glm::vec3 back(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
        return glm::lookAt(bounds.centre + distance * bounds.radius * back, bounds.centre, {0, 1, 0});
    }

    // Zooming narrows the lens, so the eye never enters the model.
    glm::mat4 projection(float aspect) const {
        const float slope =
            1.1F * std::max(bounds.reach.x / aspect, bounds.reach.y) / (bounds.radius * distance * zoom);
        return glm::perspective(2 * std::atan(slope), aspect, 0.2F * bounds.radius, 40 * bounds.radius);
    }

  private:
    static constexpr float distance = 4;  // In radii.
};

}  // namespace cubewarp::viewer
