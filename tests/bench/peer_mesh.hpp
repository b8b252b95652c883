// A primitive as each of the peers stores it. Both start from the source, and weld its equal vertices.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tests/bench/peer_stream.hpp"

namespace cubewarp::bench {

enum class Meaning : std::uint8_t { position, normal, tangent, uv, joints, fraction, morph };

struct PlainAttribute {
    Meaning meaning;
    std::size_t width;
    std::vector<float> values;
};

struct PlainMesh {
    std::size_t vertex_count = 0;
    std::vector<std::uint32_t> indices;      // Of triangles.
    std::vector<PlainAttribute> attributes;  // The positions are the first.
};

// These are no finer than the defaults of `pack`: 1.2 degrees, 1/8192 of a texture, and 1/255.
constexpr int peer_direction_bits = 8;
constexpr int peer_uv_bits = 12;
constexpr int peer_fraction_bits = 8;

class DracoMesh {
  public:
    // At 10 Draco drops its coding of faces and most prediction, and is at its fastest and largest.
    static constexpr int default_speed = 5;
    static constexpr int highest_speed = 10;

    DracoMesh(const PlainMesh& mesh, int position_bits, int speed);

    // To an array for each attribute and then the indices, as a loader needs them. Joints are shorts.
    void decode();
    std::span<const float> decoded_positions() const { return {decoded_.data(), 3 * vertex_count_}; }

  private:
    std::vector<char> bytes_;
    std::vector<float> decoded_;
    std::size_t vertex_count_ = 0;
};

// As gltfpack lays it out. It decodes only to its integers, which a GPU can read.
class MeshoptMesh {
  public:
    MeshoptMesh(const PlainMesh& mesh, int position_bits);

    void undo_brotli();
    void decode();

  private:
    struct Array {
        PeerStream stream;
        bool is_octahedral;
        std::vector<std::uint8_t> decoded;
    };

    void add(PeerStream stream, bool is_octahedral);

    std::vector<Array> arrays_;
};

}  // namespace cubewarp::bench
