// Appends a clip to a document, and leaves all else as it is.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "decoder/scene/scene.hpp"

namespace cubewarp::motion {

class NewClip {
  public:
    // Throws if the name is taken, since players find clips by name.
    NewClip(Document& document, const std::string& name);

    // Returns an accessor.
    std::size_t add_times(std::span<const float> seconds);

    void add_channel(std::size_t node, Path path, std::size_t times, std::span<const float> values,
                     Interpolation interpolation = Interpolation::linear);

    // A channel of another clip of the document, as it is.
    void copy_channel(std::size_t clip, std::size_t channel);

    // With a bound, it codes the new rotations, and returns their largest error in degrees.
    double finish(std::optional<double> rotation_error_degrees);

  private:
    std::size_t add_accessor(std::span<const float> values, std::size_t width);

    Document& document_;
    Json clip_;
    std::size_t first_accessor_;
    std::vector<float> values_;
};

}  // namespace cubewarp::motion
