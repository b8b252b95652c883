// The weights for keys near a curve's ends, and the order in which a decoder visits all its keys.
#include "decoder/codec/stream/stencil.hpp"

#include <algorithm>
#include <cassert>

namespace cubewarp::stream {

EdgeStencil edge_stencil(Filter filter, unsigned key, unsigned stride, unsigned last) {
    assert(stride <= key && key < last && last < max_coded_keys);
    // Two keys close together would magnify their rounding errors, so the last counts only if it stands well clear.
    const bool has_far_left = filter != Filter::linear && key >= 3 * stride;
    const bool has_far_right = filter != Filter::linear && key + 2 * stride <= last;
    const unsigned left = key - stride;
    const unsigned right = std::min(key + stride, last);
    const unsigned far_left = has_far_left ? key - 3 * stride : left;
    const unsigned far_right = has_far_right ? std::min(key + 3 * stride, last) : left;

    const auto narrow = [](unsigned index) { return static_cast<std::uint8_t>(index); };
    const std::array keys{narrow(left), narrow(right), narrow(far_left), narrow(far_right)};
    // Most edges are evenly spaced, and their weights are known.
    if (key + (has_far_right ? 3 : 1) * stride <= last) {
        constexpr std::array<std::array<std::int32_t, 4>, 4> even{
            {{512, 512, 0, 0}, {768, 384, -128, 0}, {384, 768, 0, -128}, {576, 576, -64, -64}}};
        return {even[(has_far_left ? 1 : 0) + (has_far_right ? 2 : 0)], keys};
    }

    // Lagrange's weights, rounded towards zero. Doubles hold these integers exactly, and divide faster.
    const auto weigh = [&](unsigned tap, unsigned other, bool has_other, unsigned third, bool has_third) {
        const auto product = [&](unsigned from) {
            const auto to = [from](unsigned known) { return static_cast<int>(from - known); };
            return static_cast<double>(to(left) * (has_other ? to(other) : 1) * (has_third ? to(third) : 1));
        };
        return static_cast<std::int32_t>((1 << weight_bits) * product(key) / product(tap));
    };
    const std::int32_t of_right = weigh(right, far_left, has_far_left, far_right, has_far_right);
    const std::int32_t of_far_left = has_far_left ? weigh(far_left, right, true, far_right, has_far_right) : 0;
    const std::int32_t of_far_right = has_far_right ? weigh(far_right, right, true, far_left, has_far_left) : 0;

    // The left key takes the remainder, so that a constant stays constant.
    return {{(1 << weight_bits) - of_right - of_far_left - of_far_right, of_right, of_far_left, of_far_right}, keys};
}

void DecodeOrderCache::plan(Filter filter, unsigned last, DecodeOrder& order) {
    assert(last >= 1 && last < max_coded_keys);
    const auto place_of = [](unsigned key) { return static_cast<std::uint16_t>(triple_lanes * key); };
    order.last = last;
    DecodeOrder::Edge* edge = order.edges.data();
    DecodeOrder::StrideRun* run = order.runs.data();
    *run = {};
    for (unsigned stride = first_stride(last); stride > 0; stride /= 2) {
        for (unsigned key = stride; key < last; key += 2 * stride) {
            if (is_interior(filter, key, stride, last)) {
                // The interior keys of a stride are contiguous, so this one and all the later ones make one run.
                const unsigned later = (last - filter_reach(filter) * stride - key) >> bit_length(stride);
                run->interior_count = static_cast<std::uint16_t>(1 + later);
                run->stride = place_of(stride);
                ++run;
                *run = {};
                key += later * 2 * stride;
                continue;
            }
            const auto [weights, keys] = edge_stencil(filter, key, stride, last);
            const auto linear_weight = static_cast<std::uint16_t>((stride << weight_bits) / (keys[1] - keys[0]));
            *edge++ = {weights,
                       {place_of(keys[0]), place_of(keys[1]), place_of(keys[2]), place_of(keys[3])},
                       place_of(key),
                       linear_weight};
            ++run->edge_count;
        }
    }
}

}  // namespace cubewarp::stream
