// The triangles, lines or points that a primitive draws, as one kind of list.
#pragma once

#include <vector>

#include "decoder/pairing/likeness.hpp"
#include "decoder/scene/triangles.hpp"

namespace cubewarp {

struct Faces {
    // The primitive must have positions. A face with a vertex that is missing or not finite is left out.
    explicit Faces(const PrimitiveOf& owner);

    std::size_t corners;         // Of each face. The further ones of a Triangle are 0.
    std::vector<Triangle> list;  // Strips, loops and fans are unrolled.

    // The same face, started at a later corner.
    Triangle turned(const Triangle& face, std::size_t steps) const {
        Triangle other{};
        for (std::size_t k = 0; k < corners; ++k) other[k] = face[(k + steps) % corners];
        return other;
    }

    // The same whichever corner the face starts at.
    Triangle key_of(const Triangle& face) const { return std::min({face, turned(face, 1), turned(face, 2)}); }
};

// Whether both have as many vertices, and faces with the same indices, in any order.
bool has_same_indices(const PrimitiveOf& source, const PrimitiveOf& result);

// Bit for bit, as floats.
bool has_same_values(const Accessor& source, const Accessor& result);

}  // namespace cubewarp
