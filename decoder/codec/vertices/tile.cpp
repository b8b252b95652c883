// The inverse wavelet, by lifting in integers so that every machine gets the same samples. One kernel works down the
// rows with a whole row in its lanes. It runs across the trajectories, and after a transposition along time.
#include "decoder/codec/vertices/tile.hpp"

#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "decoder/codec/vertices/tile.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {
namespace {

// (sum * factor + 2^14) >> 15, in two parts so that it needs no 64-bit product.
HWY_INLINE Ints lifted(Ints sum, Ints factor) {
    constexpr int bits = vertices::lifting_bits;
    const Ints low = Add(Mul(And(sum, Set(ints, (1 << bits) - 1)), factor), Set(ints, 1 << (bits - 1)));
    return Add(Mul(hn::ShiftRight<bits>(sum), factor), hn::ShiftRight<bits>(low));
}

}  // namespace

// Undoes the transform down the first `count` rows. Past either end they are mirrored.
void unlift_kernel(vertices::Rows<std::int32_t>& rows, std::size_t count) {
    for (std::size_t stride = std::bit_floor(count - 1); stride > 0; stride /= 2) {
        for (std::size_t step = vertices::lifting_factors.size(); step-- > 0;) {
            const Ints factor = Set(ints, vertices::lifting_factors[step]);
            for (std::size_t i = step % 2 == 0 ? stride : 0; i < count; i += 2 * stride) {
                const auto& before = rows[i >= stride ? i - stride : i + stride];
                const auto& after = rows[i + stride < count ? i + stride : i - stride];
                for (std::size_t k = 0; k < before.size(); k += Lanes(ints)) {
                    const Ints sum = Add(Load(ints, &before[k]), Load(ints, &after[k]));
                    Store(Sub(Load(ints, &rows[i][k]), lifted(sum, factor)), ints, &rows[i][k]);
                }
            }
        }
    }
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp {

HWY_EXPORT(unlift_kernel);

void vertices::synthesise(const TileExtent& extent, Rows<std::int32_t>& coefficients, Rows<std::int32_t>& samples) {
    assert(extent.frames >= 1 && extent.frames <= tile_side);
    assert(extent.trajectories >= 1 && extent.trajectories <= tile_side);
    HWY_DYNAMIC_DISPATCH(unlift_kernel)(coefficients, extent.trajectories);
    for (std::size_t axis = 0; axis < 3 * tile_side; axis += tile_side) {
        for (std::size_t t = 0; t < tile_side; ++t) {
            for (std::size_t v = 0; v < tile_side; ++v) samples[t][axis + v] = coefficients[v][axis + t];
        }
    }
    HWY_DYNAMIC_DISPATCH(unlift_kernel)(samples, extent.frames);
}

}  // namespace cubewarp
#endif
