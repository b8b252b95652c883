// Vectors in space, with one in each lane. Highway includes this once for each instruction set.
#if defined(CUBEWARP_TRIPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_TRIPLES_INL
#undef CUBEWARP_TRIPLES_INL
#else
#define CUBEWARP_TRIPLES_INL
#endif

#include "decoder/codec/meshes/surface.hpp"
#include "decoder/codec/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

static_assert(max_lanes <= meshes::most_lanes);

struct Triple {
    Floats x, y, z;
};

inline Floats dot_of(const Triple& a, const Triple& b) {
    return Add(Add(Mul(a.x, b.x), Mul(a.y, b.y)), Mul(a.z, b.z));
}

HWY_INLINE Floats determinant_of(Floats a, Floats b, Floats c, Floats d) {
    return Sub(Mul(a, b), Mul(c, d));
}

inline Triple cross_of(const Triple& a, const Triple& b) {
    return {determinant_of(a.y, b.z, a.z, b.y), determinant_of(a.z, b.x, a.x, b.z), determinant_of(a.x, b.y, a.y, b.x)};
}

HWY_INLINE Triple scaled(const Triple& v, Floats factor) {
    return {Mul(v.x, factor), Mul(v.y, factor), Mul(v.z, factor)};
}

// Four words in each lane.
struct Quads {
    Ints x, y, z, w;
};

// The inverse of scatter_blocks().
template <class Tag, class Place>
HWY_INLINE hn::Vec<Tag> gather_blocks(Tag tag, std::size_t lane, Place place) {
    if constexpr (MaxLanes(Tag()) == 4) {
        return load_bytes(tag, reinterpret_cast<const std::uint8_t*>(place(lane)));
    } else {
        constexpr hn::Half<Tag> half;
        return Combine(tag, gather_blocks(half, lane + Lanes(half), place), gather_blocks(half, lane, place));
    }
}

// Reads the sixteen bytes at `place(lane)` for each lane.
template <class Place>
HWY_INLINE Quads gather_quads(Place place) {
#if HWY_TARGET == HWY_SCALAR
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(place(0));
    return {load_bytes(ints, bytes), load_bytes(ints, bytes + 4), load_bytes(ints, bytes + 8),
            load_bytes(ints, bytes + 12)};
#else
    const Ints first = gather_blocks(ints, 0, place);
    const Ints second = gather_blocks(ints, 1, place);
    const Ints third = gather_blocks(ints, 2, place);
    const Ints fourth = gather_blocks(ints, 3, place);
    const Ints even_xy = InterleaveLower(ints, first, third);
    const Ints odd_xy = InterleaveLower(ints, second, fourth);
    const Ints even_zw = InterleaveUpper(ints, first, third);
    const Ints odd_zw = InterleaveUpper(ints, second, fourth);
    return {InterleaveLower(ints, even_xy, odd_xy), InterleaveUpper(ints, even_xy, odd_xy),
            InterleaveLower(ints, even_zw, odd_zw), InterleaveUpper(ints, even_zw, odd_zw)};
#endif
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
