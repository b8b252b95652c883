#include "encoder/codec/stream/write_scatter.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "encoder/codec/stream/write_residuals.hpp"

namespace cubewarp::stream {
namespace {

template <class Sink>
void write_predictor(Sink& sink, std::uint32_t charts, const Predictor& predictor) {
    sink.unary(static_cast<unsigned>(predictor.rule), 3);
    predictor.rule == Rule::fresh ? sink.bits(predictor.distance, bit_length(charts - 1))
                                  : sink.number(predictor.distance - 1, 0);
}

struct PricedPredictor {
    Predictor predictor;
    float bits;
};

PricedPredictor priced(const Predictor& predictor) {
    BitCounter counter;
    write_predictor(counter, 8, predictor);
    return {predictor, static_cast<float>(counter.size())};
}

// Cheapest first. Farther ones seldom repay their own bits.
std::vector<PricedPredictor> list_predictors() {
    std::vector<PricedPredictor> list;
    for (std::uint32_t distance = 1; distance < 64; ++distance) {
        list.push_back(priced({Rule::copy, distance}));
        if (distance < 8) list.push_back(priced({Rule::line, distance}));
        if (distance > 1 && distance < 32) list.push_back(priced({Rule::strip, distance}));
    }
    std::ranges::stable_sort(list, {}, &PricedPredictor::bits);
    return list;
}

}  // namespace

ScatterChoice choose_cheapest(std::span<const Key> earlier, std::span<const Key> acceptable) {
    static const std::vector<PricedPredictor> predictors = list_predictors();
    ScatterChoice best;
    float least = std::numeric_limits<float>::infinity();

    const auto consider = [&](const PricedPredictor& option) {
        const Key guess = predict(option.predictor, [&](std::size_t back) { return earlier[earlier.size() - back]; });
        for (const Key& key : acceptable) {
            if (key.chart != guess.chart) continue;
            Triple residual{};
            float bits = option.bits;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                residual[axis] = key.coordinates[axis] - guess.coordinates[axis];
                bits += rough_bits(residual[axis]);
            }
            if (bits < least) least = bits, best = {option.predictor, key, residual};
        }
    };
    consider(priced({Rule::fresh, acceptable.front().chart}));
    for (const PricedPredictor& option : predictors) {
        if (option.bits >= least) break;
        if (look_back(option.predictor) <= earlier.size()) consider(option);
    }
    return best;
}

void write_scatter(BitWriter& writer, std::uint32_t charts, std::span<const Key> keys) {
    std::array<Triple, max_coded_keys> residuals;
    BitWriter predictors;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const ScatterChoice choice = choose_cheapest(keys.first(i), keys.subspan(i, 1));
        residuals[i] = choice.residual;
        write_predictor(predictors, charts, choice.predictor);
    }
    write_residuals(writer, ContextRule::neighbour, std::span(residuals).first(keys.size()));
    writer.append(predictors);
}

}  // namespace cubewarp::stream
