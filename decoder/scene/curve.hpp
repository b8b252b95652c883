// Evaluates an animation sampler as glTF defines it, straight from its accessors.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/gltf/accessor.hpp"
#include "decoder/math/angles.hpp"

namespace cubewarp {

enum class Interpolation : std::uint8_t { linear, step, cubic };

constexpr Vec4 mix(const Vec4& a, double a_weight, const Vec4& b, double b_weight) {
    return {a_weight * a[0] + b_weight * b[0], a_weight * a[1] + b_weight * b[1], a_weight * a[2] + b_weight * b[2],
            a_weight * a[3] + b_weight * b[3]};
}

// The short way from a to b. Their lengths do not matter, and that of a point on the way is not 1.
class ShortArc {
  public:
    ShortArc() = default;
    ShortArc(const Vec4& a, const Vec4& b)
        : a_(a),
          b_(b),
          b_scale_((dot(a, b) < 0 ? -1 : 1) * std::sqrt(dot(a, a) / dot(b, b))),
          cosine_(dot(a, b) * b_scale_ / dot(a, a)),
          radians_(cosine_ < series_cosine ? std::acos(cosine_) : 0) {}

    Vec4 at(double fraction) const {
        // At the middle, the chord points the same way as the arc.
        if (fraction == 0.5) return mix(a_, 1, b_, b_scale_);
        if (cosine_ < series_cosine)
            return mix(a_, std::sin((1 - fraction) * radians_), b_, std::sin(fraction * radians_) * b_scale_);
        // Most arcs are short, and a series for sin(t arc) / sin(arc) in the cosine is then right to eleven digits.
        const auto weight = [x = cosine_ - 1](double t) {
            const double third = 1 + (t * t - 9) * x * (1.0 / 21);
            const double second = 1 + (t * t - 4) * x * (1.0 / 10) * third;
            return t * (1 + (t * t - 1) * x * (1.0 / 3) * second);
        };
        return mix(a_, weight(1 - fraction), b_, weight(fraction) * b_scale_);
    }

  private:
    static constexpr double series_cosine = 0.995;  // Keys 11 degrees apart.

    Vec4 a_{}, b_{};
    double b_scale_ = 0, cosine_ = 1, radians_ = 0;
};

inline Vec4 slerp(const Vec4& a, const Vec4& b, double fraction) {
    return ShortArc(a, b).at(fraction);
}

// It remembers its last key, so sampling in order of time never searches. One Curve serves one thread.
class Curve {
  public:
    Curve(const Accessor& times, const Accessor& values, Interpolation interpolation);

    Interpolation interpolation() const { return interpolation_; }
    std::size_t key_count() const { return count_; }
    double time(std::size_t key) const { return times_->element<1>(key)[0]; }
    double segment_time(std::size_t key, double fraction) const {
        return fraction == 0 ? time(key) : time(key) + fraction * (time(key + 1) - time(key));
    }

    // Whether every key, of N components, is the same and nothing happens between them.
    template <std::size_t N>
    bool is_constant() const {
        for (std::size_t key = 1; key < count_; ++key) {
            if (interpolation_ == Interpolation::cubic || values_->element<N>(key) != values_->element<N>(0))
                return false;
        }
        return true;
    }

    // These need values of four components, and give a rotation of any length.
    Vec4 key_rotation(std::size_t key) const { return widen(values_->element<4>(value_index(key))); }
    Vec4 segment_rotation(std::size_t key, double fraction) const {
        if (fraction == 0 || interpolation_ == Interpolation::step) return key_rotation(key);
        if (interpolation_ == Interpolation::linear) return slerp(key_rotation(key), key_rotation(key + 1), fraction);
        return cubic_through(key, key_rotation(key), key_rotation(key + 1), fraction);
    }
    Vec4 rotation(double at) {
        const double fraction = seek(at);
        if (fraction == 0 || interpolation_ != Interpolation::linear) return segment_rotation(key_, fraction);
        // Where channels have their own key times, each segment is sampled at those of all the others.
        if (arc_key_ != key_) arc_ = {key_rotation(key_), key_rotation(key_ + 1)};
        arc_key_ = key_;
        return arc_.at(fraction);
    }

    // A cubic segment with its own tangents and other values at its ends.
    Vec4 cubic_through(std::size_t key, const Vec4& from, const Vec4& to, double fraction) const;

    // These need values of three components.
    Vec3 key_vector(std::size_t key) const { return to_vec3(values_->element<3>(value_index(key))); }
    Vec3 vector(double at) {
        const double fraction = seek(at);
        return fraction == 0 ? key_vector(key_) : segment_vector(key_, fraction);
    }
    Vec3 segment_vector(std::size_t key, double fraction) const;

    // These need scalar values.
    std::size_t weight_count() const {
        return values_->count / (interpolation_ == Interpolation::cubic ? 3 * count_ : count_);
    }
    void weights(double at, std::span<double> weights);

  private:
    std::size_t value_index(std::size_t key) const {
        return interpolation_ == Interpolation::cubic ? 3 * key + 1 : key;
    }

    // Moves to the last key at or before the time, and returns how far the time is towards the next.
    double seek(double at) {
        if (!(at >= start_ && at < end_)) find_segment(at);
        return at > start_ ? (at - start_) / duration_ : 0;
    }
    void find_segment(double at);

    // `element(i)` is element i of the output, counting tangents.
    template <class Element>
    Vec4 blend(std::size_t key, double fraction, Element element) const;

    const Accessor *times_, *values_;
    Interpolation interpolation_;
    std::size_t count_;
    std::size_t key_ = 0;
    double start_ = 0, end_ = 0;
    double duration_ = 0;  // Infinite where the key holds.
    std::size_t arc_key_ = SIZE_MAX;
    ShortArc arc_;  // From that key to the next.
};

}  // namespace cubewarp
