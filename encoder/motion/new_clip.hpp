// Appends a clip to a document, and leaves all else as it is.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <cubewarp/encoder.hpp>

#include "decoder/scene/scene.hpp"
#include "encoder/support/tolerance.hpp"

namespace cubewarp::motion {

struct NewClipErrors {
    double degrees = 0;
    double distance = 0;  // Of translations and scales.
};

// No clip may move a node that has a matrix, so this makes it a translation, a rotation and a scale. Throws if it is
// not one.
void split_matrix(Document& document, const Scene& scene, std::size_t index);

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

    // With options, it codes the new tracks as `encode` would, and returns their largest errors.
    NewClipErrors finish(const std::optional<EncodeOptions>& options);

    // In place of finish(). It codes the clip as `pack` would, and returns its pose error.
    double finish_packed(Tolerance tolerance);

  private:
    void copy_packed_keys();
    std::size_t add_accessor(std::span<const float> values, std::size_t width);

    Document& document_;
    Json clip_;
    std::size_t first_accessor_;
    std::vector<float> values_;
};

}  // namespace cubewarp::motion
