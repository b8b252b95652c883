// Fits a track in four steps, from the cheapest outcome to the dearest.
//
// 1. A track that repeats is cut down to one period.
// 2. outline() chooses its reference and its charts. If the reference is near enough, the track is a hold.
// 3. A few of the curves, the pilots, are fitted on ever finer lattices, to find the cheapest one that works.
// 4. Every curve is fitted on that lattice with each filter, and keeps the cheapest.
//
// Twins must land on one point, and a residual that counts in steps of several coordinates can seldom reach it. There
// are two ways round that. A run of twins can be a span of its own, which costs two headers. Or the residuals can count
// in single coordinates, on a coarser lattice, which costs a little at every key. A track with holds tries both.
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
    TrackFitter(std::span<const Quat> keys, const Twins& twins, const TrackGoal& goal, const Outline& outline,
                std::size_t shortest_hold)
        : keys_(keys),
          twins_(twins),
          goal_(goal),
          outline_(outline),
          spans_(cut_into_spans(outline, twins, shortest_hold)),
          inverse_reference_(conjugate(scalar::cube_point(outline_.reference))),
          miss_limit_(std::max(miss_of(goal.max_error_degrees) * miss_margin, exact_miss)) {
        std::size_t total = 0;
        for (const Piece& span : spans_) total += coded_count(span);
        // Pilots start in every so many stretches of a full curve's length.
        const std::size_t spacing = (total + pilot_curves * max_coded_keys - 1) / (pilot_curves * max_coded_keys);
        std::size_t done = 0;
        for (const Piece& span : spans_) {
            if (done / max_coded_keys % spacing == 0) pilots_.push_back(prepare(span));
            done += coded_count(span);
        }
    }

    // Smaller steps suit an identity key that must be hit exactly, and a lattice that would outgrow a grid.
    std::optional<CodedTrack> fit(int most_step_bits) {
        for (int step_bits = most_step_bits; step_bits >= 0; --step_bits) {
            if (auto track = fit_with_step(step_bits)) return track;
        }
        return std::nullopt;
    }

  private:
    struct PreparedCurve {
        std::size_t first = 0;
        std::vector<CurveTarget> targets;
        Shear shear;

        CurveStyle likely_style(int step_bits) const {
            return {Filter::cubic, static_cast<std::uint8_t>(step_bits), shear};
        }
    };

    static std::uint32_t coded_count(const Piece& span) { return span.is_hold ? 1 : span.count; }

    std::optional<CodedTrack> fit_with_step(int step_bits) {
        const std::uint32_t resolution = choose_resolution(step_bits);
        if (resolution == 0) return std::nullopt;

        CodedTrack track{{}, std::vector<Digits>(keys_.size()), {}};
        Window window;
        FittedCurve curve;
        auto pilot = pilots_.begin();
        // Of the track's first key and of the latest, which are the only ones that a span's first key can be a twin of.
        Coordinates opening{};
        Coordinates latest{};
        for (const Piece& span : spans_) {
            std::uint32_t chart = outline_.chart_at(span.first);
            std::optional<Coordinates> first;
            if (const std::size_t twin = twins_[span.first]; twin < span.first) {
                first = twin == 0 ? opening : latest;
                chart = twin_chart(keys_[span.first], keys_[twin], track.digits[twin].chart, goal_.signs);
            }
            const bool is_pilot = pilot != pilots_.end() && pilot->first == span.first;
            const bool fits = is_pilot ? fit_best(*pilot++, resolution, first, step_bits, curve)
                                       : fit_best(prepare(span), resolution, first, step_bits, curve);
            if (!fits) return std::nullopt;
            track.curves.push_back({span.count, coded_count(span), curve.style});
            for (std::size_t k = 0; k < span.count; ++k) {
                latest = curve.keys[span.is_hold ? 0 : k];
                window.include(latest);
                track.digits[span.first + k] = wrapped_digits({latest, chart});
            }
            if (span.first == 0) opening = curve.keys[0];
        }
        const std::optional<Grid> grid = window.grid({resolution, {}, {1, 1, 1}, outline_.charts, outline_.reference});
        if (!grid) return std::nullopt;
        track.grid = *grid;
        for (Digits& digits : track.digits) {
            digits = window.digits({{digits.axis[0], digits.axis[1], digits.axis[2]}, digits.chart});
        }
        return track;
    }

    // Digits count from the window's corner, which is known only at the end. Until then the low 16 bits suffice.
    static Digits wrapped_digits(const LatticeKey& key) {
        const auto low = [](auto value) { return static_cast<std::uint16_t>(value); };
        return {{low(key.coordinates[0]), low(key.coordinates[1]), low(key.coordinates[2])}, low(key.chart)};
    }

    PreparedCurve prepare(const Piece& span) {
        PreparedCurve curve{span.first, {}, {}};
        const std::uint32_t chart = outline_.chart_at(span.first);
        curve.targets.reserve(coded_count(span));
        for (const Quat& key : keys_.subspan(span.first, coded_count(span))) {
            const Vec4 q = on_chart(scalar::multiply(inverse_reference_, widen(key)), chart, goal_.signs);
            const Vec3 y{q[0] / q[3], q[1] / q[3], q[2] / q[3]};
            curve.targets.push_back({y,
                                     {static_cast<float>(y[0]), static_cast<float>(y[1]), static_cast<float>(y[2])},
                                     is_identity(key) ? exact_miss : miss_limit_,
                                     static_cast<std::uint8_t>(span.twin_of(curve.targets.size(), twins_))});
        }
        // Each is a chain of divisions, and in a loop of their own the chains overlap.
        for (CurveTarget& target : curve.targets) target.x = scalar::unwarp(target.x);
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
                if (!fit_curve(pilot.targets, resolution_at(index), std::nullopt, schedules_, trial_)) return false;
                bits += trial_.bits;
                return true;
            };
            if (!std::ranges::all_of(pilots_, fits)) continue;
            --tries_left;
            if (bits >= least) continue;
            least = bits;
            best = resolution_at(index);
            if (spans_.size() > 1) continue;
            kept_resolution_ = best;
            copy(trial_, pilots_.front(), kept_);
        }
        return best;
    }

    // A curve that was no pilot may need a smaller step.
    bool fit_best(const PreparedCurve& curve, std::uint32_t resolution, const std::optional<Coordinates>& first,
                  int most_step_bits, FittedCurve& best) {
        bool found = resolution == kept_resolution_;
        if (found) copy(kept_, curve, best);
        const auto consider = [&](const CurveStyle& style) {
            if (resolution == kept_resolution_ && style == kept_.style) return;
            trial_.style = style;
            if (!fit_curve(curve.targets, resolution, first, schedules_, trial_) || (found && trial_.bits >= best.bits))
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
    const Twins& twins_;
    TrackGoal goal_;
    const Outline& outline_;
    std::vector<Piece> spans_;
    Vec4 inverse_reference_;
    float miss_limit_;
    std::vector<PreparedCurve> pilots_;
    // A model's tracks have few different lengths.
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

// Without looking for a cycle. With `as_one_curve`, holds get no spans of their own.
std::optional<CodedTrack> fit_once(std::span<const Quat> keys, const Twins& twins, const TrackGoal& goal,
                                   bool as_one_curve) {
    const std::optional<Outline> found = outline(keys, twins, goal);
    if (!found) return std::nullopt;
    if (found->charts == 1 && holds_still(keys, found->reference, goal.max_error_degrees)) {
        return CodedTrack{{.reference = found->reference}, std::vector<Digits>(keys.size()), {}};
    }
    const auto fit = [&](std::size_t shortest_hold, int most_step_bits) {
        return TrackFitter(keys, twins, goal, *found, shortest_hold).fit(most_step_bits);
    };
    if (!has_holds(twins)) return fit(shortest_run, max_step_bits);
    if (as_one_curve) return fit(keys.size() + 1, 0);
    std::optional<CodedTrack> cut = fit(shortest_run, max_step_bits);
    std::optional<CodedTrack> whole = fit(long_run, 0);
    return !cut || (whole && stream_bits(*whole) < stream_bits(*cut)) ? whole : cut;
}

// Nothing if no one curve, repeated, meets the goal and keeps every key on its twin.
std::optional<CodedTrack> fit_cycle(std::span<const Quat> keys, const Twins& twins, TrackGoal goal) {
    const auto [period, drift_degrees] = find_cycle(keys, goal.max_error_degrees * cycle_drift_share);
    if (period == keys.size()) return std::nullopt;
    goal.max_error_degrees -= drift_degrees;
    std::optional<CodedTrack> track = fit_once(keys.first(period), find_twins(keys.first(period)), goal, true);
    if (!track || track->curves.size() > 1) return std::nullopt;

    track->digits.resize(keys.size());
    for (std::size_t i = period; i < keys.size(); ++i) {
        track->digits[i] = track->digits[i - period];
        // The keys that twins repeat may themselves differ by the drift.
        if (track->digits[i] != track->digits[twins[i]]) return std::nullopt;
    }
    for (CurvePlan& plan : track->curves) plan.count = static_cast<std::uint32_t>(keys.size());
    return track;
}

}  // namespace
}  // namespace cubewarp::stream

namespace cubewarp {

std::optional<CodedTrack> fit_stream(std::span<const Quat> keys, const TrackGoal& goal) {
    assert(!keys.empty());
    const Twins twins = find_twins(keys);
    if (auto track = stream::fit_cycle(keys, twins, goal)) return track;
    return stream::fit_once(keys, twins, goal, false);
}

}  // namespace cubewarp
