// Fits one track of a clip to a bound, in whichever storage is cheapest. A budget asks for many bounds in turn.
#pragma once

#include <optional>
#include <vector>

#include "encoder/codec/clips/fit_constant.hpp"
#include "encoder/codec/clips/fit_points.hpp"
#include "encoder/codec/clips/patches.hpp"

namespace cubewarp::clips {

struct SourceKeys {
    Property property = Property::translation;
    Easing easing = Easing::linear;
    std::size_t width = 3;
    std::vector<float> values;    // Finite, and without tangents. There is at least one key, and no rotation is zero.
    std::vector<float> tangents;  // Each cubic key's in-tangent and out-tangent.
    std::vector<float> rest;      // The node's own value, or nothing if the track may not rely on it.
};

struct FittedKeys {
    Storage storage = Storage::exact;
    std::vector<std::uint8_t> constant = {};
    LatticePoint reference = {};
    std::vector<FittedPoints> curves = {};  // Without their points.
    std::vector<Patch> patches = {};

    std::vector<float> values = {};  // What a decoder will give at each of the source's keys.
    std::size_t bits = 0;            // About what it adds to a payload, without any tangents.
};

class KeyFitter {
  public:
    explicit KeyFitter(SourceKeys source);

    const SourceKeys& source() const { return source_; }

    // No constant meets a bound under this, and some constant meets one a little over it.
    double range() const { return range_; }

    // The bound is in the units of furthest_key(). It cannot fail: keys that nothing else suits stay floats. The first
    // call that makes curves chooses their styles, and whether repeats pay, for all later ones.
    FittedKeys fit(double bound);

    // As fit() would with curves, but each key also pays the price of its error. Nothing unless fit() has made the one
    // curve of a rotation or a translation before.
    std::optional<FittedKeys> steer(double bound, const Steering& steering) const;

  private:
    KeySpan keys() const {
        return {source_.property == Property::rotation ? unit_keys_ : source_.values, source_.width,
                source_.property == Property::rotation};
    }

    // So that an even scale stays even, and a weight of zero stays zero.
    bool is_rounded() const { return source_.property == Property::scale || source_.property == Property::weights; }

    std::optional<FittedKeys> fit_still(double bound) const;
    std::optional<FittedKeys> fit_moving(double bound);
    std::optional<FittedKeys> fit_curves(double bound, const Patches& patches,
                                         const Steering* steering = nullptr) const;
    const Patches& chosen_patches(double bound) const;
    bool fit_rotations(double bound, std::span<PointTarget> targets, const Steering* steering,
                       FittedKeys& fitted) const;
    bool fit_components(double bound, std::span<PointTarget> targets, const Steering* steering,
                        FittedKeys& fitted) const;
    bool add_curve(std::span<const PointTarget> targets, double bound, PointFit how, const Steering* steering,
                   FittedKeys& fitted) const;

    SourceKeys source_;
    std::vector<float> unit_keys_;  // Rotations, of unit length and with continuous signs unless they are cubic.
    std::vector<float> centre_;
    double range_ = 0;
    double least_dot_ = 1;  // Of neighbouring LINEAR rotations.
    bool turns_far_ = false;

    std::optional<Patches> required_, with_repeats_;
    std::vector<stream::CurveStyle> styles_;
};

}  // namespace cubewarp::clips
