// How a curve's keys are predicted. The first and last come first, then the keys at odd multiples of a stride that
// halves down to one. So each key lies between known ones, and is interpolated where other codecs extrapolate.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/stream/span.hpp"

namespace cubewarp::stream {

// Weights are fractions of two to this power.
constexpr int weight_bits = 10;

// Each filter's weights, in 1024ths, for the pairs of keys one, three and five strides away.
constexpr std::array<std::array<std::int32_t, 3>, filter_count> pair_weights{
    {{576, -64, 0}, {600, -100, 12}, {512, 0, 0}}};

// How many strides away a filter's farthest pair of keys is.
constexpr unsigned filter_reach(Filter filter) {
    if (filter == Filter::linear) return 1;
    return filter == Filter::cubic ? 3 : 5;
}

// Zero when no key lies between the first and the last.
constexpr unsigned first_stride(unsigned last) {
    return std::bit_floor(last - 1);
}

// Whether all the filter's pairs exist.
constexpr bool is_interior(Filter filter, unsigned key, unsigned stride, unsigned last) {
    const unsigned reach = filter_reach(filter) * stride;
    return key >= reach && key + reach <= last;
}

// Near an end, a polynomial through the nearest known keys takes the filter's place. Unused weights are zero.
struct EdgeStencil {
    std::array<std::int32_t, 4> weights;
    std::array<std::uint8_t, 4> keys;
};

EdgeStencil edge_stencil(Filter filter, unsigned key, unsigned stride, unsigned last);

// A curve's keys in the order of coding, laid out so that a decoder runs few and simple loops.
// Places, sources and strides count values, triple_lanes to a key.
struct DecodeOrder {
    struct Edge {
        std::array<std::int32_t, 4> weights;
        std::array<std::uint16_t, 4> sources;
        std::uint16_t place;
        std::uint16_t
            linear_weight;  // Of the second source, for a curve that shares this order but has the linear filter.
    };

    // Some edge keys, then the interior keys of one stride.
    struct StrideRun {
        std::uint16_t edge_count;
        std::uint16_t interior_count;
        std::uint16_t stride;
    };

    static constexpr std::size_t max_strides = bit_length(max_coded_keys - 1);

    unsigned last = 0;
    std::array<Edge, 5 * max_strides> edges;      // At each stride, two at the start and three at the end.
    std::array<StrideRun, max_strides + 1> runs;  // The last has no interior keys.
};

// Edge stencils take divisions, and the tracks of a clip mostly have one length, so the last order of each filter is
// kept.
class DecodeOrderCache {
  public:
    const DecodeOrder& of(Filter filter, unsigned last) {
        DecodeOrder& order = orders_[static_cast<std::size_t>(filter)];
        if (order.last != last) plan(filter, last, order);
        return order;
    }

  private:
    static void plan(Filter filter, unsigned last, DecodeOrder& order);

    std::array<DecodeOrder, filter_count> orders_;
};

}  // namespace cubewarp::stream
