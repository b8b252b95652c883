#include "decoder/codec/stream/scatter.hpp"

namespace cubewarp::stream {

bool read_scatter(BitReader& reader, const Span& span, const Triple* residuals, SpanKeys& keys) {
    const unsigned chart_bits = bit_length(span.lattice.charts - 1);
    for (std::size_t i = 0; i < span.count; ++i) {
        Fields fields = reader.fields();
        Predictor predictor{static_cast<Rule>(fields.unary(3))};
        predictor.distance = predictor.rule == Rule::fresh ? fields.bits(chart_bits) : 1 + reader.number(0);
        if (look_back(predictor) > i) return false;

        Key key = predict(predictor, [&](std::size_t distance) { return keys.get(i - distance); });
        for (std::size_t axis = 0; axis < 3; ++axis) key.coordinates[axis] += residuals[i][axis];
        keys.set(i, key, span.lattice);
    }
    return true;
}

}  // namespace cubewarp::stream
