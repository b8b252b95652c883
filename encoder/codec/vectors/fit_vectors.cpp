// A track that stays within the bound of one point is a hold. Any other is cut into pieces of even length, and each is
// a hold if it can be, or else the cheaper of a curve and plain floats. A curve is fitted with a step that is sure to
// work, to choose its filter, and then with a few coarser ones that may.
//
// A track with holds is fitted in two ways, as in fit_stream.cpp: with a span for each run of twins, and with residuals
// that can reach any point.
#include "encoder/codec/vectors/fit_vectors.hpp"

#include <algorithm>
#include <bitset>
#include <cassert>
#include <cmath>
#include <optional>

#include "decoder/math/affine.hpp"
#include "encoder/codec/stills.hpp"
#include "encoder/codec/stream/estimate_shear.hpp"
#include "encoder/codec/stream/write_residuals.hpp"

namespace cubewarp::vectors {
namespace {

using stream::Coordinates;

// A curve stays this near its first key, so that no filter's sum can overflow.
constexpr double max_excursion = 1 << 18;

// A residual's cell fits inside the bound when its side is 2 / sqrt(3) bounds, or 1.155. This leaves room for rounding.
constexpr double safe_cell_per_bound = 1.14;

// If the motion has one axis, a cell of twice the bound can still serve. These are the step codes tried on the way
// there, sixteen to an octave, counted from the safe one.
constexpr std::array coarser_step_codes{2, 4, 6, 9, 12, 15};

// Added to what accuracy is worth, so that of two equally cheap residuals the nearer wins.
constexpr double tie_break_bits = 0.01;

// A hold gives up on steps this many times finer than the bound, which could hardly bring it nearer to its keys.
constexpr double finest_hold_steps_per_bound = 64;

Float3 key_at(const Coordinates& point, float step) {
    return {length_of(point[0], step), length_of(point[1], step), length_of(point[2], step)};
}

// Nothing if a curve that starts there could run past the largest coordinate.
std::optional<Coordinates> nearest_point(const Vec3& value, float step) {
    Coordinates point{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double steps = std::floor(value[axis] / step + 0.5);
        if (std::abs(steps) >= max_coordinate - 4 * max_excursion) return std::nullopt;
        point[axis] = static_cast<std::int32_t>(steps);
    }
    return point;
}

struct Candidate {
    FittedSpan span;
    std::vector<Float3> keys;
    std::size_t bits = span_bits(span);
};

// The step is the coarsest power of two that serves, so 0 and 1 come back exactly.
std::optional<Candidate> fit_hold(std::span<const Float3> keys, double bound) {
    Vec3 low = to_vec3(keys[0]);
    Vec3 high = low;
    for (const Float3& key : keys) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low[axis] = std::min<double>(low[axis], key[axis]);
            high[axis] = std::max<double>(high[axis], key[axis]);
        }
    }
    // Keys within the bound of one point span at most twice that on each axis, which is a diagonal of under four times.
    if (length(minus(high, low)) > 4 * bound) return std::nullopt;
    const Vec3 centre = scaled({low[0] + high[0], low[1] + high[1], low[2] + high[2]}, 0.5);
    const auto count = static_cast<std::uint32_t>(keys.size());
    const auto serves = [&](const Float3& held) {
        return std::ranges::all_of(
            keys, [&](const Float3& key) { return length(minus(to_vec3(held), to_vec3(key))) <= bound; });
    };

    const int coarsest = step_code_below(length(centre) > 0 ? length(centre) : 1);
    for (int step_code = coarsest - coarsest % step_codes_per_octave; is_step_code(step_code);
         step_code -= step_codes_per_octave) {
        const auto point = nearest_point(centre, step_of(step_code));
        if (!point || step_of(step_code) < bound / finest_hold_steps_per_bound) break;
        const Float3 held = key_at(*point, step_of(step_code));
        if (serves(held))
            return Candidate{{VectorSpanKind::hold, count, step_code, *point, {}, {}}, std::vector(count, held)};
    }
    if (!serves(keys[0])) return std::nullopt;
    return Candidate{{VectorSpanKind::fixed, count, unit_step_code, {}, {}, {}}, std::vector(count, keys[0])};
}

// The closed loop of stream::fit_curve(), on a lattice that is not warped.
class CurveFitter {
  public:
    CurveFitter(std::span<const Float3> track_keys, const Twins& twins, const Piece& piece, double bound)
        : keys_(track_keys.subspan(piece.first, piece.count)), twins_(piece.count), bound_(bound) {
        for (std::size_t key = 0; key < twins_.size(); ++key)
            twins_[key] = static_cast<std::uint32_t>(piece.twin_of(key, twins));
    }

    // The cheapest curve, or `plain` if none is cheaper.
    Candidate best(Candidate plain) {
        std::vector<stream::CurveTarget> targets;
        for (const Float3& key : keys_) targets.push_back({to_vec3(key), {}, 0, 0});
        const std::uint8_t step_bits = has_holds(twins_) ? 0 : stream::max_step_bits;
        const int safe_cell = step_code_below(safe_cell_per_bound * bound_);
        const int safe = step_code_below(safe_cell_per_bound * bound_ / (1 << step_bits));
        const stream::Shear shear = estimate_shear(targets, step_of(safe_cell), schedules_);

        Candidate chosen = std::move(plain);
        const auto consider = [&](int step_code, const stream::CurveStyle& style) {
            auto trial = is_step_code(step_code) ? fit(step_code, style) : std::nullopt;
            if (trial && trial->bits < chosen.bits) chosen = std::move(*trial);
        };
        for (const auto filter : {stream::Filter::cubic, stream::Filter::quintic, stream::Filter::linear}) {
            consider(safe, {filter, step_bits, shear});
        }
        if (chosen.span.kind != VectorSpanKind::curve) {
            // Whole steps reach four times as far, and finer ones make room for a float's rounding.
            consider(safe_cell, {stream::Filter::cubic, 0, shear});
            consider(safe_cell - step_codes_per_octave, {stream::Filter::cubic, 0, shear});
            return chosen;
        }
        const stream::CurveStyle style = chosen.span.style;
        for (const int coarser : coarser_step_codes) consider(safe + coarser, style);
        return chosen;
    }

  private:
    struct Choice {
        stream::IntTriple residual{}, point{};
        Float3 key{};
        double cost = std::numeric_limits<double>::infinity();
    };

    std::optional<Candidate> fit(int step_code, const stream::CurveStyle& style) {
        const auto first = nearest_point(to_vec3(keys_[0]), step_of(step_code));
        if (!first) return std::nullopt;
        FittedSpan span{VectorSpanKind::curve, static_cast<std::uint32_t>(keys_.size()), step_code, *first, style, {}};
        std::vector decoded(keys_.size(), key_at(*first, step_of(step_code)));
        if (length(minus(to_vec3(decoded[0]), to_vec3(keys_[0]))) > bound_) return std::nullopt;

        std::array<stream::IntTriple, stream::max_coded_keys> points;
        points[0] = {};
        span.residuals.reserve(keys_.size());
        // Of a set of twins, the first to be coded chooses for all, and leaves its choice in the place of the earliest.
        std::bitset<stream::max_coded_keys> is_chosen;
        is_chosen[0] = true;
        for (const stream::Prediction& prediction : schedules_.of(style.filter, keys_.size())) {
            const std::size_t twin = twins_[prediction.key];
            const Coordinates guess = prediction(points);
            if (!is_chosen[twin]) {
                const Choice choice =
                    choose(span, to_vec3(keys_[twin]), guess, stream::accuracy_bits(prediction.stride));
                if (std::isinf(choice.cost)) return std::nullopt;
                points[twin] = choice.point;
                decoded[twin] = choice.key;
                is_chosen[twin] = true;
            }
            const auto residual = stream::residual_to(points[twin], guess, style.step_bits);
            if (!residual) return std::nullopt;
            span.residuals.push_back(*residual);
            points[prediction.key] = points[twin];
            decoded[prediction.key] = decoded[twin];
        }
        return Candidate{std::move(span), std::move(decoded)};
    }

    // The cheapest of the eight residuals around the target that keeps it within the bound.
    Choice choose(const FittedSpan& span, const Vec3& target, const Coordinates& guess, double miss_bits) const {
        const float step = step_of(span.step_code);
        const stream::Shear& shear = span.style.shear;
        const auto& order = stream::Shear::orders[shear.order];
        const std::int32_t stride = 1 << span.style.step_bits;
        Vec3 aim;
        for (std::size_t k = 0; k < 3; ++k) aim[k] = target[order[k]] / step - span.first[order[k]];
        Choice best;
        if (length(aim) > max_excursion) return best;

        for (unsigned corner = 0; corner < 8; ++corner) {
            Choice trial{.cost = 0};
            Coordinates offset{};
            Coordinates point = span.first;
            for (std::size_t k = 0; k < 3; ++k) {
                std::int32_t share = 0;
                if (k == 1) share = second_share(shear, offset[0]);
                if (k == 2) share = third_share(shear, offset[0], offset[1]);
                const double below = std::floor((aim[k] - share - guess[k]) / stride);
                trial.residual[k] = static_cast<std::int32_t>(below) + static_cast<std::int32_t>((corner >> k) & 1);
                trial.point[k] = guess[k] + stride * trial.residual[k];
                offset[k] = trial.point[k] + share;
                point[order[k]] += offset[k];
                trial.cost += stream::rough_bits(trial.residual[k]);
            }
            trial.key = key_at(point, step);
            const double miss = length(minus(to_vec3(trial.key), target));
            trial.cost += (miss_bits + tie_break_bits) * (miss / bound_) * (miss / bound_);
            if (miss <= bound_ && trial.cost < best.cost) best = trial;
        }
        return best;
    }

    std::span<const Float3> keys_;
    Twins twins_;  // Counted from the first of these keys.
    double bound_;
    stream::Schedules schedules_;
};

Candidate fit_piece(std::span<const Float3> track_keys, const Twins& twins, const Piece& piece, double bound) {
    const auto keys = track_keys.subspan(piece.first, piece.count);
    if (auto hold = fit_hold(keys, bound)) return std::move(*hold);
    assert(!piece.is_hold);
    Candidate plain{{VectorSpanKind::plain, piece.count, unit_step_code, {}, {}, {}}, {keys.begin(), keys.end()}};
    return bound > 0 ? CurveFitter(track_keys, twins, piece, bound).best(std::move(plain)) : plain;
}

// Ends a loop on exactly what its first key decodes to.
Candidate repeat_first_key(const FittedTrack& track, std::uint32_t count) {
    const FittedSpan& opening = track.spans.front();
    const VectorSpanKind kind = stores_floats(opening.kind) ? VectorSpanKind::fixed : VectorSpanKind::hold;
    return {{kind, count, opening.step_code, opening.first, {}, {}}, std::vector(count, track.keys.front())};
}

void append(Candidate piece, FittedTrack& track) {
    track.keys.insert(track.keys.end(), piece.keys.begin(), piece.keys.end());
    track.bits += piece.bits;
    track.spans.push_back(std::move(piece.span));
}

FittedTrack fit_pieces(std::span<const Float3> keys, const Twins& twins, std::size_t shortest_hold, double bound) {
    FittedTrack track;
    for (const Piece& piece : cut_into_pieces(twins, {shortest_hold, stream::max_coded_keys})) {
        const bool closes_loop = twins[piece.first] < piece.first;
        append(closes_loop ? repeat_first_key(track, piece.count) : fit_piece(keys, twins, piece, bound), track);
    }
    return track;
}

}  // namespace

FittedTrack fit_track(std::span<const Float3> keys, double bound) {
    assert(!keys.empty());
    if (auto hold = fit_hold(keys, bound)) {
        FittedTrack track;
        append(std::move(*hold), track);
        return track;
    }
    const Twins twins = find_twins(keys.size(), [&](std::size_t a, std::size_t b) { return keys[a] == keys[b]; });
    FittedTrack cut = fit_pieces(keys, twins, shortest_run, bound);
    if (!has_holds(twins)) return cut;
    FittedTrack whole = fit_pieces(keys, twins, long_run, bound);
    return whole.bits < cut.bits ? whole : cut;
}

}  // namespace cubewarp::vectors
