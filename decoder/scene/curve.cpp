// The parts of a Curve that are not worth inlining: the search for a segment, and blends of other things than
// rotations.
#include "decoder/scene/curve.hpp"

#include <cmath>
#include <limits>

namespace cubewarp {
namespace {

Vec4 hermite(const Vec4& from, const Vec4& out_tangent, const Vec4& in_tangent, const Vec4& to, double duration,
             double t) {
    const double ease = t * t * (3 - 2 * t);
    return mix(mix(from, 1 - ease, to, ease), 1, mix(out_tangent, t - 1, in_tangent, t), duration * t * (t - 1));
}

}  // namespace

Curve::Curve(const Accessor& times, const Accessor& values, Interpolation interpolation)
    : times_(&times), values_(&values), interpolation_(interpolation), count_(times.count) {}

void Curve::find_segment(double at) {
    constexpr double for_ever = std::numeric_limits<double>::infinity();
    if (at < time(key_)) key_ = 0;
    // Strides that double and then halve take one step to the next key, and few to any other.
    std::size_t stride = 1;
    const auto advance = [&] { return key_ + stride < count_ && time(key_ + stride) <= at; };
    for (; advance(); stride *= 2) key_ += stride;
    for (stride /= 2; stride > 0; stride /= 2) {
        if (advance()) key_ += stride;
    }
    start_ = time(key_);
    end_ = key_ + 1 < count_ ? time(key_ + 1) : for_ever;
    duration_ = interpolation_ == Interpolation::step ? for_ever : end_ - start_;
    if (std::isinf(start_)) start_ = for_ever;
}

template <class Element>
Vec4 Curve::blend(std::size_t key, double fraction, Element element) const {
    const std::size_t i = value_index(key);
    if (fraction == 0) return element(i);
    if (interpolation_ != Interpolation::cubic) return mix(element(i), 1 - fraction, element(i + 1), fraction);
    return hermite(element(i), element(i + 1), element(i + 2), element(i + 3), time(key + 1) - time(key), fraction);
}

Vec4 Curve::cubic_through(std::size_t key, const Vec4& from, const Vec4& to, double fraction) const {
    return hermite(from, widen(values_->element<4>(3 * key + 2)), widen(values_->element<4>(3 * key + 3)), to,
                   time(key + 1) - time(key), fraction);
}

Vec3 Curve::segment_vector(std::size_t key, double fraction) const {
    const Vec4 value = blend(key, fraction, [this](std::size_t i) {
        const auto [x, y, z] = values_->element<3>(i);
        return Vec4{x, y, z, 0};
    });
    return {value[0], value[1], value[2]};
}

void Curve::weights(double at, std::span<double> weights) {
    const double fraction = seek(at);
    for (std::size_t k = 0; k < weights.size(); ++k) {
        const auto element = [&](std::size_t i) { return Vec4{values_->element<1>(i * weights.size() + k)[0]}; };
        weights[k] = blend(key_, fraction, element)[0];
    }
}

}  // namespace cubewarp
