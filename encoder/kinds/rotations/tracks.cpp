#include "encoder/kinds/rotations/tracks.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <unordered_map>

namespace cubewarp {
namespace {

bool same_elements(const Accessor& a, const Accessor& b) {
    if (a.count != b.count || a.component != b.component) return false;
    for (std::size_t i = 0; i < a.count; ++i) {
        if (a.element<4>(i) != b.element<4>(i)) return false;
    }
    return true;
}

// Only animation is worth the search, and it alone may share a view.
bool same_track(const Scene& scene, const Target& a, const Target& b) {
    return a.kind == Kind::tracks && b.kind == Kind::tracks && a.signs == b.signs &&
           same_elements(scene.accessors[a.accessor], scene.accessors[b.accessor]);
}

void find_range(std::span<const Quat> keys, Track& track) {
    constexpr double clearly_moving_degrees = 20;
    const auto identity = std::ranges::find_if(keys, is_identity);
    track.anchor = identity != keys.end() ? *identity : keys.front();
    for (std::size_t i = 0; i < keys.size() && track.range_degrees < clearly_moving_degrees; ++i) {
        track.range_degrees = std::max(track.range_degrees, rotation_degrees(widen(track.anchor), widen(keys[i])));
    }
    if (track.range_degrees >= clearly_moving_degrees) track.range_degrees = 360;
}

Vec4 constant_value(const Track& track) {
    return scalar::rotation(track.coded->grid, track.coded->digits.front());
}

// Near rotations have near projections, whatever their signs.
double projection(const Vec4& q) {
    return std::abs(0.2 * q[0] + 0.4 * q[1] + 0.8 * q[2] + 0.4 * q[3]);
}

bool can_take(const Track& track, const Track& donor) {
    const Vec4 value = constant_value(donor);
    if (donor.demand.format != track.demand.format || dot(value, widen(track.anchor)) < 0) return false;
    if (track.demand.bits || is_identity(track.anchor)) return value == constant_value(track);
    const double room = exact_bound(track.demand.bound_degrees, track.demand.format) - track.range_degrees;
    return rotation_degrees(value, widen(track.anchor)) <= room;
}

}  // namespace

std::vector<Track> gather_tracks(const Scene& scene, std::span<const Target> targets, const Workers& workers) {
    std::vector<Track> all(targets.size());
    std::vector<std::size_t> hashes(targets.size());
    workers.run("reading rotations", targets.size(), [&](std::size_t i) {
        if (targets[i].kind == Kind::frames) return;
        all[i].targets = {&targets[i]};
        all[i].merged = targets[i];
        const Keys keys = read_keys(scene, targets[i]);
        all[i].key_count = keys.values.size();
        all[i].off_unit = keys.off_unit;
        all[i].obstacle = keys.obstacle;
        if (keys.obstacle.empty()) find_range(keys.values, all[i]);
        const auto bytes = bytes_of(keys.values);
        hashes[i] = std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    });

    std::vector<Track> tracks;
    std::unordered_map<std::size_t, std::vector<std::size_t>> by_hash;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (all[i].targets.empty()) continue;
        std::vector<std::size_t>& alike = by_hash[hashes[i]];
        const auto twin =
            std::ranges::find_if(alike, [&](std::size_t k) { return same_track(scene, tracks[k].merged, targets[i]); });
        if (twin == alike.end()) {
            if (targets[i].kind == Kind::tracks) alike.push_back(tracks.size());
            tracks.push_back(std::move(all[i]));
            continue;
        }
        tracks[*twin].targets.push_back(&targets[i]);
        std::ranges::copy(targets[i].uses, std::back_inserter(tracks[*twin].merged.uses));
    }
    return tracks;
}

void fit_track(const Scene& scene, Track& track) {
    track.coded.reset();
    if (!track.obstacle.empty()) return;
    const Demand& demand = track.demand;
    const double room = demand.bits ? 0 : exact_bound(demand.bound_degrees, demand.format) / 2;
    if (track.merged.kind == Kind::tracks && !track.merged.cubic() && track.range_degrees <= room) {
        Demand one_key = demand;
        one_key.bound_degrees -= track.range_degrees;
        track.coded = fit_target(scene, track.merged, {&track.anchor, 1}, one_key);
    }
    track.constant = track.coded.has_value();
    if (track.constant) return track.coded->digits.resize(track.key_count, track.coded->digits.front());
    track.coded = fit_target(scene, track.merged, track.read(scene), demand);
}

void share_constants(std::span<Track> tracks) {
    // The most exacting go first, since their codes suit the most others.
    std::vector<Track*> constants;
    for (Track& track : tracks) {
        if (track.constant) constants.push_back(&track);
    }
    std::ranges::stable_sort(constants, {}, [](const Track* track) { return track->demand.bound_degrees; });

    constexpr int candidates = 16;
    std::multimap<double, const Track*> donors;
    for (Track* track : constants) {
        auto next = donors.lower_bound(projection(widen(track->anchor)));
        for (int i = 0; i < candidates / 2 && next != donors.begin(); ++i) --next;
        const Track* donor = nullptr;
        for (int i = 0; i < candidates && next != donors.end() && donor == nullptr; ++i, ++next) {
            if (can_take(*track, *next->second)) donor = next->second;
        }
        if (donor == nullptr) {
            donors.emplace(projection(constant_value(*track)), track);
            continue;
        }
        track->coded = *donor->coded;
        track->coded->digits.resize(track->key_count, track->coded->digits.front());
    }
}

}  // namespace cubewarp
