// A quantised track, between fitting and writing. Frames, instances and splats are tracks too.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "decoder/codec/grid.hpp"
#include "decoder/codec/modes.hpp"
#include "decoder/codec/stream/span.hpp"

namespace cubewarp {

// How fit_stream() chose some digits. The stream's writer needs to know, to find the same small residuals.
struct CurvePlan {
    std::uint32_t count = 0;
    std::uint32_t coded_count = 0;  // The rest repeat these.
    stream::CurveStyle style;

    friend bool operator==(const CurvePlan&, const CurvePlan&) = default;
};

struct CodedTrack {
    Grid grid;
    std::vector<Digits> digits;
    std::vector<CurvePlan> curves{};  // Only a hint: the writer drops it where the digits do not follow it.

    friend bool operator==(const CodedTrack&, const CodedTrack&) = default;
};

enum class Signs : std::uint8_t {
    free,    // STEP keys, instances and splats: q and -q mean the same.
    kept,    // CUBICSPLINE values: each decoded key lies on the side of its source.
    linear,  // As `kept`, for keys made continuous, and no two decoded neighbours have a negative dot product.
};

// What a fitter must meet. Identity keys always come back exactly, and twins (see stills.hpp) alike.
struct TrackGoal {
    double max_error_degrees = 0;  // Of the exact decoded values; the caller allows for a decoder's slack.
    Signs signs = Signs::free;
    Format format = Format::float32;
};

// What the decoder's kernels make of these digits, with normalised shorts turned back into floats.
void decode_rotations(const Grid& grid, std::span<const Digits> digits, Format format, std::span<Quat> rotations);

}  // namespace cubewarp
