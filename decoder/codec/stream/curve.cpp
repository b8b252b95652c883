#include "decoder/codec/stream/curve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/stream/curve.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using stream::Triple;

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
HWY_INLINE Axes edge_guess(const std::int32_t* points, const stream::Route::Edge& edge) {
    const auto tap = [&](std::size_t k)
                         HWY_ATTR { return Mul(Load(axes, points + edge.sources[k]), Set(axes, edge.weights[k])); };
    Axes sum = Add(Add(tap(0), tap(1)), Set(axes, 1 << (stream::weight_bits - 1)));
    if constexpr (filter != stream::Filter::linear) sum = Add(sum, Add(tap(2), tap(3)));
    return hn::ShiftRight<stream::weight_bits>(sum);
}

template <stream::Filter filter>
HWY_INLINE void interpolate(const stream::Route& route, const std::int32_t* residual, std::int32_t* points) {
    const auto place = [&](std::int32_t* point, Axes guess) HWY_ATTR {
        Store(Add(guess, Load(axes, residual)), axes, point);
        residual += 4;
    };
    Store(Zero(axes), axes, points);
    place(points + 4 * std::size_t{route.last}, Zero(axes));

    const stream::Route::Edge* edge = route.edges.data();
    for (const stream::Route::Leg leg : route.legs) {
        for (const auto* end = edge + leg.edge_count; edge != end; ++edge) {
            place(points + edge->place, edge_guess<filter>(points, *edge));
        }
        if (leg.interior_count == 0) break;
        const std::ptrdiff_t stride = leg.stride;
        std::int32_t* point = points + stream::filter_reach(filter) * stride;
        for (unsigned i = 0; i < leg.interior_count; ++i, point += 2 * stride) {
            place(point, interior_guess<filter>(point, stride));
        }
    }
}

// Shearing commutes with interpolation, so it is undone here, where a vector holds one axis of many keys.
HWY_INLINE void unshear(const stream::Span& span, const Triple* points, stream::SpanKeys& keys) {
    const stream::Shear shear = span.style.shear;
    const auto [a_axis, b_axis, c_axis] = stream::Shear::orders[shear.order];
    const auto share = [&](std::size_t k, Ints of) HWY_ATTR { return Mul(of, Set(ints, shear.eighths[k])); };
    const auto whole = [](Ints eighths) HWY_ATTR {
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
        b = Add(b, whole(share(0, a)));
        c = Add(c, whole(Add(share(1, a), share(2, b))));

        DigitBatch& batch = keys.batches[first / DigitBatch::capacity];
        const std::size_t i = first % DigitBatch::capacity;
        Store(Clamp(Add(a, a_first), lowest, a_highest), ints, &batch.axis[a_axis][i]);
        Store(Clamp(Add(b, b_first), lowest, b_highest), ints, &batch.axis[b_axis][i]);
        Store(Clamp(Add(c, c_first), lowest, c_highest), ints, &batch.axis[c_axis][i]);
        Store(chart, ints, &batch.chart[i]);
    }
}

}  // namespace

void curve_kernel(const stream::Span& span, const Triple* residuals, const stream::Route& route,
                  stream::SpanKeys& keys) {
    using enum stream::Filter;

    HWY_ALIGN std::array<Triple, stream::max_coded_keys> points;
    for (std::size_t lane = 0; lane < 4; lane += Lanes(axes)) {
        const std::int32_t* from = residuals->data() + lane;
        std::int32_t* to = points.front().data() + lane;
        switch (span.style.filter) {
            case cubic: interpolate<cubic>(route, from, to); break;
            case quintic: interpolate<quintic>(route, from, to); break;
            case linear: interpolate<linear>(route, from, to); break;
        }
    }
    unshear(span, points.data(), keys);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(curve_kernel);

void stream::rebuild_curve(const Span& span, const Triple* residuals, const Route& route, SpanKeys& keys) {
    HWY_DYNAMIC_DISPATCH(curve_kernel)(span, residuals, route, keys);
}

}  // namespace cubewarp
#endif
