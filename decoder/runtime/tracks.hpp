// A clip's keys as a file gives them, whether from channels in its JSON or from a packed clip's table.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "decoder/codec/clips/clip.hpp"
#include "decoder/gltf/digit_run.hpp"
#include "decoder/scene/scene.hpp"

namespace cubewarp::runtime {

struct Track {
    std::size_t node = none;
    Path path = Path::other;
    Interpolation interpolation = Interpolation::linear;
    std::size_t width = 0;          // Floats in a value. A cubic key has three values.
    std::span<const float> times;   // At least one.
    std::span<const float> values;  // Empty if every key is the node's own value in the file.

    // What a rotation's floats were decoded from, if that is known.
    DigitRun digits = {};
    const clips::Lattice* lattice = nullptr;
};

// Tracks refer to their clip's storage and to the digits of the cache that it was read with.
struct ClipTracks {
    std::string name;
    double duration_seconds = 0;
    std::vector<Track> tracks;

    std::map<std::size_t, std::vector<float>> floats;  // By accessor.
    Bytes payload_floats;
    std::vector<clips::Lattice> lattices;

    // Adds the channels that pose a node and can be played.
    void add_channels(const Document& document, const Scene& scene, const Clip& clip, DigitCache& cache);

    // Adds all but the listed channels of `payload_floats`. `clip` is for the message if one has no node.
    void add_table(const Scene& scene, std::size_t clip);

  private:
    void add(const Track& track);
};

}  // namespace cubewarp::runtime
