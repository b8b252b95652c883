// Finds the positions that several primitives have, where rounding each by itself would open a crack.
#pragma once

#include "encoder/kinds/meshes/geometry.hpp"

namespace cubewarp {

// Its members are the geometries, and then the primitives that pass through.
struct SharedPlaces {
    struct Vertex {
        std::uint32_t vertex;  // Among the geometry's own, or the primitive's.
        std::uint32_t place;
    };

    SharedPlaces(const Scene& scene, const Geometries& geometries);

    std::size_t count = 0;
    std::vector<std::vector<Vertex>> of_members;
    std::vector<std::size_t> leaders;  // By member. Those that touch, directly or through others, have the same.
};

}  // namespace cubewarp
