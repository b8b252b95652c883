// What quantising hands to rewriting.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "encoder/codec/write_payload.hpp"
#include "encoder/kinds/rotations/find.hpp"

namespace cubewarp {

// Coded data that one or more targets will read. Each takes as many elements as it has, from the start.
struct Coding {
    std::vector<const Target*> targets;
    PayloadKind kind;
    CodedTrack track;
    std::vector<std::uint8_t> tangents;  // If cubic.
};

struct Quantised {
    std::vector<Coding> codings;
    std::vector<LeftAlone> left_alone;
    std::vector<std::string> warnings;

    void append(Quantised&& more) {
        std::ranges::move(more.codings, std::back_inserter(codings));
        std::ranges::move(more.left_alone, std::back_inserter(left_alone));
        std::ranges::move(more.warnings, std::back_inserter(warnings));
    }
};

// The refusal for a bound that cannot be met. `best` is rounded up, so that asking for it succeeds.
Error unreachable(std::string_view option, double asked, double best, std::size_t accessor, const std::string& place);

// Our floats and another decoder's may each lie a decoder's slack from the exact value, and the bound holds for all.
constexpr double exact_bound(double bound_degrees, Format format) {
    return bound_degrees - decoder_slack_degrees(format);
}

// Data that came as integers goes back to integers, so that it takes no more memory than it must, unless their
// rounding would use up much of the bound.
constexpr bool suits_shorts(double bound_degrees) {
    return bound_degrees >= 5 * decoder_slack_degrees(Format::snorm16);
}

}  // namespace cubewarp
