// A track is too short to fill vectors by itself, and its entropy scan waits on every look-up. So each block of a
// bundle is scanned two lists at a time, and from then on a vector holds one axis of one key of all its curves: every
// lane takes the same steps, whatever its filter, its shear and its kind.
#include "decoder/codec/clips/bundle.hpp"

#include <cassert>

#include "decoder/codec/stream/stencil.hpp"
#include "decoder/codec/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/clips/bundle.cpp"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include "decoder/codec/stream/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

using clips::bundle_lanes;
using LaneTag = hn::CappedTag<std::int32_t, bundle_lanes>;
using LaneFloatTag = hn::Rebind<float, LaneTag>;
using LaneInts = hn::Vec<LaneTag>;
using LaneFloats = hn::Vec<LaneFloatTag>;
constexpr LaneTag lane_ints;
constexpr LaneFloatTag lane_floats;

using BundleScan = Scan<bundle_lanes>;
using BundleScanner = Scanner<stream::ContextRule::parent, bundle_lanes>;

template <class T>
struct alignas(32) ByLane : std::array<T, bundle_lanes> {};

// By axis and key. They are sheared, and relative to the block's first key.
using BlockPoints =
    std::array<std::array<ByLane<std::int32_t>, staggered(stream::max_coded_keys, sizeof(ByLane<std::int32_t>))>, 3>;

// The curves' heads, turned so that each field is a vector. Unused lanes are zero.
//
// A plain curve is expanded as if it were a rotation: its t is held at two, and its axes are halves of unit vectors.
struct LaneHeads {
    std::array<ByLane<std::int32_t>, 3> pair_weights{};  // For the keys one, three and five strides away.
    ByLane<std::int32_t> is_linear{}, residual_step{}, is_rotation{};
    std::array<ByLane<std::int32_t>, 3> eighths{};
    std::array<ByLane<std::int32_t>, 3> base{};  // The block's first key, on the sorted axes.
    ByLane<float> step{};
    std::array<std::array<ByLane<float>, 4>, 3> axes{};  // See clips::axes_around(). They are sorted too.
    std::array<ByLane<float>, 4> reference{};

    explicit LaneHeads(const clips::Bundle& bundle) {
        constexpr std::array<Quat, 3> plain_axes{{{0.5F, 0, 0, 0}, {0, 0.5F, 0, 0}, {0, 0, 0.5F, 0}}};
        for (std::size_t lane = 0; lane < bundle.curve_count; ++lane) {
            const clips::CurveHead& curve = bundle.curves[lane];
            const auto& order = stream::Shear::orders[curve.style.shear.order];
            const std::array<Quat, 3> own_axes = curve.is_rotation ? clips::axes_around(curve.reference) : plain_axes;
            for (std::size_t k = 0; k < 3; ++k) {
                pair_weights[k][lane] = stream::pair_weights[static_cast<std::size_t>(curve.style.filter)][k];
                eighths[k][lane] =
                    curve.style.shear.eighths[k];  // NOLINT(bugprone-signed-char-misuse): it is a number.
                base[k][lane] = curve.origin[order[k]];
                for (std::size_t part = 0; part < 4; ++part) axes[k][part][lane] = own_axes[order[k]][part];
            }
            is_linear[lane] = curve.style.filter == stream::Filter::linear ? -1 : 0;
            is_rotation[lane] = curve.is_rotation ? -1 : 0;
            residual_step[lane] = 1 << curve.style.step_bits;
            step[lane] = curve.step;
            for (std::size_t part = 0; part < 4; ++part) reference[part][lane] = curve.reference[part];
        }
    }
};

HWY_NOINLINE bool scan_block(std::size_t curve_count, std::size_t count, clips::Strands& strands, BundleScan& scan) {
    const stream::ResidualTables& tables = stream::ResidualTables::shared();
    const stream::BitReader bytes = strands.bytes;  // A copy stays in registers.
    scan.start(count);
    for (std::size_t lane = 0; lane < curve_count; lane += 2) {
        std::size_t* positions = &strands.positions[lane % clips::strand_count];
        BundleScanner first(tables, bytes, positions[0]);
        BundleScanner second(tables, bytes, positions[1]);
        const bool is_pair = lane + 1 < curve_count;
        bool first_has_more = true;
        bool second_has_more = is_pair;
        while (first_has_more || second_has_more) {
            if (first_has_more) first_has_more = first.step(bytes, count, scan, lane);
            if (second_has_more) second_has_more = second.step(bytes, count, scan, lane + 1);
        }
        positions[0] = first.position();
        if (is_pair) positions[1] = second.position();
        if (!first.is_sound(count) || (is_pair && !second.is_sound(count))) return false;
    }
    return true;
}

// Rebuilds the points of one block, from coarse to fine, for a vector's worth of lanes. Sums wrap round in 32 bits.
class Interpolator {
  public:
    HWY_INLINE Interpolator(const LaneHeads& heads, const BundleScan& scan, std::size_t lane, BlockPoints& points)
        : heads_(heads), scan_(scan), lane_(lane), place_(lane), points_(points) {}

    // The order is the quintic filter's, which has the most edges.
    HWY_INLINE void run(const stream::DecodeOrder& order) {
        for (auto& axis : points_) Store(Zero(lane_ints), lane_ints, &axis[0][lane_]);
        put(order.last, [](std::size_t /*axis*/) HWY_ATTR { return Zero(lane_ints); });
        const stream::DecodeOrder::Edge* edge = order.edges.data();
        for (const stream::DecodeOrder::StrideRun run : order.runs) {
            for (const auto* end = edge + run.edge_count; edge != end; ++edge) put_edge(*edge);
            if (run.interior_count == 0) break;
            put_interior(key_at(run.stride), run.interior_count);
        }
    }

  private:
    static std::size_t key_at(std::size_t place) { return place / stream::triple_lanes; }

    HWY_INLINE LaneInts own(const ByLane<std::int32_t>& field) const { return Load(lane_ints, &field[lane_]); }

    // `weighted(axis)` is the sum of the taps times their weights.
    template <class Weighted>
    HWY_INLINE HWY_FLATTEN void put(std::size_t key, Weighted weighted) {
        const LaneInts residual_step = own(heads_.residual_step);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const LaneInts guess = hn::ShiftRight<stream::weight_bits>(
                Add(weighted(axis), Set(lane_ints, 1 << (stream::weight_bits - 1))));
            const LaneInts residual = Load(lane_ints, &scan_.columns[axis][place_]);
            Store(Add(guess, Mul(residual, residual_step)), lane_ints, &points_[axis][key][lane_]);
        }
        place_ += bundle_lanes;
    }

    HWY_INLINE void put_interior(std::size_t stride, std::size_t count) {
        const LaneInts near = own(heads_.pair_weights[0]);
        const LaneInts middle = own(heads_.pair_weights[1]);
        const LaneInts far = own(heads_.pair_weights[2]);
        for (std::size_t key = filter_reach(stream::Filter::quintic) * stride; count > 0; --count, key += 2 * stride) {
            put(key, [&](std::size_t axis) HWY_ATTR {
                const auto pair = [&](std::size_t strides) HWY_ATTR {
                    return Add(own(points_[axis][key - strides * stride]), own(points_[axis][key + strides * stride]));
                };
                return Add(Add(Mul(pair(1), near), Mul(pair(3), middle)), Mul(pair(5), far));
            });
        }
    }

    // Here the quintic filter is the cubic one, and the linear one has the first two of its taps.
    HWY_INLINE void put_edge(const stream::DecodeOrder::Edge& edge) {
        const auto is_linear = MaskFromVec(own(heads_.is_linear));
        const auto weight = [&](std::size_t k, std::int32_t linear) HWY_ATTR {
            return IfThenElse(is_linear, Set(lane_ints, linear), Set(lane_ints, edge.weights[k]));
        };
        const LaneInts left = weight(0, (1 << stream::weight_bits) - edge.linear_weight);
        const LaneInts right = weight(1, edge.linear_weight);
        const LaneInts far_left = weight(2, 0);
        const LaneInts far_right = weight(3, 0);
        const std::array<std::size_t, 4> keys{key_at(edge.sources[0]), key_at(edge.sources[1]), key_at(edge.sources[2]),
                                              key_at(edge.sources[3])};
        put(key_at(edge.place), [&](std::size_t axis) HWY_ATTR {
            const auto tap = [&](std::size_t k) HWY_ATTR { return own(points_[axis][keys[k]]); };
            return Add(Add(Mul(tap(0), left), Mul(tap(1), right)), Add(Mul(tap(2), far_left), Mul(tap(3), far_right)));
        });
    }

    const LaneHeads& heads_;
    const BundleScan& scan_;
    std::size_t lane_, place_;
    BlockPoints& points_;
};

// A key's whole coordinates, on the sorted axes.
struct LaneCoordinates {
    LaneInts a, b, c;
};

HWY_INLINE LaneCoordinates unshear(const LaneHeads& heads, const BlockPoints& points, std::size_t key,
                                   std::size_t lane) {
    const auto own = [lane](const ByLane<std::int32_t>& field) HWY_ATTR { return Load(lane_ints, &field[lane]); };
    const auto round_eighths = [](LaneInts eighths) HWY_ATTR {
        return hn::ShiftRight<stream::Shear::unit_bits>(
            Add(eighths, Set(lane_ints, 1 << (stream::Shear::unit_bits - 1))));
    };
    const LaneInts a = own(points[0][key]);
    const LaneInts b = Add(own(points[1][key]), round_eighths(Mul(a, own(heads.eighths[0]))));
    const LaneInts c =
        Add(own(points[2][key]), round_eighths(Add(Mul(a, own(heads.eighths[1])), Mul(b, own(heads.eighths[2])))));
    return {Add(a, own(heads.base[0])), Add(b, own(heads.base[1])), Add(c, own(heads.base[2]))};
}

// A key's point on the sorted axes, and then its t. See clips::rotation_at().
using LanePoint = std::array<ByLane<float>, 4>;

HWY_INLINE void find_point(const LaneHeads& heads, const LaneCoordinates& steps, std::size_t lane, LanePoint& point) {
    const LaneFloats step = Load(lane_floats, &heads.step[lane]);
    const LaneFloats a = Mul(ConvertTo(lane_floats, steps.a), step);
    const LaneFloats b = Mul(ConvertTo(lane_floats, steps.b), step);
    const LaneFloats c = Mul(ConvertTo(lane_floats, steps.c), step);
    const LaneFloats squared =
        And(Add(Add(Mul(a, a), Mul(b, b)), Mul(c, c)), BitCast(lane_floats, Load(lane_ints, &heads.is_rotation[lane])));
    Store(a, lane_floats, &point[0][lane]);
    Store(b, lane_floats, &point[1][lane]);
    Store(c, lane_floats, &point[2][lane]);
    Store(Div(Set(lane_floats, 2), Add(Set(lane_floats, 1), squared)), lane_floats, &point[3][lane]);
}

// Writes four floats for each lane, at `place` of its number within the vector.
template <class Place>
HWY_INLINE void expand_key(const LaneHeads& heads, const LanePoint& point, std::size_t lane, Place place) {
    const auto own = [lane](const ByLane<float>& field) HWY_ATTR { return Load(lane_floats, &field[lane]); };
    const auto component = [&](std::size_t part) HWY_ATTR {
        const auto along = [&](std::size_t k) HWY_ATTR { return Mul(own(heads.axes[k][part]), own(point[k])); };
        const LaneFloats reference = own(heads.reference[part]);
        return Sub(Mul(own(point[3]), Add(Add(along(0), along(1)), Add(along(2), reference))), reference);
    };
    scatter_lanes(component(0), component(1), component(2), component(3), place);
}

// Keys are expanded a few at a time, as four floats each. Where a curve's keys are just that, they go straight to their
// places. The others wait in a chunk, to be copied out in one run.
constexpr std::size_t chunk_keys = 32;
using KeyChunk = std::array<float, 4 * chunk_keys>;

bool is_direct(const clips::CurveHead& curve) {
    return takes_shortcuts && curve.width == 4 && curve.stride == 4;
}

HWY_INLINE void copy_out(const clips::CurveHead& curve, const KeyChunk& chunk, std::size_t first_key,
                         std::size_t count) {
    float* to = curve.values + first_key * curve.stride;
    const auto copy = [&](auto width) {
        for (std::size_t key = 0; key < count; ++key)
            std::memcpy(to + key * curve.stride, &chunk[4 * key], width * sizeof(float));
    };
    switch (curve.width) {
        case 4: return copy(std::integral_constant<std::size_t, 4>());
        case 3: return copy(std::integral_constant<std::size_t, 3>());
        case 2: return copy(std::integral_constant<std::size_t, 2>());
        default: return copy(std::integral_constant<std::size_t, 1>());
    }
}

}  // namespace

bool bundle_kernel(const clips::Bundle& bundle, clips::Strands& strands, stream::DecodeOrderCache& orders) {
    LaneHeads heads(bundle);
    BundleScan scan;
    BlockPoints points;
    std::array<KeyChunk, bundle_lanes> chunks;
    const std::uint32_t steps = clips::block_steps(bundle.key_count);
    for (std::uint32_t start = 0; start + 1 < bundle.key_count; start += steps) {
        const std::uint32_t last = std::min(steps, bundle.key_count - 1 - start);

        if (!scan_block(bundle.curve_count, last, strands, scan)) return false;
        extract(last, scan);
        for (std::size_t lane = 0; lane < bundle.curve_count; lane += Lanes(lane_ints))
            Interpolator(heads, scan, lane, points).run(orders.of(stream::Filter::quintic, last));

        for (std::size_t first = 0; first <= last; first += chunk_keys) {
            const std::size_t count = std::min<std::size_t>(chunk_keys, last + 1 - first);
            std::array<float*, bundle_lanes> targets;
            for (std::size_t lane = 0; lane < bundle_lanes; ++lane) {
                const clips::CurveHead& curve = bundle.curves[lane];
                targets[lane] = lane < bundle.curve_count && is_direct(curve) ? curve.values + 4 * (start + first)
                                                                              : chunks[lane].data();
            }
            for (std::size_t lane = 0; lane < bundle.curve_count; lane += Lanes(lane_ints)) {
                // Two loops, so that little waits for a division.
                std::array<LanePoint, chunk_keys> chunk_points;
                for (std::size_t key = 0; key < count; ++key)
                    find_point(heads, unshear(heads, points, first + key, lane), lane, chunk_points[key]);
                for (std::size_t key = 0; key < count; ++key)
                    expand_key(heads, chunk_points[key], lane,
                               [&](std::size_t k) { return targets[lane + k] + 4 * key; });
            }
            for (std::size_t lane = 0; lane < bundle.curve_count; ++lane) {
                if (!is_direct(bundle.curves[lane])) copy_out(bundle.curves[lane], chunks[lane], start + first, count);
            }
        }

        for (std::size_t lane = 0; lane < bundle.curve_count; lane += Lanes(lane_ints)) {
            const LaneCoordinates end = unshear(heads, points, last, lane);
            Store(end.a, lane_ints, &heads.base[0][lane]);
            Store(end.b, lane_ints, &heads.base[1][lane]);
            Store(end.c, lane_ints, &heads.base[2][lane]);
        }
    }
    return true;
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(bundle_kernel);

bool clips::decode_bundle(const Bundle& bundle, Strands& strands, stream::DecodeOrderCache& orders) {
    assert(bundle.key_count >= 2 && bundle.curve_count >= 1 && bundle.curve_count <= bundle_lanes);
    return HWY_DYNAMIC_DISPATCH(bundle_kernel)(bundle, strands, orders);
}

}  // namespace cubewarp
#endif
