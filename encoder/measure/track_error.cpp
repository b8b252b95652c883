#include "encoder/measure/track_error.hpp"

#include "encoder/measure/cubic.hpp"
#include "encoder/measure/key_steps.hpp"

namespace cubewarp {
namespace {

void record(ErrorStats& spread, double degrees, const Place& place, const Curve& curve, std::size_t key,
            double fraction) {
    if (!spread.add(degrees)) return;
    spread.worst = place;
    spread.worst.seconds = curve.segment_time(key, fraction);
}

// `result(key, fraction)` is the result's rotation at that point of the source's segment.
template <class Result>
void measure_segments(const Curve& source, Result result, const Place& place, Range keys, ErrorsByTopic& errors) {
    for (std::size_t key = keys.first; key < keys.end; ++key) {
        const double at_key = degrees_between(source.key_rotation(key), result(key, 0.0));
        record(errors[Topic::tracks], at_key, place, source, key, 0);
        record(errors[Topic::between_keys], at_key, place, source, key, 0);
        if (key + 1 == source.key_count() || source.interpolation() == Interpolation::step) continue;

        const auto from = [&](double fraction) { return source.segment_rotation(key, fraction); };
        const auto to = [&](double fraction) { return result(key, fraction); };
        const auto [degrees, fraction] = source.interpolation() == Interpolation::cubic
                                             ? largest_cubic_error(from, to)
                                             : std::pair(degrees_between(from(0.5), to(0.5)), 0.5);
        record(errors[Topic::between_keys], degrees, place, source, key, fraction);
    }
}

// `result(key)` is the result's rotation at the time of the source's key.
template <class Result>
void measure_jumps(const Curve& source, Result result, const Place& place, Range keys, ErrorsByTopic& errors) {
    // Far under a float's last digit, and far over the rounding of the doubles here.
    constexpr double rounding_degrees = 1e-10;
    const auto equal = [&](std::size_t a, std::size_t b) {
        return source.key_rotation(a) == source.key_rotation(b) ||
               source.key_rotation(a) == negate(source.key_rotation(b));
    };
    for_each_step(source.key_count(), keys, equal, [&](std::size_t from, std::size_t to) {
        const Vec4 start = result(from);
        const double degrees =
            degrees_between(scalar::multiply(conjugate(source.key_rotation(from)), source.key_rotation(to)),
                            scalar::multiply(conjugate(start), result(to)));
        record(errors[Topic::rotation_jumps], degrees, place, source, to, 0);
        if (degrees > rounding_degrees && equal(from, to)) record(errors[Topic::moved_stills], 1, place, source, to, 0);
    });
}

// Against a curve with the same times. Each key takes the segment after it.
[[gnu::flatten]] void measure_track(const Curve& source, const Curve& result, const Place& place, Range keys,
                                    ErrorsByTopic& errors) {
    const auto same_segment = [&](std::size_t key, double fraction) { return result.segment_rotation(key, fraction); };
    measure_segments(source, same_segment, place, keys, errors);
    measure_jumps(
        source, [&](std::size_t key) { return result.key_rotation(key); }, place, keys, errors);
    if (source.interpolation() != Interpolation::linear) return;
    for (std::size_t key = std::max<std::size_t>(keys.first, 1); key < keys.end; ++key) {
        const auto flips = [key](const Curve& curve) {
            return dot(curve.key_rotation(key - 1), curve.key_rotation(key)) < 0;
        };
        if (flips(result) && !flips(source)) record(errors[Topic::sign_flips], 1, place, source, key, 0);
    }
}

void measure_track(const Curve& source, const Vec4& rest, const Place& place, Range keys, ErrorsByTopic& errors) {
    const auto at_rest = [&](std::size_t /*key*/, double /*fraction*/) { return rest; };
    measure_segments(source, at_rest, place, keys, errors);
}

// Against a curve with other times. That can stray between this one's keys, so it takes a turn as `keyed` too.
void measure_at_keys(const Curve& keyed, Curve other, const Place& place, Range keys, ErrorStats& spread) {
    for (std::size_t key = keys.first; key < keys.end; ++key)
        record(spread, degrees_between(keyed.key_rotation(key), other.rotation(keyed.time(key))), place, keyed, key, 0);
}

void measure_along(const Curve& keyed, Curve other, const Place& place, Range keys, ErrorStats& spread) {
    measure_at_keys(keyed, other, place, keys, spread);
    // The end of a segment is just before a STEP curve jumps.
    constexpr double nearly_all = 1 - 1e-6;
    for (std::size_t key = keys.first; key < std::min(keys.end, keyed.key_count() - 1); ++key) {
        const auto from = [&](double fraction) { return keyed.segment_rotation(key, nearly_all * fraction); };
        const auto to = [&](double fraction) { return other.rotation(keyed.segment_time(key, nearly_all * fraction)); };
        const auto error = [&](double fraction) {
            return std::pair(degrees_between(from(fraction), to(fraction)), fraction);
        };
        const auto [degrees, fraction] = keyed.interpolation() == Interpolation::cubic ? largest_cubic_error(from, to)
                                                                                       : std::max(error(0.5), error(1));
        record(spread, degrees, place, keyed, key, fraction);
    }
}

void plan_curves(const Curve& source, const Curve& result, const Place& place, MeasuringPlan& plan) {
    if (same_times(source, result)) {
        plan.add(source.key_count(),
                 [=](Range keys, ErrorsByTopic& errors) { measure_track(source, result, place, keys, errors); });
        return;
    }
    plan.add(source.key_count(), [=](Range keys, ErrorsByTopic& errors) {
        measure_at_keys(source, result, place, keys, errors[Topic::tracks]);
        measure_along(source, result, place, keys, errors[Topic::between_keys]);
        Curve played = result;
        measure_jumps(
            source, [&](std::size_t key) { return played.rotation(source.time(key)); }, place, keys, errors);
    });
    plan.add(result.key_count(), [=](Range keys, ErrorsByTopic& errors) {
        measure_along(result, source, place, keys, errors[Topic::between_keys]);
    });
}

void plan_against_rest(const Curve& curve, const Vec4& rest, const Place& place, MeasuringPlan& plan) {
    plan.add(curve.key_count(),
             [=](Range keys, ErrorsByTopic& errors) { measure_track(curve, rest, place, keys, errors); });
}

}  // namespace

bool same_times(const Curve& a, const Curve& b) {
    if (a.key_count() != b.key_count() || a.interpolation() != b.interpolation()) return false;
    for (std::size_t key = 0; key < a.key_count(); ++key) {
        if (a.time(key) != b.time(key) && !std::isnan(a.time(key))) return false;
    }
    return true;
}

void plan_rotation_tracks(const Scene& source, const Scene& result, const Match& match, MeasuringPlan& plan) {
    const ChannelPairs channels = pair_channels(source, result, match, Path::rotation);
    for (const Place& place : channels.unmatched) plan.add_unmatched(Topic::tracks, place);
    for (const auto& [place, result_node, before, after] : channels.pairs) {
        if (before == nullptr) {
            plan_against_rest(result.curve(*after), source.nodes[place.node].rotation, place, plan);
        } else if (after == nullptr) {
            plan_against_rest(source.curve(*before), result.nodes[result_node].rotation, place, plan);
        } else {
            plan_curves(source.curve(*before), result.curve(*after), place, plan);
        }
    }
}

}  // namespace cubewarp
