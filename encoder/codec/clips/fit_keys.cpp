#include "encoder/codec/clips/fit_keys.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "encoder/codec/search.hpp"

namespace cubewarp::clips {
namespace {

// In radians: what floats lose in any conforming decoder, and the finest bound that a curve is used for.
constexpr double rotation_slack = 4 * float_tolerance;
constexpr double finest_rotation = 4 * rotation_slack;

// The projection spends bits as a track nears a whole turn from its reference. At 240 degrees, where w is this,
// four plain components cost about the same.
constexpr double least_projected_w = -0.5;

// A repeat may use up this share of the bound. Exporters repeat a cycle all but exactly, so more would find little.
constexpr double drift_share = 0.125;

// What a curve's head takes beside its residuals and its origin, for comparing it with a constant.
constexpr std::size_t head_bits = 16;

Vec4 key_at(std::span<const float> keys, std::size_t key) {
    return {keys[4 * key], keys[4 * key + 1], keys[4 * key + 2], keys[4 * key + 3]};
}

// In the units of a bound: a distance between unit quaternions is half an angle.
double drift_of(double distance, const KeySpan& keys) {
    return keys.is_rotation ? 2 * distance : distance;
}

// What a small move from the point v does to rotation_at(reference, v), as a turn in the parent's space.
ErrorMap turn_per_move(const Affine& reference, const Vec3& v) {
    const double squared = dot(v, v);
    ErrorMap map;
    for (std::size_t k = 0; k < 3; ++k) {
        Vec3 move{};
        move[k] = 4 / ((1 + squared) * (1 + squared));
        Vec3 turn = scaled(move, 1 - squared);
        add_scaled(turn, cross(v, move), 2);
        add_scaled(turn, v, 2 * dot(v, move));
        turn = reference * turn;
        for (std::size_t row = 0; row < 3; ++row) map[row][k] = static_cast<float>(turn[row]);
    }
    return map;
}

std::vector<PointTarget> targets_under(std::span<const Patch> patches, std::size_t count) {
    std::vector<PointTarget> targets(count);
    for (std::size_t i = 0; i < patches.size();) {
        // Patches that touch are one stretch.
        const std::uint32_t first = patches[i].first;
        std::uint32_t end = first;
        for (; i < patches.size() && patches[i].first == end; ++i) end += patches[i].length;
        for (std::uint32_t key = first; key < end; ++key)
            targets[key].to_coded =
                std::min(first > 0 ? key - first + 1 : UINT32_MAX, end < count ? end - key : UINT32_MAX);
    }
    return targets;
}

}  // namespace

KeyFitter::KeyFitter(SourceKeys source) : source_(std::move(source)) {
    assert(!source_.values.empty() && source_.values.size() % source_.width == 0);
    const std::size_t count = source_.values.size() / source_.width;
    bool negated = false;
    for (std::size_t key = 0; source_.property == Property::rotation && key < count; ++key) {
        const Vec4 q = key_at(source_.values, key);
        if (key > 0 && source_.easing != Easing::cubic) {
            // Players go by the sign of the stored keys' dot product.
            const Vec4 previous = key_at(source_.values, key - 1);
            negated = negated != (dot(previous, q) < 0);
            if (source_.easing == Easing::linear)
                least_dot_ = std::min(least_dot_, std::abs(dot(scalar::normalise(previous), scalar::normalise(q))));
        }
        std::ranges::copy(narrow(scalar::normalise(negated ? negate(q) : q)), std::back_inserter(unit_keys_));
        turns_far_ = turns_far_ || dot(key_at(unit_keys_, key), key_at(unit_keys_, 0)) < least_projected_w;
    }
    centre_ = centre_of(keys());
    // A cubic track moves between equal keys if it has tangents, or if their signs differ.
    const bool has_tangents = std::ranges::any_of(source_.tangents, [](float x) { return x != 0; });
    const bool swings = source_.easing == Easing::cubic && turns_far_;
    range_ = has_tangents || swings ? HUGE_VAL : furthest_key(keys(), centre_, source_.property);
}

FittedKeys KeyFitter::fit(double bound) {
    if (source_.property == Property::rotation) bound = std::max(0.0, bound - rotation_slack);
    if (std::optional<FittedKeys> still = fit_still(bound)) return std::move(*still);
    if (std::optional<FittedKeys> moving = fit_moving(bound)) return std::move(*moving);
    return {.values = source_.values, .bits = 8 * sizeof(float) * source_.values.size()};
}

std::optional<FittedKeys> KeyFitter::steer(double bound, const Steering& steering) const {
    if (styles_.size() != 1 || is_rounded()) return std::nullopt;
    if (source_.property == Property::rotation) {
        if (least_dot_ <= bound * steering.room) return std::nullopt;
        bound -= rotation_slack;
        if (bound < finest_rotation) return std::nullopt;
    }
    return fit_curves(bound, chosen_patches(bound), &steering);
}

const Patches& KeyFitter::chosen_patches(double bound) const {
    assert(required_);
    const bool repeats_fit = with_repeats_ && drift_of(with_repeats_->drift, keys()) <= 2 * drift_share * bound;
    return repeats_fit ? *with_repeats_ : *required_;
}

std::optional<FittedKeys> KeyFitter::fit_still(double bound) const {
    if (range_ > bound) return std::nullopt;
    const KeySpan all = keys();
    const auto repeated = [&](std::span<const float> value) {
        std::vector<float> values;
        for (std::size_t key = 0; key < all.size(); ++key) values.insert(values.end(), value.begin(), value.end());
        return values;
    };
    // An identity or a zero among the keys must come back exactly, and a cubic rotation with its sign.
    const std::size_t vector_width = all.is_rotation ? 3 : all.width;
    const auto is_zero = [&](std::span<const float> value) {
        return std::ranges::count(value.first(vector_width), 0.0F) == static_cast<std::ptrdiff_t>(vector_width);
    };
    const bool may_rest =
        !source_.rest.empty() && (!is_zero(centre_) || is_zero(source_.rest)) &&
        !(all.is_rotation && source_.easing == Easing::cubic && dot(key_at(source_.rest, 0), key_at(centre_, 0)) < 0);
    if (may_rest && furthest_key(all, source_.rest, source_.property) <= bound)
        return FittedKeys{.storage = Storage::rest, .values = repeated(source_.rest), .bits = 1};

    std::optional<FittedConstant> constant = fit_constant(all, centre_, source_.property, bound);
    if (!constant) return std::nullopt;
    const std::size_t bits = 8 * constant->bytes.size();
    return FittedKeys{.storage = Storage::constant,
                      .constant = std::move(constant->bytes),
                      .values = repeated(constant->value),
                      .bits = bits};
}

std::optional<FittedKeys> KeyFitter::fit_moving(double bound) {
    const KeySpan all = keys();
    if (all.size() < 2) return std::nullopt;
    if (all.is_rotation) {
        // Where two keys are nearly half a turn apart, an error as large as their dot product could send the segment
        // round the other way.
        constexpr double safe_share = 0.9;
        bound = std::min(bound, safe_share * least_dot_);
        if (bound < finest_rotation) return std::nullopt;
    }

    if (!styles_.empty()) return fit_curves(bound, chosen_patches(bound));

    // Rounding keeps equal keys equal by itself.
    required_ = is_rounded() ? Patches() : find_patches(all, 0);
    Patches with_repeats = is_rounded() ? Patches() : find_patches(all, drift_share * bound / drift_of(1, all));
    std::optional<FittedKeys> best = fit_curves(bound, *required_);
    if (with_repeats.bits != required_->bits) {
        std::optional<FittedKeys> trial = fit_curves(bound, with_repeats);
        if (trial && (!best || trial->bits < best->bits)) {
            best = std::move(trial);
            with_repeats_ = std::move(with_repeats);
        }
    }
    for (std::size_t i = 0; best && i < best->curves.size(); ++i) styles_.push_back(best->curves[i].style);
    return best;
}

std::optional<FittedKeys> KeyFitter::fit_curves(double bound, const Patches& patches, const Steering* steering) const {
    const KeySpan all = keys();
    bound -= drift_of(patches.drift, all);
    FittedKeys fitted{.patches = patches.list, .values = std::vector<float>(all.floats.size()), .bits = patches.bits};
    fitted.storage = all.is_rotation && turns_far_ ? Storage::components : Storage::curve;
    std::vector<PointTarget> targets = targets_under(patches.list, all.size());
    const bool fits = all.is_rotation && !turns_far_ ? fit_rotations(bound, targets, steering, fitted)
                                                     : fit_components(bound, targets, steering, fitted);
    if (!fits) return std::nullopt;
    for (FittedPoints& curve : fitted.curves) curve.points = {};
    for (const Patch& patch : patches.list)
        apply_patch(patch, all.is_rotation, all.width, all.width, fitted.values.data());
    return fitted;
}

bool KeyFitter::add_curve(std::span<const PointTarget> targets, double bound, PointFit how, const Steering* steering,
                          FittedKeys& fitted) const {
    std::optional<FittedPoints> curve =
        fit_points(targets, bound, how, styles_.empty() ? nullptr : &styles_[fitted.curves.size()], steering);
    if (!curve) return false;
    fitted.bits += head_bits + curve->bits;
    fitted.curves.push_back(std::move(*curve));
    return true;
}

bool KeyFitter::fit_rotations(double bound, std::span<PointTarget> targets, const Steering* steering,
                              FittedKeys& fitted) const {
    // Near v, a small move turns by 4 / (1 + v.v) times its length. The scale changes by at most twice the move across
    // it.
    const double room = steering != nullptr ? steering->room : 1;
    const double point_bound = bound / 4 / (1 + bound * room);
    const unsigned bits = reference_bits(step_code_for(point_bound));
    fitted.reference = scalar::nearest_point(key_at(unit_keys_, 0), code_resolution(bits));
    fitted.bits += chart_bits + 3 * bits;
    const Quat reference = rotation_of(fitted.reference);
    if (rotation_degrees(widen(reference), key_at(unit_keys_, 0)) > bound * degrees_per_radian) return false;

    for (std::size_t key = 0; key < targets.size(); ++key) {
        const Vec4 q = scalar::multiply(conjugate(widen(reference)), key_at(unit_keys_, key));
        targets[key].point = scaled({q[0], q[1], q[2]}, 1 / (1 + q[3]));
        targets[key].leeway = static_cast<float>(1 + dot(targets[key].point, targets[key].point));
    }
    const Affine turn = Affine::from({}, widen(reference), {1, 1, 1});
    const auto price_move = [&](std::size_t key, const KeyErrors& moves) {
        return steering->price(key, mapped(turn_per_move(turn, targets[key].point), moves));
    };
    const Steering by_moves{price_move, room};
    if (!add_curve(targets, point_bound, PointFit::from_zero, steering != nullptr ? &by_moves : nullptr, fitted))
        return false;
    for (std::size_t key = 0; key < targets.size(); ++key)
        std::ranges::copy(rotation_at(reference, fitted.curves[0].style.shear, fitted.curves[0].points[key]),
                          &fitted.values[4 * key]);
    return true;
}

bool KeyFitter::fit_components(double bound, std::span<PointTarget> targets, const Steering* steering,
                               FittedKeys& fitted) const {
    const KeySpan all = keys();
    // A scale's bound is for three components together, and a rotation's is an angle, for two curves together.
    if (source_.property == Property::scale) bound /= std::sqrt(3.0);
    if (all.is_rotation) bound /= 2 * std::sqrt(2.0) * (1 + bound);

    for (std::size_t first = 0; first < all.width; first += 3) {
        const std::size_t width = std::min<std::size_t>(3, all.width - first);
        for (std::size_t key = 0; key < targets.size(); ++key) {
            targets[key].point = {};
            std::ranges::copy(all[key].subspan(first, width), targets[key].point.begin());
        }
        if (!add_curve(targets, bound, is_rounded() ? PointFit::rounded : PointFit::free, steering, fitted))
            return false;
        for (std::size_t key = 0; key < targets.size(); ++key)
            std::copy_n(fitted.curves.back().points[key].begin(), width, &fitted.values[key * all.width + first]);
    }
    for (std::size_t key = 0; all.is_rotation && key < targets.size(); ++key) normalise_key(&fitted.values[4 * key]);
    return true;
}

}  // namespace cubewarp::clips
