// All that decoding a payload needs besides its destination, laid out in the caller's scratch memory.
#pragma once

#include <cstdint>

#include "decoder/codec/meshes/front.hpp"
#include "decoder/codec/meshes/models.hpp"

namespace cubewarp::meshes {

using Direction = std::array<float, 3>;

// What the faces around a vertex add up to. face_sums.hpp says what is tallied. A finished tangent is one of these too,
// and its tally is its handedness.
struct FaceSum {
    Direction direction;
    float tally;
};

// How a point's position was guessed.
struct PointGuess {
    std::uint32_t partner;       // The point that is its mirror image, as far as is known; at first itself.
    std::uint32_t image_corner;  // For a mirrored guess, a corner at the image. Else nothing.
    std::uint32_t last_corner;   // The start of its list in Workspace::earlier_corners.
    std::uint8_t choice;
};

// What coding an element leaves behind, as context for its neighbours.
struct Hint {
    std::array<std::uint8_t, 4> sizes;

    // Size k is in bits 8k and up. A hint is put together in a word, since a load soon after narrower stores is slow.
    static Hint of(std::uint32_t word) { return std::bit_cast<Hint>(word); }
};

struct Workspace {
    // The bytes that it takes. They must be aligned to 4.
    static std::uint64_t size_for(const MeshHeader& header);
    Workspace(const MeshHeader& header, std::uint8_t* scratch) { lay_out(header, scratch); }

    Models* models;
    SymbolTable* tables;
    Surface surface;
    std::uint32_t* places;  // By vertex: its index in the decoded arrays, where the part keeps their order.

    // This is needed only while the faces are decoded, so it shares its bytes with all that follows.
    FrontMemory front;

    Numbers* numbers;    // Of the array in hand.
    Numbers* positions;  // By point.
    Numbers* guide_uvs;  // By vertex, as are the next four.
    Direction* normals;
    FaceSum* sums;
    std::uint32_t* owners;      // The first twin with the same value.
    std::uint8_t* twin_habits;  // For TwinWalk. Zero before the first array.
    Hint* hints;
    std::uint32_t* unturned;  // For FrameWalk: the vertices that are not turns from their faces, and then nothing.
    PointGuess* guesses;
    std::uint32_t* earlier_corners;  // By corner: the one before it at the same point, or nothing.
    float* cotangents;               // By corner: of its angle.

  private:
    Workspace() = default;
    std::uint64_t lay_out(const MeshHeader& header, std::uint8_t* scratch);
};

}  // namespace cubewarp::meshes
