// Each key's predictor is read and applied in turn, since it may refer to the key just before.
#include "decoder/codec/stream/scatter.hpp"

#include <cassert>

namespace cubewarp::stream {

bool read_scatter(BitReader& reader, const Span& span, const IntTriple* residuals, SpanKeys& keys) {
    assert(span.kind == SpanKind::scatter && span.count <= max_coded_keys);
    const unsigned chart_bits = bit_length(span.lattice.charts - 1);
    for (std::size_t i = 0; i < span.count; ++i) {
        Fields fields = reader.fields();
        Predictor predictor{static_cast<PredictorRule>(fields.unary(3))};
        predictor.distance = predictor.rule == PredictorRule::fresh ? fields.bits(chart_bits) : 1 + reader.number(0);
        if (look_back(predictor) > i) return false;

        LatticeKey key = predict(predictor, [&](std::size_t distance) { return keys.get(i - distance); });
        for (std::size_t axis = 0; axis < 3; ++axis) key.coordinates[axis] += residuals[i][axis];
        keys.set(i, key, span.lattice);
    }
    return true;
}

}  // namespace cubewarp::stream
