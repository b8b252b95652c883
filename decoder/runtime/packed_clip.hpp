// A clip in the form that the sampler reads: keys side by side across joints, and still as digits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/grid.hpp"
#include "decoder/runtime/columns.hpp"
#include "decoder/runtime/timeline.hpp"

namespace cubewarp::runtime {

// What a track's digits mean. They are those of the file wherever it has any, so nothing more is lost.
enum class KeyKind : std::uint8_t {
    cube,           // A rotation: three axes of the warped cube, around a reference.
    charted,        // The same, and a chart.
    stereographic,  // Three axes of a packed clip's projection, around a reference.
    components,     // Four components of any length. No key is more than a quarter of the sphere from the last.
    scalar,         // One float of the pose, as a multiple of a step.
    exact,          // One float that has no step, as the two halves of its bits.
    cubic,  // One float, as multiples for an in-tangent, a value and an out-tangent. Cubic rotations are four of these.
};

constexpr std::size_t max_planes = 4;
constexpr std::size_t max_factors = 4;

// The columns of a track.
constexpr std::size_t planes_of(KeyKind kind) {
    return std::array<std::size_t, 7>{3, 4, 3, 4, 1, 2, 3}[static_cast<std::size_t>(kind)];
}

// The floats of a track. With a reference they are a step that has the sign of its w, and then its x, y and z over its
// w. Otherwise they are a step for each plane, or none.
constexpr std::size_t factors_of(KeyKind kind) {
    return std::array<std::size_t, 7>{4, 4, 4, 0, 1, 0, 3}[static_cast<std::size_t>(kind)];
}

// The digits of some tracks that share their key times, with a row for each key. The columns are the first plane of all
// the tracks, then the second, and so on.
struct Table {
    PackedColumns columns;
    std::uint32_t timeline = 0;  // Among the clip's.
    std::uint32_t tracks = 0;
};

// Tracks of one kind, which are sampled together with one in each lane. Each timeline among them has a table.
struct Batch {
    static constexpr std::size_t max_tracks = 64;  // So that their keys fit on the stack.

    Slice<Table> tables;
    // In the blob: each track's place in a pose, and after those the first factor of each, the second, and so on.
    std::uint32_t places = 0;
    std::uint16_t tracks = 0;
    KeyKind kind = KeyKind::scalar;
};

template <class Value>
struct Constant {
    std::uint32_t place;
    Value value;
};

struct PackedClip {
    Blob blob;
    Slice<Timeline> timelines;
    Slice<Batch> batches;

    // Only those that differ from rest.
    Slice<Constant<Quat>> still_rotations;
    Slice<Constant<float>> still_floats;

    Slice<std::uint32_t> cubic_rotations;  // Their places, where they are normalised last of all.

    std::uint32_t first_place = 0, end_place = 0;  // All that it writes lies between these,
    std::uint32_t spare_place = 0;                 // or here.

    std::size_t memory_bytes() const { return sizeof(PackedClip) + blob.size(); }
};

}  // namespace cubewarp::runtime
