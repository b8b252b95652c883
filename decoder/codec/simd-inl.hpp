// The vector types and steps that all kernels share. Highway includes this once for each instruction set.
//
// Kernels use only correctly rounded operations, and never fuse a multiply with an add, so all instruction sets
// give the same bits. That makes the encoder's measurement of its output exact for every build of this decoder.
#if defined(CUBEWARP_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_SIMD_INL
#undef CUBEWARP_SIMD_INL
#else
#define CUBEWARP_SIMD_INL
#endif

#include <cstring>

#include <hwy/highway.h>

#include "decoder/codec/grid.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t max_lanes = 16;

using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

constexpr FloatTag floats;
constexpr IntTag ints;

// One quaternion in each lane.
struct Quats {
    Floats x, y, z, w;
};

// Loads from any address. Highway's own unaligned load still asks for the alignment of one lane.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_bytes(Tag /*tag*/, const std::uint8_t* bytes) {
    hn::Vec<Tag> vector{};
    std::memcpy(&vector.raw, bytes, hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>));
    return vector;
}

// Writes each block of four floats at `place` of a lane, counting in fours from the given one.
template <class Vector, class Place>
HWY_INLINE void scatter_blocks(Vector blocks, std::size_t lane, Place place) {
    constexpr hn::DFromV<Vector> tag;
    if constexpr (MaxLanes(tag) == 4) {
        StoreU(blocks, tag, place(lane));
    } else {
        constexpr hn::Half<hn::DFromV<Vector>> half;
        scatter_blocks(LowerHalf(half, blocks), lane, place);
        scatter_blocks(UpperHalf(half, blocks), lane + Lanes(half), place);
    }
}

#if HWY_TARGET != HWY_SCALAR
// Calls `use(k, blocks)` for k from 0 to 3. The blocks are the x, y, z and w of lanes k, k + 4, and so on, which takes
// only the cheapest shuffles: those within blocks of four lanes.
template <class Vector, class Use>
HWY_INLINE void turn_blocks(Vector x, Vector y, Vector z, Vector w, Use use) {
    constexpr hn::DFromV<Vector> tag;
    const Vector low_xz = InterleaveLower(tag, x, z);
    const Vector low_yw = InterleaveLower(tag, y, w);
    const Vector high_xz = InterleaveUpper(tag, x, z);
    const Vector high_yw = InterleaveUpper(tag, y, w);
    use(0, InterleaveLower(tag, low_xz, low_yw));
    use(1, InterleaveUpper(tag, low_xz, low_yw));
    use(2, InterleaveLower(tag, high_xz, high_yw));
    use(3, InterleaveUpper(tag, high_xz, high_yw));
}
#endif

// Writes each lane's x, y, z and w at `place(lane)`.
template <class Vector, class Place>
HWY_INLINE void scatter_lanes(Vector x, Vector y, Vector z, Vector w, Place place) {
#if HWY_TARGET == HWY_SCALAR
    StoreInterleaved4(x, y, z, w, hn::DFromV<Vector>(), place(0));
#else
    turn_blocks(x, y, z, w, [&](std::size_t k, Vector blocks) HWY_ATTR { scatter_blocks(blocks, k, place); });
#endif
}

// The warp of an x that is given in other units, to which the two weights are scaled.
HWY_INLINE Floats warp(Floats x, Floats cubic, Floats linear) {
    return Mul(x, Add(Mul(Mul(x, x), cubic), linear));
}

HWY_INLINE Floats warp(Floats x) {
    return warp(x, Set(floats, static_cast<float>(warp_weight)), Set(floats, static_cast<float>(1 - warp_weight)));
}

// The chart's sign bit, moved to a float's.
HWY_INLINE Floats sign_of(Ints chart) {
    return BitCast(floats, hn::ShiftLeft<31>(hn::ShiftRight<2>(chart)));
}

// The Hamilton product a * b.
HWY_INLINE Quats multiply(const Quats& a, const Quats& b) {
    const auto& [x, y, z, w] = a;
    return {Add(Add(Mul(w, b.x), Mul(x, b.w)), Sub(Mul(y, b.z), Mul(z, b.y))),
            Add(Add(Mul(w, b.y), Mul(y, b.w)), Sub(Mul(z, b.x), Mul(x, b.z))),
            Add(Add(Mul(w, b.z), Mul(z, b.w)), Sub(Mul(x, b.y), Mul(y, b.x))),
            Sub(Sub(Mul(w, b.w), Mul(x, b.x)), Add(Mul(y, b.y), Mul(z, b.z)))};
}

// The same `a` in every lane.
HWY_INLINE Quats multiply(const Quat& a, const Quats& b) {
    return multiply(Quats{Set(floats, a[0]), Set(floats, a[1]), Set(floats, a[2]), Set(floats, a[3])}, b);
}

// Swaps w with the component that each lane's face (0 to 3) names. It is its own inverse.
HWY_INLINE Quats swap_face(const Quats& q, Ints face) {
    const auto is_x = RebindMask(floats, Eq(face, Set(ints, 1)));
    const auto is_y = RebindMask(floats, Eq(face, Set(ints, 2)));
    const auto is_z = RebindMask(floats, Eq(face, Set(ints, 3)));
    return {IfThenElse(is_x, q.w, q.x), IfThenElse(is_y, q.w, q.y), IfThenElse(is_z, q.w, q.z),
            IfThenElse(is_x, q.x, IfThenElse(is_y, q.y, IfThenElse(is_z, q.z, q.w)))};
}

HWY_INLINE Floats squared_length(const Quats& q) {
    return Add(Add(Mul(q.x, q.x), Mul(q.y, q.y)), Add(Mul(q.z, q.z), Mul(q.w, q.w)));
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
