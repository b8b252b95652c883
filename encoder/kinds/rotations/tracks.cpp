#include "encoder/kinds/rotations/tracks.hpp"

#include <algorithm>
#include <map>
#include <string_view>

#include "encoder/codec/fit_packed.hpp"
#include "encoder/codec/stream/fit_stream.hpp"

namespace cubewarp {
namespace {

void find_range(std::span<const Quat> keys, RotationTrack& track) {
    // Far beyond any bound, so the rest of the track need not be looked at.
    constexpr double clearly_moving_degrees = 20;
    const auto identity = std::ranges::find_if(keys, is_identity);
    track.anchor = identity != keys.end() ? *identity : keys.front();
    for (std::size_t i = 0; i < keys.size() && track.range_degrees < clearly_moving_degrees; ++i) {
        track.range_degrees = std::max(track.range_degrees, rotation_degrees(widen(track.anchor), widen(keys[i])));
    }
    if (track.range_degrees >= clearly_moving_degrees) track.range_degrees = 360;
}

Vec4 constant_value(const RotationTrack& track) {
    return scalar::rotation(track.coded->grid, track.coded->digits.front());
}

// Near rotations have near projections, whatever their signs. The direction is a unit vector that lies along no axis.
double projection(const Vec4& q) {
    return std::abs(0.2 * q[0] + 0.4 * q[1] + 0.8 * q[2] + 0.4 * q[3]);
}

bool can_take(const RotationTrack& track, const RotationTrack& donor) {
    const Vec4 value = constant_value(donor);
    if (donor.demand.format != track.demand.format || dot(value, widen(track.anchor)) < 0) return false;
    if (track.demand.bits || is_identity(track.anchor)) return value == constant_value(track);
    const double room = exact_bound(track.demand.bound_degrees, track.demand.format) - track.range_degrees;
    return rotation_degrees(value, widen(track.anchor)) <= room;
}

}  // namespace

std::vector<RotationTrack> gather_tracks(const Scene& scene, std::span<const Target> targets, const Workers& workers) {
    std::vector<EqualTargets> groups = group_equal(scene, targets, workers);
    std::vector<RotationTrack> tracks(groups.size());
    workers.run("reading rotations", tracks.size(), [&](std::size_t i) {
        RotationTrack& track = tracks[i];
        track.scene = &scene;
        track.targets = std::move(groups[i].targets);
        track.merged = std::move(groups[i].merged);
        const Keys keys = read_keys(scene, track.merged);
        track.off_unit = keys.off_unit;
        track.obstacle = keys.obstacle;
        if (keys.obstacle.empty()) find_range(keys.values, track);
    });
    return tracks;
}

void RotationTrack::fit_to_demand() {
    coded.reset();
    if (!obstacle.empty()) return;
    // A track that moves by less than half its bound is one code, which gets what is left of the bound.
    const double room = demand.bits ? 0 : exact_bound(demand.bound_degrees, demand.format) / 2;
    if (merged.is_track() && !merged.cubic() && range_degrees <= room) {
        Demand one_key = demand;
        one_key.bound_degrees -= range_degrees;
        coded = fit_target(*scene, merged, {&anchor, 1}, one_key);
    }
    constant = coded.has_value();
    if (constant) {
        coded->digits.resize(merged.key_count, coded->digits.front());
    } else {
        coded = fit_target(*scene, merged, read(), demand);
    }
}

void RotationTrack::fit(double bound_degrees) {
    demand.bound_degrees = std::min(bound_degrees, ceiling_degrees);
    const double always_reachable =
        whole_cube_degrees(max_code_bits, Signs::kept) + 2 * decoder_slack_degrees(demand.format);
    if (demand.bound_degrees < always_reachable && obstacle.empty())
        demand.bound_degrees =
            std::max(demand.bound_degrees, best_bound_degrees(read(), signs_of(merged), demand.format));
    fit_to_demand();
}

double RotationTrack::bits() const {
    const auto keys = static_cast<double>(merged.key_count);
    if (!coded) return 8 * sizeof(Quat) * keys;
    return demand.layout == Layout::stream ? static_cast<double>(stream_bits(*coded)) : keys * code_bits(coded->grid);
}

DecodedKeys RotationTrack::decoded() const {
    // Cubic tangents, and the keys of a track that is not coded, are the source's.
    std::vector<float> values = scene->accessors[merged.accessor].read<float>();
    if (coded) {
        std::vector<Quat> keys(merged.key_count);
        decode_rotations(coded->grid, coded->digits, demand.format, keys);
        for (std::size_t key = 0; key < keys.size(); ++key)
            std::ranges::copy(keys[key], &values[4 * (merged.cubic() ? 3 * key + 1 : key)]);
    }
    return {std::move(values), 4};
}

void share_constants(std::span<RotationTrack> tracks) {
    // The most exacting go first, since their codes suit the most others.
    std::vector<RotationTrack*> constants;
    for (RotationTrack& track : tracks) {
        if (track.constant) constants.push_back(&track);
    }
    std::ranges::stable_sort(constants, {}, [](const RotationTrack* track) { return track->demand.bound_degrees; });

    // A donor is looked for among this many of the nearest by projection, which keeps the search linear.
    constexpr int candidates = 16;
    std::multimap<double, const RotationTrack*> donors;
    for (RotationTrack* track : constants) {
        auto next = donors.lower_bound(projection(widen(track->anchor)));
        for (int i = 0; i < candidates / 2 && next != donors.begin(); ++i) --next;
        const RotationTrack* donor = nullptr;
        for (int i = 0; i < candidates && next != donors.end() && donor == nullptr; ++i, ++next) {
            if (can_take(*track, *next->second)) donor = next->second;
        }
        if (donor == nullptr) {
            donors.emplace(projection(constant_value(*track)), track);
            continue;
        }
        track->coded = *donor->coded;
        track->coded->digits.resize(track->merged.key_count, track->coded->digits.front());
    }
}

}  // namespace cubewarp
