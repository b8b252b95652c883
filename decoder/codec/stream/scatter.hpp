// Keys in no smooth order: a mesh's frames, instances, or a track that changes chart at every turn.
// Each key names the earlier keys that predict it, since a vertex's neighbours lie anywhere among the last few.
#pragma once

#include <cstddef>
#include <cstdint>

#include "decoder/codec/stream/span_keys.hpp"

namespace cubewarp::stream {

enum class PredictorRule : std::uint8_t {
    copy,   // The key `distance` back.
    line,   // That key, moved on by as much as it moved from the one twice as far back.
    strip,  // The previous key, moved on by as much as the key `distance` back moved from the one before it.
    fresh,  // The centre of a chart.
};

struct Predictor {
    PredictorRule rule = PredictorRule::fresh;
    std::uint32_t distance = 0;  // For a fresh key, its chart.
};

// How many keys must come before one that uses this predictor.
constexpr std::size_t look_back(const Predictor& predictor) {
    switch (predictor.rule) {
        case PredictorRule::copy: return predictor.distance;
        case PredictorRule::line: return 2 * std::size_t{predictor.distance};
        case PredictorRule::strip: return std::size_t{predictor.distance} + 1;
        default: return 0;
    }
}

// `earlier(n)` is the key n places back.
template <class Earlier>
constexpr LatticeKey predict(const Predictor& predictor, Earlier earlier) {
    if (predictor.rule == PredictorRule::fresh) return {{}, predictor.distance};
    const LatticeKey to = earlier(predictor.distance);
    if (predictor.rule == PredictorRule::copy) return to;
    const LatticeKey from = earlier(look_back(predictor));
    LatticeKey key = predictor.rule == PredictorRule::line ? to : earlier(1);
    for (std::size_t axis = 0; axis < 3; ++axis) key.coordinates[axis] += to.coordinates[axis] - from.coordinates[axis];
    return key;
}

// Reads the predictors, which follow the residuals. Returns false if one reaches back beyond the span.
[[nodiscard]] bool read_scatter(BitReader& reader, const Span& span, const IntTriple* residuals, SpanKeys& keys);

}  // namespace cubewarp::stream
