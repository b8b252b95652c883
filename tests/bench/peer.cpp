#include "tests/bench/peer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/peer.cpp"
#include <hwy/foreach_target.h>
// This must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cubewarp::bench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Integer, class Tag>
HWY_INLINE void convert(Tag floats, const Integer* from, float* to) {
    const auto wide = PromoteTo(hn::RebindToSigned<Tag>(), LoadU(hn::Rebind<Integer, Tag>(), from));
    StoreU(Mul(ConvertTo(floats, wide), Set(floats, 1.0F / hwy::LimitsMax<Integer>())), floats, to);
}

template <class Integer>
HWY_INLINE void convert_all(const Integer* from, std::size_t count, float* to) {
    const hn::ScalableTag<float> floats;
    std::size_t i = 0;
    for (; i + Lanes(floats) <= count; i += Lanes(floats)) convert(floats, from + i, to + i);
    for (; i < count; ++i) convert(hn::CappedTag<float, 1>(), from + i, to + i);
}

void shorts_kernel(const std::int16_t* shorts, std::size_t count, float* to) {
    convert_all(shorts, count, to);
}

void frames_kernel(const std::int8_t* normals, const std::int8_t* tangents, std::size_t count, float* normals_to,
                   float* tangents_to) {
    const hn::CappedTag<float, 4> four;
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t k = 0; k < 4; k += Lanes(four)) convert(four, normals + 4 * i + k, normals_to + 3 * i + k);
    }
    convert_all(tangents, 4 * count, tangents_to);
}

}  // namespace cubewarp::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cubewarp::bench {

HWY_EXPORT(shorts_kernel);
HWY_EXPORT(frames_kernel);

void shorts_to_floats(const std::int16_t* shorts, std::size_t count, float* to) {
    HWY_DYNAMIC_DISPATCH(shorts_kernel)(shorts, count, to);
}

void bytes_to_frames(const std::int8_t* normals, const std::int8_t* tangents, std::size_t count, float* normals_to,
                     float* tangents_to) {
    HWY_DYNAMIC_DISPATCH(frames_kernel)(normals, tangents, count, normals_to, tangents_to);
}

}  // namespace cubewarp::bench
#endif
