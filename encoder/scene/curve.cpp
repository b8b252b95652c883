#include "encoder/scene/curve.hpp"

#include <cmath>

namespace cubewarp {
namespace {

Vec4 mix(const Vec4& a, double a_weight, const Vec4& b, double b_weight) {
    Vec4 sum;
    for (std::size_t k = 0; k < 4; ++k) sum[k] = a_weight * a[k] + b_weight * b[k];
    return sum;
}

Vec4 hermite(const Vec4& from, const Vec4& out_tangent, const Vec4& in_tangent, const Vec4& to, double duration,
             double t) {
    const double ease = t * t * (3 - 2 * t);
    return mix(mix(from, 1 - ease, to, ease), 1, mix(out_tangent, t - 1, in_tangent, t), duration * t * (t - 1));
}

}  // namespace

Vec4 slerp(const Vec4& a, const Vec4& b, double fraction) {
    const double a_scale = 1 / std::sqrt(dot(a, a));
    const double b_scale = (dot(a, b) < 0 ? -1 : 1) / std::sqrt(dot(b, b));
    const double cosine = dot(a, b) * a_scale * b_scale;
    // At the middle, and over a hair's breadth, the chord points the same way as the arc.
    if (fraction == 0.5 || cosine > 1 - 1e-7) return mix(a, (1 - fraction) * a_scale, b, fraction * b_scale);
    const double arc = std::acos(cosine);
    return mix(a, std::sin((1 - fraction) * arc) * a_scale, b, std::sin(fraction * arc) * b_scale);
}

Curve::Curve(const Accessor& times, const Accessor& values, Interpolation interpolation)
    : times_(&times), values_(&values), interpolation_(interpolation), count_(times.count) {}

double Curve::seek(double at) {
    if (at < time(key_)) key_ = 0;
    while (key_ + 1 < count_ && time(key_ + 1) <= at) ++key_;
    const double start = time(key_);
    if (key_ + 1 == count_ || !(at > start) || interpolation_ == Interpolation::step) return 0;
    return (at - start) / (time(key_ + 1) - start);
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

Vec4 Curve::segment_rotation(std::size_t key, double fraction) const {
    if (fraction == 0 || interpolation_ == Interpolation::step) return key_rotation(key);
    if (interpolation_ == Interpolation::linear) return slerp(key_rotation(key), key_rotation(key + 1), fraction);
    return cubic_through(key, key_rotation(key), key_rotation(key + 1), fraction);
}

Vec4 Curve::rotation(double at) {
    const double fraction = seek(at);
    return segment_rotation(key_, fraction);
}

Vec3 Curve::vector(double at) {
    const double fraction = seek(at);
    const Vec4 value = blend(key_, fraction, [this](std::size_t i) {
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
