// How a curve's keys are predicted. The first and last come first, then the keys at odd multiples of a stride that
// halves down to one. So each key lies between known ones, and is interpolated where other codecs extrapolate.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/stream/span.hpp"

namespace cubewarp::stream {

constexpr int weight_bits = 10;

// A filter's weights for the pairs of keys one, three and five strides away.
constexpr std::array<std::array<std::int32_t, 3>, filter_count> pair_weights{
    {{576, -64, 0}, {600, -100, 12}, {512, 0, 0}}};

constexpr unsigned pair_count(Filter filter) {
    return filter == Filter::linear ? 1 : filter == Filter::cubic ? 2 : 3;
}

// Zero when no key lies between the first and the last.
constexpr unsigned first_stride(unsigned last) {
    return std::bit_floor(last - 1);
}

// Whether all the filter's pairs exist.
constexpr bool is_interior(Filter filter, unsigned key, unsigned stride, unsigned last) {
    const unsigned reach = (2 * pair_count(filter) - 1) * stride;
    return key >= reach && key + reach <= last;
}

// Near an end, a polynomial through the nearest known keys takes the filter's place. Unused weights are zero.
struct EdgeStencil {
    std::array<std::int32_t, 4> weights;
    std::array<std::uint8_t, 4> keys;
};

EdgeStencil edge_stencil(Filter filter, unsigned key, unsigned stride, unsigned last);

// Edge stencils take divisions, and the tracks of a clip mostly have one length, so they are kept.
class EdgeCache {
  public:
    // Those of a whole curve, in the order of coding.
    const EdgeStencil* stencils(Filter filter, unsigned last);

  private:
    // At each stride, two keys at the start and three at the end.
    static constexpr std::size_t capacity = 5 * bit_length(max_coded_keys - 1);

    std::array<unsigned, filter_count> lasts_{};
    std::array<std::array<EdgeStencil, capacity>, filter_count> stencils_;
};

}  // namespace cubewarp::stream
