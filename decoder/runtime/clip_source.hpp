// What an AnimationFile holds: a model's JSON, and the means to decode each of its clips alone.
#pragma once

#include "decoder/gltf/lazy_document.hpp"
#include "decoder/runtime/tracks.hpp"

namespace cubewarp::runtime {

class ClipSource {
  public:
    // The path is only for messages, and may be empty.
    ClipSource(LazyDocument document, std::filesystem::path path);

    const Document& document() const { return lazy_.document(); }
    // Its clips have no channels from payloads, and most of its accessors are not readable.
    const Scene& scene() const { return scene_; }
    const std::filesystem::path& path() const { return path_; }
    std::span<const std::string> clip_names() const { return names_; }

    // The tracks are good until forget_keys().
    ClipTracks read(std::size_t clip);
    void forget_keys();

  private:
    void read_payload(std::size_t clip, ClipTracks& tracks);

    LazyDocument lazy_;
    Scene scene_;
    std::filesystem::path path_;
    std::vector<std::string> names_;
    std::vector<std::size_t> payloads_;  // By clip: the view of its packed channels, or none.
    DigitCache digits_;
};

}  // namespace cubewarp::runtime
