// Reads a target's rotations in the form that the fitters want.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "encoder/codec/coded_track.hpp"
#include "encoder/kinds/targets.hpp"

namespace cubewarp {

// What a target's codes must keep of the signs of its keys.
inline Signs signs_of(const Target& target) {
    if (target.cubic()) return Signs::kept;
    return target.interpolation == Interpolation::linear ? Signs::linear : Signs::free;
}

struct Keys {
    std::vector<Quat> values;  // Of unit length, without cubic tangents, and with continuous signs if LINEAR.
    std::size_t off_unit = 0;  // How many were further from unit length than rounding explains.
    std::string obstacle;      // If not empty, why they cannot be coded.
};

// Throws for a key that is not finite.
Keys read_keys(const Scene& scene, const Target& target);

// The in- and out-tangent of each key of a cubic target, as they are stored.
std::vector<std::uint8_t> read_tangents(const Scene& scene, const Target& target);

}  // namespace cubewarp
