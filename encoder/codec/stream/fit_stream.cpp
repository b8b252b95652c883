// Fits a track in four steps, from the cheapest outcome to the dearest.
//
// 1. A track that repeats is cut down to one period.
// 2. outline() chooses its reference and cuts it into curves. If the reference is near enough, the track is a hold.
// 3. A few of the curves, the pilots, are fitted on ever finer lattices, to find the cheapest one that works.
// 4. Every curve is fitted on that lattice with each filter, and keeps the cheapest.
#include "encoder/codec/stream/fit_stream.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>
#include <vector>

#include "decoder/codec/stream/window.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/stream/estimate_shear.hpp"
#include "encoder/codec/stream/fit_curve.hpp"
#include "encoder/codec/stream/outline.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::stream {
namespace {

// At a chart's centre, neighbouring coordinates are this many degrees apart, divided by the resolution.
constexpr double spacing_degrees = 4 * (1 - warp_weight) * degrees_per_radian;

// A hinge can take steps of twice the tolerance. Free motion needs 2 / sqrt(3) times it, and less far from the
// centre, but a short track is often lucky. So the search starts at the coarsest and works down.
constexpr double coarsest_step_per_tolerance = 2;
constexpr int searched_resolutions = 2 * resolutions_per_octave;

// The shear is estimated before the lattice is known, for a step that lies between those two.
constexpr double typical_step_per_tolerance = 1.4;

// A finer lattice can be cheaper than one that only just fits, so this many that fit are compared.
constexpr int compared_resolutions = 2;

// A period's keys may differ from their repeats by this share of the tolerance, and the fit gets what they leave.
constexpr double cycle_drift_share = 1.0 / 8;

// A long track's resolution is chosen on this many of its curves.
constexpr std::size_t pilot_curves = 8;

// The search measures in floats, so it aims this far under the limit.
constexpr float miss_margin = 1 - 2e-5F;

// Far under the miss between any two lattice points.
constexpr float exact_miss = 1e-20F;

// A short curve has no key that the other filters would treat differently from the cubic one.
bool is_worth_trying(Filter filter, std::size_t key_count) {
    if (filter == Filter::quintic) return key_count > 6;
    return filter == Filter::cubic || key_count > 3;
}

class TrackFitter {
  public:
    TrackFitter(std::span<const Quat> keys, const TrackGoal& goal, Outline outline)
        : keys_(keys),
          goal_(goal),
          outline_(std::move(outline)),
          inverse_reference_(conjugate(scalar::cube_point(outline_.reference))),
          miss_limit_(std::max(miss_of(goal.max_error_degrees) * miss_margin, exact_miss)),
          pilot_spacing_((outline_.ranges.size() + pilot_curves - 1) / pilot_curves) {
        for (std::size_t i = 0; i < outline_.ranges.size(); i += pilot_spacing_) {
            pilots_.push_back(prepare(outline_.ranges[i]));
        }
    }

    std::optional<CodedTrack> fit(int step_bits) {
        const std::uint32_t resolution = choose_resolution(step_bits);
        if (resolution == 0) return std::nullopt;

        CodedTrack track{{}, std::vector<Digits>(keys_.size()), {}};
        Window window;
        FittedCurve curve;
        for (std::size_t i = 0; i < outline_.ranges.size(); ++i) {
            const CurveRange& range = outline_.ranges[i];
            const bool fits = i % pilot_spacing_ == 0
                                  ? fit_best(pilots_[i / pilot_spacing_], resolution, step_bits, curve)
                                  : fit_best(prepare(range), resolution, step_bits, curve);
            if (!fits) return std::nullopt;
            track.curves.push_back({range.count, range.count, curve.style});
            for (std::size_t k = 0; k < range.count; ++k) {
                window.include(curve.keys[k]);
                track.digits[range.first + k] = wrapped_digits({curve.keys[k], range.chart});
            }
        }
        const std::optional<Grid> grid = window.grid({resolution, {}, {1, 1, 1}, outline_.charts, outline_.reference});
        if (!grid) return std::nullopt;
        track.grid = *grid;
        for (Digits& digits : track.digits) {
            digits = window.digits({{digits.axis[0], digits.axis[1], digits.axis[2]}, digits.chart});
        }
        return track;
    }

  private:
    struct PreparedCurve {
        std::vector<CurveTarget> targets;
        Shear shear;

        CurveStyle likely_style(int step_bits) const {
            return {Filter::cubic, static_cast<std::uint8_t>(step_bits), shear};
        }
    };

    // Digits count from the window's corner, which is known only at the end. Until then the low 16 bits suffice.
    static Digits wrapped_digits(const LatticeKey& key) {
        const auto low = [](auto value) { return static_cast<std::uint16_t>(value); };
        return {{low(key.coordinates[0]), low(key.coordinates[1]), low(key.coordinates[2])}, low(key.chart)};
    }

    PreparedCurve prepare(const CurveRange& range) {
        PreparedCurve curve;
        curve.targets.reserve(range.count);
        for (const Quat& key : keys_.subspan(range.first, range.count)) {
            const Vec4 q = on_chart(scalar::multiply(inverse_reference_, widen(key)), range.chart, goal_.signs);
            const Vec3 y{q[0] / q[3], q[1] / q[3], q[2] / q[3]};
            curve.targets.push_back({scalar::unwarp(y),
                                     {static_cast<float>(y[0]), static_cast<float>(y[1]), static_cast<float>(y[2])},
                                     is_identity(key) ? exact_miss : miss_limit_});
        }
        const double typical_step_x = typical_step_per_tolerance * 2 * goal_.max_error_degrees / spacing_degrees;
        curve.shear = estimate_shear(curve.targets, typical_step_x, schedules_);
        return curve;
    }

    static void copy(const FittedCurve& from, const PreparedCurve& curve, FittedCurve& to) {
        to.style = from.style;
        to.bits = from.bits;
        std::copy_n(from.keys.begin(), curve.targets.size(), to.keys.begin());
    }

    // Zero if none fits.
    std::uint32_t choose_resolution(int step_bits) {
        const int coarsest = resolution_index_for((1 << step_bits) * spacing_degrees /
                                                  (coarsest_step_per_tolerance * goal_.max_error_degrees));
        std::uint32_t best = 0;
        std::size_t least = std::numeric_limits<std::size_t>::max();
        int tries_left = compared_resolutions;
        for (int index = coarsest;
             index <= std::min(coarsest + searched_resolutions, last_resolution_index) && tries_left > 0; ++index) {
            std::size_t bits = 0;
            const auto fits = [&](const PreparedCurve& pilot) {
                trial_.style = pilot.likely_style(step_bits);
                if (!fit_curve(pilot.targets, resolution_at(index), schedules_, trial_)) return false;
                bits += trial_.bits;
                return true;
            };
            if (!std::ranges::all_of(pilots_, fits)) continue;
            --tries_left;
            if (bits >= least) continue;
            least = bits;
            best = resolution_at(index);
            if (outline_.ranges.size() > 1) continue;
            kept_resolution_ = best;
            copy(trial_, pilots_.front(), kept_);
        }
        return best;
    }

    // A curve that was no pilot may need a smaller step.
    bool fit_best(const PreparedCurve& curve, std::uint32_t resolution, int most_step_bits, FittedCurve& best) {
        bool found = resolution == kept_resolution_;
        if (found) copy(kept_, curve, best);
        const auto consider = [&](const CurveStyle& style) {
            if (resolution == kept_resolution_ && style == kept_.style) return;
            trial_.style = style;
            if (!fit_curve(curve.targets, resolution, schedules_, trial_) || (found && trial_.bits >= best.bits))
                return;
            found = true;
            copy(trial_, curve, best);
        };
        for (int step_bits = most_step_bits; step_bits >= 0 && (step_bits == most_step_bits || !found); --step_bits) {
            CurveStyle style = curve.likely_style(step_bits);
            for (const Filter filter : {Filter::cubic, Filter::quintic, Filter::linear}) {
                style.filter = filter;
                if (is_worth_trying(filter, curve.targets.size())) consider(style);
            }
        }
        return found;
    }

    std::span<const Quat> keys_;
    TrackGoal goal_;
    Outline outline_;
    Vec4 inverse_reference_;
    float miss_limit_;
    std::size_t pilot_spacing_;
    std::vector<PreparedCurve> pilots_;
    // The tracks of a clip mostly have one length.
    static inline thread_local Schedules schedules_;
    FittedCurve trial_;
    FittedCurve kept_;  // Most tracks are one curve, and then choosing the resolution has fitted it once already.
    std::uint32_t kept_resolution_ = 0;
};

bool holds_still(std::span<const Quat> keys, const LatticePoint& point, double max_error_degrees) {
    const Vec4 held = scalar::cube_point(point);
    return std::ranges::all_of(
        keys, [&](const Quat& key) { return rotation_degrees(held, widen(key)) <= max_error_degrees; });
}

// Without looking for a cycle.
std::optional<CodedTrack> fit_once(std::span<const Quat> keys, const TrackGoal& goal) {
    std::optional<Outline> found = outline(keys, goal);
    if (!found) return std::nullopt;
    if (found->charts == 1 && holds_still(keys, found->reference, goal.max_error_degrees)) {
        return CodedTrack{{.reference = found->reference}, std::vector<Digits>(keys.size()), {}};
    }
    // Smaller steps suit an identity key that must be hit exactly, and a lattice that would outgrow a grid.
    TrackFitter fitter(keys, goal, std::move(*found));
    for (int step_bits = max_step_bits; step_bits >= 0; --step_bits) {
        if (auto track = fitter.fit(step_bits)) return track;
    }
    return std::nullopt;
}

}  // namespace
}  // namespace cubewarp::stream

namespace cubewarp {

std::optional<CodedTrack> fit_stream(std::span<const Quat> keys, const TrackGoal& goal) {
    assert(!keys.empty());
    const auto [period, drift_degrees] = stream::find_cycle(keys, goal.max_error_degrees * stream::cycle_drift_share);
    TrackGoal cycle_goal = goal;
    cycle_goal.max_error_degrees -= drift_degrees;
    std::optional<CodedTrack> track = stream::fit_once(keys.first(period), cycle_goal);
    if (!track || period == keys.size()) return track;
    // Only one curve can repeat.
    if (track->curves.size() > 1) return stream::fit_once(keys, goal);

    track->digits.resize(keys.size());
    for (std::size_t i = period; i < keys.size(); ++i) track->digits[i] = track->digits[i - period];
    for (CurvePlan& plan : track->curves) plan.count = static_cast<std::uint32_t>(keys.size());
    return track;
}

}  // namespace cubewarp
