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

template <stream::Filter filter>
HWY_INLINE void interpolate(const stream::Span& span, const Triple* residual, const stream::EdgeStencil* edge,
                            std::size_t lane, Triple* points) {
    const auto point = [=](std::size_t key) HWY_ATTR { return Load(axes, &points[key][lane]); };
    const Axes step = Set(axes, span.style.step);
    const auto next_residual = [&]() HWY_ATTR {
        const Axes value = Load(axes, &(*residual++)[lane]);
        return Mul(Xor(hn::ShiftRight<1>(value), BroadcastSignBit(hn::ShiftLeft<31>(value))), step);
    };
    constexpr auto weights = stream::pair_weights[static_cast<std::size_t>(filter)];
    constexpr unsigned pairs = stream::pair_count(filter);
    const unsigned last = span.coded_count - 1;

    Store(Zero(axes), axes, &points[0][lane]);
    Store(next_residual(), axes, &points[last][lane]);
    for (unsigned stride = stream::first_stride(last); stride > 0; stride /= 2) {
        for (unsigned key = stride; key < last; key += 2 * stride) {
            Axes sum = Set(axes, 1 << (stream::weight_bits - 1));
            if (stream::is_interior(filter, key, stride, last)) {
                HWY_UNROLL(3)
                for (unsigned pair = 0; pair < pairs; ++pair) {
                    const unsigned reach = (2 * pair + 1) * stride;
                    sum = Add(sum, Mul(Add(point(key - reach), point(key + reach)), Set(axes, weights[pair])));
                }
            } else {
                HWY_UNROLL(4)
                for (std::size_t tap = 0; tap < (filter == stream::Filter::linear ? 2 : 4); ++tap) {
                    sum = Add(sum, Mul(point(edge->keys[tap]), Set(axes, edge->weights[tap])));
                }
                ++edge;
            }
            Store(Add(hn::ShiftRight<stream::weight_bits>(sum), next_residual()), axes, &points[key][lane]);
        }
    }
}

// Shearing commutes with interpolation, so it is undone here, where a vector holds one axis of many keys.
HWY_INLINE void unshear(const stream::Span& span, const Triple* points, stream::SpanKeys& keys) {
    const stream::Shear shear = span.style.shear;
    const auto order = stream::Shear::orders[shear.order];
    const auto share = [&](std::size_t k, Ints of) HWY_ATTR { return Mul(of, Set(ints, shear.eighths[k])); };
    const auto whole = [](Ints eighths) HWY_ATTR {
        return hn::ShiftRight<stream::Shear::unit_bits>(Add(eighths, Set(ints, 1 << (stream::Shear::unit_bits - 1))));
    };

    for (std::size_t first = 0; first < span.coded_count; first += Lanes(ints)) {
        Ints a;
        Ints b;
        Ints c;
        Ints spare;
        LoadInterleaved4(ints, points[first].data(), a, b, c, spare);
        b = Add(b, whole(share(0, a)));
        c = Add(c, whole(Add(share(1, a), share(2, b))));

        DigitBatch& batch = keys.batches[first / DigitBatch::capacity];
        const std::size_t i = first % DigitBatch::capacity;
        const auto store = [&](std::size_t axis, Ints offset) HWY_ATTR {
            const Ints lowest = Set(ints, stream::lowest_coordinate(span.lattice));
            const Ints highest = Set(ints, stream::highest_coordinate(span.lattice, axis));
            Store(Min(Max(Add(offset, Set(ints, span.first[axis])), lowest), highest), ints, &batch.axis[axis][i]);
        };
        store(order[0], a);
        store(order[1], b);
        store(order[2], c);
        Store(Set(ints, static_cast<std::int32_t>(span.chart)), ints, &batch.chart[i]);
    }
}

}  // namespace

void curve_kernel(const stream::Span& span, const Triple* residuals, const stream::EdgeStencil* edges,
                  stream::SpanKeys& keys) {
    using enum stream::Filter;
    HWY_ALIGN std::array<Triple, stream::max_coded_keys> points;
    for (std::size_t lane = 0; lane < 4; lane += Lanes(axes)) {
        switch (span.style.filter) {
            case cubic: interpolate<cubic>(span, residuals, edges, lane, points.data()); break;
            case quintic: interpolate<quintic>(span, residuals, edges, lane, points.data()); break;
            case linear: interpolate<linear>(span, residuals, edges, lane, points.data()); break;
        }
    }
    unshear(span, points.data(), keys);
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(curve_kernel);

void stream::rebuild_curve(const Span& span, const Triple* residuals, const EdgeStencil* edges, SpanKeys& keys) {
    HWY_DYNAMIC_DISPATCH(curve_kernel)(span, residuals, edges, keys);
}

}  // namespace cubewarp
#endif
