// Turns coded rotations into views.
#pragma once

#include <span>
#include <vector>

#include "encoder/codec/write_payload.hpp"
#include "encoder/kinds/targets.hpp"

namespace cubewarp {

// Coded keys that one or more targets will read. Each takes as many elements as it has, from the start.
struct RotationCoding {
    std::vector<const Target*> targets;
    PayloadKind kind;
    CodedTrack track;
    std::vector<std::uint8_t> tangents;  // If cubic.
};

// The tracks of one clip must all have one layout.
std::vector<CodedPart> write_rotations(std::vector<RotationCoding> codings, const Workers& workers);

}  // namespace cubewarp
