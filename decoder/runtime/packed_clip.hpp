// A clip in the form that the sampler reads: keys side by side across joints, and rotations still as digits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cubewarp::runtime {

// A pose is one array of floats: every rotation, every translation, every scale, the morph weights, and some
// spare floats. Lanes that have no track write their rotations there, and a vector may run into them.
struct PoseLayout {
    std::size_t joints = 0;
    std::vector<std::size_t> weight_starts;  // For each joint, and then the end.
    std::vector<std::size_t> morphing;       // The joints that have any weight.

    static std::size_t rotation(std::size_t joint) { return 4 * joint; }
    std::size_t translation(std::size_t joint) const { return 4 * joints + 3 * joint; }
    std::size_t scale(std::size_t joint) const { return 7 * joints + 3 * joint; }
    std::size_t spare() const { return weight_starts.back(); }
};

// Key times that any number of tracks share.
struct Timeline {
    std::vector<float> times;
    bool steps = false;
};

// How a key is stored. Digits lie in bit fields, since a division would cost more than mixed radix saves. The first two
// kinds count them from the reference, as signed numbers.
enum class KeyKind : std::uint8_t {
    narrow,   // 11, 11 and 10 bits in one word.
    wide,     // Two shorts in a word, and one more.
    charted,  // As wide but unsigned, with a byte for the chart. It holds any grid.
    floats,   // A track that is not coded.
};

constexpr std::size_t key_size(KeyKind kind) {
    return std::array<std::size_t, 4>{4, 6, 7, 16}[static_cast<std::size_t>(kind)];
}

// A row holds one key of several tracks, as a plane for each field. The size of the field that starts at an offset:
constexpr std::size_t field_size(KeyKind kind, std::size_t offset) {
    if (kind == KeyKind::floats || offset < 4 || offset >= key_size(kind)) return 4;
    return offset == 4 ? 2 : 1;
}

constexpr std::size_t tangents_size = 32;  // A cubic key's in- and out-tangent follow it, relative to the reference.
constexpr std::size_t chunk_lanes = 16;    // The floats in the widest vector.

template <class T>
using ByLane = std::array<T, chunk_lanes>;

// Rotation tracks that are sampled together, one in each lane.
struct alignas(64) RotationChunk {
    // With n the digit (plus its offset, if charted), the warped coordinate is cubic * n^3 + linear * n.
    ByLane<float> cubic_terms{}, linear_terms{};
    std::array<ByLane<float>, 4> reference{};
    ByLane<std::uint32_t> places{};  // In the pose.

    std::uint32_t count = 0, row_size = 0;
    KeyKind kind = KeyKind::narrow;
    bool cubic = false;

    // Tracks with one timeline share rows. Otherwise each has rows of its own, which are gathered for each sample.
    bool shares_rows = true;
    ByLane<std::uint32_t> starts{}, timelines{};
    std::array<ByLane<float>, 3> offsets{};

    std::size_t bytes_per_key() const { return key_size(kind) + (cubic ? tangents_size : 0); }
};

// Translations, scales and weights with one timeline. A row has each value, or its in-tangent, itself and its
// out-tangent.
struct FloatTracks {
    std::uint32_t timeline = 0;
    bool cubic = false;
    std::vector<std::uint32_t> places;
    std::vector<float> rows;
};

struct PackedClip {
    // The part of a pose that holds what this clip keeps still and some clip moves from rest.
    std::size_t first_constant = 0;
    std::vector<float> constants;

    std::vector<Timeline> timelines;
    std::vector<RotationChunk> chunks;
    std::vector<std::uint8_t> rows;  // With room for a vector to be loaded at any key.
    std::vector<FloatTracks> floats;

    std::size_t memory_bytes() const;
};

}  // namespace cubewarp::runtime
