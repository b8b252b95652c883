#include "decoder/codec/stream/stencil.hpp"

#include <algorithm>

namespace cubewarp::stream {

EdgeStencil edge_stencil(Filter filter, unsigned key, unsigned stride, unsigned last) {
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

void RouteCache::plan(Filter filter, unsigned last, Route& route) {
    const auto narrow = [](unsigned value) { return static_cast<std::uint16_t>(value); };
    route.last = last;
    Route::Edge* edge = route.edges.data();
    Route::Leg* leg = route.legs.data();
    *leg = {};
    for (unsigned stride = first_stride(last); stride > 0; stride /= 2) {
        for (unsigned key = stride; key < last; key += 2 * stride) {
            if (is_interior(filter, key, stride, last)) {
                const unsigned later = (last - filter_reach(filter) * stride - key) >> bit_length(stride);
                leg->interior_count = narrow(1 + later);
                leg->stride = narrow(4 * stride);
                *++leg = {};
                key += later * 2 * stride;
                continue;
            }
            const auto [weights, keys] = edge_stencil(filter, key, stride, last);
            *edge++ = {
                weights, {narrow(4 * keys[0]), narrow(4 * keys[1]), narrow(4 * keys[2]), narrow(4 * keys[3])}, 4 * key};
            ++leg->edge_count;
        }
    }
}

}  // namespace cubewarp::stream
