// A curve is rebuilt from coarse to fine: each key is a guess, interpolated from keys that are known already, plus its
// residual. That happens in sheared coordinates that count from the first key. A second pass undoes the shear.
#include "decoder/codec/stream/curve.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/stream/curve.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using stream::IntTriple;

// A curve's levels are too short to fill vectors, so a vector holds the three axes of one key.
using AxesTag = hn::CappedTag<std::int32_t, 4>;
using Axes = hn::Vec<AxesTag>;
constexpr AxesTag axes;

// The weights are (1, 1) / 2, (-1, 9, 9, -1) / 16 and (3, -25, 150, 150, -25, 3) / 256.
template <stream::Filter filter>
HWY_INLINE Axes interior_guess(const std::int32_t* point, std::ptrdiff_t stride) {
    const auto pair = [=](std::ptrdiff_t strides) HWY_ATTR {
        return Add(Load(axes, point - strides * stride), Load(axes, point + strides * stride));
    };
    if constexpr (filter == stream::Filter::linear) {
        return hn::ShiftRight<1>(Add(pair(1), Set(axes, 1)));
    } else if constexpr (filter == stream::Filter::cubic) {
        return hn::ShiftRight<4>(Add(Sub(Mul(pair(1), Set(axes, 9)), pair(3)), Set(axes, 8)));
    } else {
        const Axes inner = Mul(Sub(Mul(pair(1), Set(axes, 6)), pair(3)), Set(axes, 25));
        return hn::ShiftRight<8>(Add(Add(inner, Mul(pair(5), Set(axes, 3))), Set(axes, 128)));
    }
}

template <stream::Filter filter>
HWY_INLINE Axes edge_guess(const std::int32_t* points, const stream::DecodeOrder::Edge& edge) {
    const auto tap = [&](std::size_t k)
                         HWY_ATTR { return Mul(Load(axes, points + edge.sources[k]), Set(axes, edge.weights[k])); };
    Axes sum = Add(Add(tap(0), tap(1)), Set(axes, 1 << (stream::weight_bits - 1)));
    if constexpr (filter != stream::Filter::linear) sum = Add(sum, Add(tap(2), tap(3)));
    return hn::ShiftRight<stream::weight_bits>(sum);
}

template <stream::Filter filter>
HWY_INLINE void interpolate(const stream::DecodeOrder& order, const std::int32_t* residual, std::int32_t* points) {
    const auto place = [&](std::int32_t* point, Axes guess) HWY_ATTR {
        Store(Add(guess, Load(axes, residual)), axes, point);
        residual += stream::triple_lanes;
    };
    Store(Zero(axes), axes, points);
    place(points + stream::triple_lanes * std::size_t{order.last}, Zero(axes));

    const stream::DecodeOrder::Edge* edge = order.edges.data();
    for (const stream::DecodeOrder::StrideRun run : order.runs) {
        for (const auto* end = edge + run.edge_count; edge != end; ++edge) {
            place(points + edge->place, edge_guess<filter>(points, *edge));
        }
        if (run.interior_count == 0) break;
        const std::ptrdiff_t stride = run.stride;
        std::int32_t* point = points + stream::filter_reach(filter) * stride;
        for (unsigned i = 0; i < run.interior_count; ++i, point += 2 * stride) {
            place(point, interior_guess<filter>(point, stride));
        }
    }
}

// Shearing commutes with interpolation, so it is undone here, where a vector holds one axis of many keys.
HWY_INLINE void unshear(const stream::Span& span, const IntTriple* points, stream::SpanKeys& keys) {
    const stream::Shear shear = span.style.shear;
    const auto [a_axis, b_axis, c_axis] = stream::Shear::orders[shear.order];
    const auto share = [&](std::size_t k, Ints of) HWY_ATTR { return Mul(of, Set(ints, shear.eighths[k])); };
    const auto round_eighths = [](Ints eighths) HWY_ATTR {
        return hn::ShiftRight<stream::Shear::unit_bits>(Add(eighths, Set(ints, 1 << (stream::Shear::unit_bits - 1))));
    };
    const Ints a_first = Set(ints, span.first[a_axis]);
    const Ints b_first = Set(ints, span.first[b_axis]);
    const Ints c_first = Set(ints, span.first[c_axis]);
    const Ints lowest = Set(ints, stream::lowest_coordinate(span.lattice));
    const Ints a_highest = Set(ints, stream::highest_coordinate(span.lattice, a_axis));
    const Ints b_highest = Set(ints, stream::highest_coordinate(span.lattice, b_axis));
    const Ints c_highest = Set(ints, stream::highest_coordinate(span.lattice, c_axis));
    const Ints chart = Set(ints, static_cast<std::int32_t>(span.chart));

    for (std::size_t first = 0, count = span.coded_count; first < count; first += Lanes(ints)) {
        Ints a;
        Ints b;
        Ints c;
        Ints spare;
        LoadInterleaved4(ints, points[first].data(), a, b, c, spare);
        b = Add(b, round_eighths(share(0, a)));
        c = Add(c, round_eighths(Add(share(1, a), share(2, b))));

        DigitBatch& batch = keys.batches[first / DigitBatch::capacity];
        const std::size_t i = first % DigitBatch::capacity;
        Store(Clamp(Add(a, a_first), lowest, a_highest), ints, &batch.axis[a_axis][i]);
        Store(Clamp(Add(b, b_first), lowest, b_highest), ints, &batch.axis[b_axis][i]);
        Store(Clamp(Add(c, c_first), lowest, c_highest), ints, &batch.axis[c_axis][i]);
        Store(chart, ints, &batch.chart[i]);
    }
}

}  // namespace

void curve_kernel(const stream::Span& span, const IntTriple* residuals, const stream::DecodeOrder& order,
                  stream::SpanKeys& keys) {
    using enum stream::Filter;

    HWY_ALIGN std::array<IntTriple, stream::max_coded_keys> points;
    // This runs once, unless vectors are narrower than a triple.
    for (std::size_t lane = 0; lane < stream::triple_lanes; lane += Lanes(axes)) {
        const std::int32_t* from = residuals->data() + lane;
        std::int32_t* to = points.front().data() + lane;
        switch (span.style.filter) {
            case cubic: interpolate<cubic>(order, from, to); break;
            case quintic: interpolate<quintic>(order, from, to); break;
            case linear: interpolate<linear>(order, from, to); break;
        }
    }
    unshear(span, points.data(), keys);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(curve_kernel);

void stream::rebuild_curve(const Span& span, const IntTriple* residuals, const DecodeOrder& order, SpanKeys& keys) {
    assert(span.coded_count >= 2 && span.coded_count <= max_coded_keys && order.last + 1 == span.coded_count);
    HWY_DYNAMIC_DISPATCH(curve_kernel)(span, residuals, order, keys);
}

}  // namespace cubewarp
#endif
