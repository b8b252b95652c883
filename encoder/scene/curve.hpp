// Evaluates an animation sampler as glTF defines it, straight from its accessors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "decoder/gltf/accessor.hpp"
#include "encoder/codec/angles.hpp"

namespace cubewarp {

enum class Interpolation : std::uint8_t { linear, step, cubic };

// The short way from a to b. Their lengths do not matter, and the result's is not 1.
Vec4 slerp(const Vec4& a, const Vec4& b, double fraction);

// It remembers its last key, so sampling in order of time never searches. One Curve serves one thread.
class Curve {
  public:
    Curve(const Accessor& times, const Accessor& values, Interpolation interpolation);

    Interpolation interpolation() const { return interpolation_; }
    std::size_t key_count() const { return count_; }
    double time(std::size_t key) const { return times_->element<1>(key)[0]; }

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
    Vec4 segment_rotation(std::size_t key, double fraction) const;
    Vec4 rotation(double at);

    // A cubic segment with its own tangents and other values at its ends.
    Vec4 cubic_through(std::size_t key, const Vec4& from, const Vec4& to, double fraction) const;

    // These need values of three components.
    Vec3 key_vector(std::size_t key) const {
        const auto [x, y, z] = values_->element<3>(value_index(key));
        return {x, y, z};
    }
    Vec3 vector(double at);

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
    double seek(double at);

    // `element(i)` is element i of the output, counting tangents.
    template <class Element>
    Vec4 blend(std::size_t key, double fraction, Element element) const;

    const Accessor *times_, *values_;
    Interpolation interpolation_;
    std::size_t count_;
    std::size_t key_ = 0;
};

}  // namespace cubewarp
