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

// Sheared, and relative to the block's first key.
using BlockPoints = std::array<std::array<ByLane<std::int32_t>, 3>, stream::max_coded_keys>;

// The curves' heads, turned so that each field is a vector. Unused lanes are zero.
struct LaneHeads {
    std::array<ByLane<std::int32_t>, 3> pair_weights{};  // For the keys one, three and five strides away.
    ByLane<std::int32_t> is_linear{}, residual_step{}, is_rotation{};
    std::array<ByLane<std::int32_t>, 3> eighths{};
    std::array<ByLane<std::int32_t>, 3> sources{};  // By axis: which of the sorted axes it is.
    std::array<ByLane<std::int32_t>, 3> base{};     // The block's first key, on the sorted axes.
    ByLane<float> step{};
    std::array<ByLane<float>, 4> reference{};

    explicit LaneHeads(const clips::Bundle& bundle) {
        for (std::size_t lane = 0; lane < bundle.curve_count; ++lane) {
            const clips::CurveHead& curve = bundle.curves[lane];
            const auto& order = stream::Shear::orders[curve.style.shear.order];
            for (std::size_t k = 0; k < 3; ++k) {
                pair_weights[k][lane] = stream::pair_weights[static_cast<std::size_t>(curve.style.filter)][k];
                eighths[k][lane] =
                    curve.style.shear.eighths[k];  // NOLINT(bugprone-signed-char-misuse): it is a number.
                sources[order[k]][lane] = static_cast<std::int32_t>(k);
                base[k][lane] = curve.origin[order[k]];
            }
            is_linear[lane] = curve.style.filter == stream::Filter::linear ? -1 : 0;
            is_rotation[lane] = curve.is_rotation ? -1 : 0;
            residual_step[lane] = 1 << curve.style.step_bits;
            step[lane] = curve.step;
            for (std::size_t k = 0; k < 4; ++k) reference[k][lane] = curve.reference[k];
        }
    }
};

HWY_INLINE BundleScanner scanner_for(const clips::Strands& strands, std::size_t count, std::size_t lane) {
    stream::BitReader reader = strands.bytes;
    reader.seek(strands.positions[lane % clips::strand_count]);
    return {reader, count, lane};
}

HWY_NOINLINE bool scan_block(std::size_t curve_count, std::size_t count, clips::Strands& strands, BundleScan& scan) {
    std::fill_n(scan.shapes.begin(), count * bundle_lanes, 0);
    bool sound = true;
    for (std::size_t lane = 0; lane < curve_count; lane += 2) {
        const bool is_pair = lane + 1 < curve_count;
        BundleScanner first = scanner_for(strands, count, lane);
        BundleScanner second = scanner_for(strands, count, lane + 1);
        for (bool first_has_more = true, second_has_more = is_pair; first_has_more || second_has_more;) {
            if (first_has_more) first_has_more = first.step(scan);
            if (second_has_more) second_has_more = second.step(scan);
        }
        strands.positions[lane % clips::strand_count] = first.position();
        if (is_pair) strands.positions[(lane + 1) % clips::strand_count] = second.position();
        sound = sound && first.is_sound() && (!is_pair || second.is_sound());
    }
    return sound;
}

// Rebuilds the points of one block, from coarse to fine, for a vector's worth of lanes. Sums wrap round in 32 bits.
class Interpolator {
  public:
    Interpolator(const LaneHeads& heads, const BundleScan& scan, std::size_t lane, BlockPoints& points)
        : heads_(heads), scan_(scan), lane_(lane), place_(lane), points_(points) {}

    HWY_INLINE void run(unsigned last) {
        for (std::size_t axis = 0; axis < 3; ++axis) Store(Zero(lane_ints), lane_ints, &points_[0][axis][lane_]);
        put(last, [](std::size_t /*axis*/) HWY_ATTR { return Zero(lane_ints); });
        for (unsigned stride = stream::first_stride(last); stride > 0; stride /= 2) {
            for (unsigned key = stride; key < last; key += 2 * stride) {
                if (is_interior(stream::Filter::quintic, key, stride, last)) {
                    put_interior(key, stride);
                } else {
                    put_edge(key, stride, last);
                }
            }
        }
    }

  private:
    HWY_INLINE LaneInts own(const ByLane<std::int32_t>& field) const { return Load(lane_ints, &field[lane_]); }

    // `weighted(axis)` is the sum of the taps times their weights.
    template <class Weighted>
    HWY_INLINE HWY_FLATTEN void put(unsigned key, Weighted weighted) {
        const Triples<LaneTag> residuals = extract(lane_ints, scan_, place_);
        place_ += bundle_lanes;
        const auto store = [&](std::size_t axis, LaneInts residual) HWY_ATTR {
            const LaneInts guess = hn::ShiftRight<stream::weight_bits>(
                Add(weighted(axis), Set(lane_ints, 1 << (stream::weight_bits - 1))));
            Store(Add(guess, Mul(residual, own(heads_.residual_step))), lane_ints, &points_[key][axis][lane_]);
        };
        store(0, residuals.a);
        store(1, residuals.b);
        store(2, residuals.c);
    }

    HWY_INLINE void put_interior(unsigned key, unsigned stride) {
        put(key, [&](std::size_t axis) HWY_ATTR {
            const auto pair = [&](unsigned k) HWY_ATTR {
                const unsigned reach = (2 * k + 1) * stride;
                return Mul(Add(own(points_[key - reach][axis]), own(points_[key + reach][axis])),
                           own(heads_.pair_weights[k]));
            };
            return Add(Add(pair(0), pair(1)), pair(2));
        });
    }

    // Here the quintic filter is the cubic one, and the linear one has the first two of its taps.
    HWY_INLINE void put_edge(unsigned key, unsigned stride, unsigned last) {
        const stream::EdgeStencil cubic = edge_stencil(stream::Filter::cubic, key, stride, last);
        const stream::EdgeStencil linear = edge_stencil(stream::Filter::linear, key, stride, last);
        put(key, [&](std::size_t axis) HWY_ATTR {
            const auto tap = [&](std::size_t k) HWY_ATTR {
                const LaneInts weight = IfThenElse(MaskFromVec(own(heads_.is_linear)),
                                                   Set(lane_ints, linear.weights[k]), Set(lane_ints, cubic.weights[k]));
                return Mul(own(points_[cubic.keys[k]][axis]), weight);
            };
            return Add(Add(tap(0), tap(1)), Add(tap(2), tap(3)));
        });
    }

    const LaneHeads& heads_;
    const BundleScan& scan_;
    std::size_t lane_, place_;
    BlockPoints& points_;
};

// A key's whole coordinates, on the sorted axes.
HWY_INLINE Triples<LaneTag> unshear(const LaneHeads& heads, const BlockPoints& points, std::size_t key,
                                    std::size_t lane) {
    const auto own = [lane](const ByLane<std::int32_t>& field) HWY_ATTR { return Load(lane_ints, &field[lane]); };
    const auto round_eighths = [](LaneInts eighths) HWY_ATTR {
        return hn::ShiftRight<stream::Shear::unit_bits>(
            Add(eighths, Set(lane_ints, 1 << (stream::Shear::unit_bits - 1))));
    };
    const LaneInts a = own(points[key][0]);
    const LaneInts b = Add(own(points[key][1]), round_eighths(Mul(a, own(heads.eighths[0]))));
    const LaneInts c =
        Add(own(points[key][2]), round_eighths(Add(Mul(a, own(heads.eighths[1])), Mul(b, own(heads.eighths[2])))));
    return {Add(a, own(heads.base[0])), Add(b, own(heads.base[1])), Add(c, own(heads.base[2]))};
}

// A key's coordinates, and the factor that a rotation needs. See rotation_at().
struct LanePoint {
    LaneFloats x, y, z, twice;
};

// The same as plain floats, since GCC cannot make an array of NEON's vectors without values.
struct alignas(sizeof(LaneFloats)) StoredPoint {
    std::array<std::array<float, hn::MaxLanes(hn::DFromV<LaneFloats>())>, 4> parts;
};

HWY_INLINE void store_point(const LanePoint& point, StoredPoint& stored) {
    Store(point.x, lane_floats, stored.parts[0].data());
    Store(point.y, lane_floats, stored.parts[1].data());
    Store(point.z, lane_floats, stored.parts[2].data());
    Store(point.twice, lane_floats, stored.parts[3].data());
}

HWY_INLINE LanePoint load_point(const StoredPoint& stored) {
    return {Load(lane_floats, stored.parts[0].data()), Load(lane_floats, stored.parts[1].data()),
            Load(lane_floats, stored.parts[2].data()), Load(lane_floats, stored.parts[3].data())};
}

HWY_INLINE LanePoint point_of(const LaneHeads& heads, const Triples<LaneTag>& sorted, std::size_t lane) {
    const auto coordinate = [&](std::size_t axis) HWY_ATTR {
        const LaneInts source = Load(lane_ints, &heads.sources[axis][lane]);
        const LaneInts steps = IfThenElse(Eq(source, Zero(lane_ints)), sorted.a,
                                          IfThenElse(Eq(source, Set(lane_ints, 1)), sorted.b, sorted.c));
        return Mul(ConvertTo(lane_floats, steps), Load(lane_floats, &heads.step[lane]));
    };
    const LaneFloats x = coordinate(0);
    const LaneFloats y = coordinate(1);
    const LaneFloats z = coordinate(2);
    const LaneFloats squared = Add(Add(Mul(x, x), Mul(y, y)), Mul(z, z));
    return {x, y, z, Div(Set(lane_floats, 2), Add(Set(lane_floats, 1), squared))};
}

// Writes four floats for each lane, at `place` of its number within the vector.
template <class Place>
HWY_INLINE void expand_key(const LaneHeads& heads, const LanePoint& point, std::size_t lane, Place place) {
    const auto& [vx, vy, vz, twice] = point;
    const LaneFloats x = Mul(vx, twice);
    const LaneFloats y = Mul(vy, twice);
    const LaneFloats z = Mul(vz, twice);
    const LaneFloats w = Sub(twice, Set(lane_floats, 1));
    const LaneFloats rx = Load(lane_floats, &heads.reference[0][lane]);
    const LaneFloats ry = Load(lane_floats, &heads.reference[1][lane]);
    const LaneFloats rz = Load(lane_floats, &heads.reference[2][lane]);
    const LaneFloats rw = Load(lane_floats, &heads.reference[3][lane]);

    const auto turns = RebindMask(lane_floats, MaskFromVec(Load(lane_ints, &heads.is_rotation[lane])));
    scatter_lanes(IfThenElse(turns, Add(Add(Mul(rw, x), Mul(rx, w)), Sub(Mul(ry, z), Mul(rz, y))), vx),
                  IfThenElse(turns, Add(Add(Mul(rw, y), Mul(ry, w)), Sub(Mul(rz, x), Mul(rx, z))), vy),
                  IfThenElse(turns, Add(Add(Mul(rw, z), Mul(rz, w)), Sub(Mul(rx, y), Mul(ry, x))), vz),
                  Sub(Sub(Mul(rw, w), Mul(rx, x)), Add(Mul(ry, y), Mul(rz, z))), place);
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

bool bundle_kernel(const clips::Bundle& bundle, clips::Strands& strands) {
    LaneHeads heads(bundle);
    BundleScan scan;
    BlockPoints points;
    std::array<KeyChunk, bundle_lanes> chunks;
    const std::uint32_t steps = clips::block_steps(bundle.key_count);
    for (std::uint32_t start = 0; start + 1 < bundle.key_count; start += steps) {
        const std::uint32_t last = std::min(steps, bundle.key_count - 1 - start);
        if (!scan_block(bundle.curve_count, last, strands, scan)) return false;
        for (std::size_t lane = 0; lane < bundle.curve_count; lane += Lanes(lane_ints))
            Interpolator(heads, scan, lane, points).run(last);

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
                std::array<StoredPoint, chunk_keys> chunk_points;
                for (std::size_t key = 0; key < count; ++key)
                    store_point(point_of(heads, unshear(heads, points, first + key, lane), lane), chunk_points[key]);
                for (std::size_t key = 0; key < count; ++key)
                    expand_key(heads, load_point(chunk_points[key]), lane,
                               [&](std::size_t k) { return targets[lane + k] + 4 * key; });
            }
            for (std::size_t lane = 0; lane < bundle.curve_count; ++lane) {
                if (!is_direct(bundle.curves[lane])) copy_out(bundle.curves[lane], chunks[lane], start + first, count);
            }
        }

        for (std::size_t lane = 0; lane < bundle.curve_count; lane += Lanes(lane_ints)) {
            const Triples<LaneTag> end = unshear(heads, points, last, lane);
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

bool clips::decode_bundle(const Bundle& bundle, Strands& strands) {
    assert(bundle.key_count >= 2 && bundle.curve_count >= 1 && bundle.curve_count <= bundle_lanes);
    return HWY_DYNAMIC_DISPATCH(bundle_kernel)(bundle, strands);
}

}  // namespace cubewarp
#endif
