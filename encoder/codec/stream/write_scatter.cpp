// Each key tries a fixed list of predictors, in the order of their own cost, and stops when no later one could win.
#include "encoder/codec/stream/write_scatter.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <vector>

#include "encoder/codec/stream/write_residuals.hpp"

namespace cubewarp::stream {
namespace {

template <class Sink>
void write_predictor(Sink& sink, std::uint32_t charts, const Predictor& predictor) {
    sink.unary(static_cast<unsigned>(predictor.rule), 3);
    if (predictor.rule == PredictorRule::fresh) {
        sink.bits(predictor.distance, bit_length(charts - 1));
    } else {
        sink.number(predictor.distance - 1, 0);
    }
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

// How far back each rule is tried. Farther ones seldom repay their own bits.
constexpr std::uint32_t farthest_copy = 63;
constexpr std::uint32_t farthest_line = 7;
constexpr std::uint32_t farthest_strip = 31;

// Cheapest first. A strip at a distance of one is the same as a line.
std::vector<PricedPredictor> list_predictors() {
    std::vector<PricedPredictor> list;
    for (std::uint32_t distance = 1; distance <= farthest_copy; ++distance) {
        list.push_back(priced({PredictorRule::copy, distance}));
        if (distance <= farthest_line) list.push_back(priced({PredictorRule::line, distance}));
        if (distance > 1 && distance <= farthest_strip) list.push_back(priced({PredictorRule::strip, distance}));
    }
    std::ranges::stable_sort(list, {}, &PricedPredictor::bits);
    return list;
}

}  // namespace

ScatterChoice choose_cheapest(std::span<const LatticeKey> earlier, std::span<const LatticeKey> acceptable) {
    assert(!acceptable.empty());
    static const std::vector<PricedPredictor> predictors = list_predictors();
    ScatterChoice best;
    float least = std::numeric_limits<float>::infinity();

    const auto consider = [&](const PricedPredictor& option) {
        const LatticeKey guess =
            predict(option.predictor, [&](std::size_t back) { return earlier[earlier.size() - back]; });
        for (const LatticeKey& key : acceptable) {
            if (key.chart != guess.chart) continue;
            IntTriple residual{};
            float bits = option.bits;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                residual[axis] = key.coordinates[axis] - guess.coordinates[axis];
                bits += rough_bits(residual[axis]);
            }
            if (bits < least) {
                least = bits;
                best = {option.predictor, key, residual};
            }
        }
    };
    consider(priced({PredictorRule::fresh, acceptable.front().chart}));
    for (const PricedPredictor& option : predictors) {
        if (option.bits >= least) break;
        if (look_back(option.predictor) <= earlier.size()) consider(option);
    }
    return best;
}

void write_scatter(BitWriter& writer, std::uint32_t charts, std::span<const LatticeKey> keys) {
    assert(keys.size() <= max_coded_keys);
    std::array<IntTriple, max_coded_keys> residuals;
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
