// Loads and stores a vector's worth of a pose's joints. A last load runs on into whatever follows in the pose.
#if defined(CUBEWARP_POSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_POSE_INL
#undef CUBEWARP_POSE_INL
#else
#define CUBEWARP_POSE_INL
#endif

#include "decoder/runtime/interpolate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

using Triples = std::array<Floats, 3>;

HWY_INLINE Quats load_rotations(const float* first) {
    Quats q;
    LoadInterleaved4(floats, first, q.x, q.y, q.z, q.w);
    return q;
}

HWY_INLINE Triples load_triples(const float* first) {
    Triples v;
    LoadInterleaved3(floats, first, v[0], v[1], v[2]);
    return v;
}

// Writes each lane's rotation at its own place.
HWY_INLINE void scatter_rotations(const Quats& q, const std::uint32_t* places, float* HWY_RESTRICT pose) {
    scatter_lanes(q.x, q.y, q.z, q.w, [&](std::size_t lane) { return pose + places[lane]; });
}

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
