// What the shapes of a part's faces say about its UVs, normals and tangents. They are measured many at a time.
//
// Edges are cut to twelve significant bits, so that every product of two is exact in a float. Each face's normal and
// cotangents are then the same in every decoder, whether or not it fuses products with sums. The sums over faces need
// not be. Where faces cancel, a sum's direction depends on rounding, and an encoder must not build on it.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

// Fills workspace.cotangents. Like the others here, it needs the positions.
void find_cotangents(const Workspace& workspace);

enum class Tally : std::uint8_t {
    bulk,        // The lengths of a sum's terms, to which an encoder compares its own.
    handedness,  // The faces whose UVs are not mirrored, less those whose UVs are.
};

// Both predict as exporters compute: they fill workspace.sums, by adding at the owner of each corner's vertex.
// This tallies the bulk.
void sum_face_normals(const Workspace& workspace, Weighting weighting);

// It needs the guide UVs too. A tangent points where the first UV coordinate grows.
void sum_face_tangents(const Workspace& workspace, Tally tally);

}  // namespace cubewarp::meshes
