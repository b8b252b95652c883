// The segments are visited in order. Where one has been reversed, its end moves to another code within the allowed
// error, or failing that its start does. A key takes its twins along.
#include "encoder/codec/half_turns.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <vector>

#include "decoder/math/angles.hpp"
#include "encoder/codec/search.hpp"
#include "encoder/codec/stills.hpp"

namespace cubewarp {
namespace {

// The most that a decoder's slack can change the dot product of two keys.
double safe_dot(Format format) {
    return decoder_slack_degrees(format) / degrees_per_radian;
}

bool is_half_turn(const Quat& a, const Quat& b, double max_error_degrees) {
    return dot(a, b) < max_error_degrees / degrees_per_radian + 2 * safe_dot(Format::snorm16);
}

// Zero digits decode to exact zeros everywhere, so keys that share no axis have a dot product of exactly zero.
bool share_no_axis(const Quat& a, const Quat& b) {
    return a[0] * b[0] == 0 && a[1] * b[1] == 0 && a[2] * b[2] == 0 && a[3] * b[3] == 0;
}

// Codes spread through the ball of allowed error. Searching for each, where stepping digits would do, lets them
// cross to another chart.
std::vector<Digits> codes_around(const Grid& grid, const Quat& key, double max_error_degrees) {
    // The ball is sampled at this many points along its radius, which makes about 500 in all.
    constexpr int reach = 5;
    const double step = max_error_degrees / (2 * degrees_per_radian * reach);
    std::vector<Quat> points;
    for (int x = -reach; x <= reach; ++x) {
        for (int y = -reach; y <= reach; ++y) {
            for (int z = -reach; z <= reach; ++z) {
                if (x * x + y * y + z * z > reach * reach) continue;
                points.push_back(narrow(scalar::multiply(widen(key), {x * step, y * step, z * step, 1})));
            }
        }
    }
    std::vector<Digits> codes(points.size());
    find_nearest(grid, points, codes);
    return codes;
}

class TurnKeeper {
  public:
    TurnKeeper(std::span<const Quat> keys, const TrackGoal& goal, CodedTrack& track, double margin)
        : keys_(keys), twins_(find_twins(keys)), goal_(goal), track_(track), margin_(margin) {}

    bool run() {
        for (std::size_t i = 0; i + 1 < keys_.size(); ++i) {
            if (!turns_after(i) || keeps_direction(i, decoded(i), decoded(i + 1))) continue;
            if (!move(i + 1, i) && !move(i, i)) return false;
        }
        return true;
    }

  private:
    bool turns_after(std::size_t i) const {
        return i + 1 < keys_.size() && is_half_turn(keys_[i], keys_[i + 1], goal_.max_error_degrees);
    }

    Quat decoded(std::size_t i) const {
        Quat key;
        decode_rotations(track_.grid, {&track_.digits[i], 1}, goal_.format, {&key, 1});
        return key;
    }

    // A segment that was clear of zero in the source must stay clear of it in every decoder.
    bool keeps_direction(std::size_t i, const Quat& from, const Quat& to) const {
        const double safe = safe_dot(goal_.format);
        return share_no_axis(from, to) || dot(from, to) >= (dot(keys_[i], keys_[i + 1]) >= safe ? safe : margin_);
    }

    // Key i and all that must decode as it does, in order.
    std::vector<std::size_t> twins_of(std::size_t i) const {
        const std::size_t first = twins_[i];
        std::vector<std::size_t> found;
        std::size_t key = first;
        while (key < keys_.size() && twins_[key] == first) found.push_back(key++);
        std::size_t closing = keys_.size();
        while (closing > key && twins_[closing - 1] == first) --closing;
        while (closing < keys_.size()) found.push_back(closing++);
        return found;
    }

    // A half turn between a key that is being moved and one that cannot yield.
    struct FixedTurn {
        std::size_t segment;
        Quat other_end;  // Decoded, and negated if the moving end has the opposite sign to the key that is moved.
    };

    // Gives key i and its twins the best nearby code that suits the segments up to `current`, and any later one that
    // cannot yield.
    bool move(std::size_t i, std::size_t current) {
        if (is_identity(keys_[i])) return false;
        const std::vector<std::size_t> twins = twins_of(i);
        std::vector<FixedTurn> turns;
        for (const std::size_t twin : twins) {
            const auto add = [&](std::size_t segment, std::size_t other) {
                if (!turns_after(segment) || (segment > current && !is_identity(keys_[other]))) return;
                turns.push_back({segment, keys_[twin] == keys_[i] ? decoded(other) : negate(decoded(other))});
            };
            if (twin > 0) add(twin - 1, twin - 1);
            add(twin, twin + 1);
        }
        const bool passes_on = i > 0 && turns_after(i - 1) && turns_after(twins.back());
        const Quat before = passes_on ? decoded(i - 1) : Quat{};

        const std::vector<Digits> choices = codes_around(track_.grid, keys_[i], goal_.max_error_degrees);
        std::vector<Quat> values(choices.size());
        decode_rotations(track_.grid, choices, goal_.format, values);
        double best = std::numeric_limits<double>::infinity();
        for (std::size_t k = 0; k < choices.size(); ++k) {
            const double error = rotation_degrees(scalar::rotation(track_.grid, choices[k]), widen(keys_[i]));
            if (error > goal_.max_error_degrees) continue;
            const auto suits = [&](const FixedTurn& turn) {
                return keeps_direction(turn.segment, turn.other_end, values[k]);
            };
            if (!std::ranges::all_of(turns, suits)) continue;
            // In a run of half turns, whatever one falls short by is passed on to all the rest.
            const double cost = passes_on ? dot(before, values[k]) : error;
            if (cost < best) {
                best = cost;
                track_.digits[i] = choices[k];
            }
        }
        for (const std::size_t twin : twins) {
            track_.digits[twin] = track_.digits[i];
            if (keys_[twin] != keys_[i]) track_.digits[twin].chart ^= chart_sign;
        }
        return std::isfinite(best);
    }

    std::span<const Quat> keys_;
    Twins twins_;
    TrackGoal goal_;
    CodedTrack& track_;
    double margin_;  // The least dot product for a segment that was not clear of zero in the source.
};

}  // namespace

bool has_half_turns(std::span<const Quat> keys, double max_error_degrees) {
    for (std::size_t i = 0; i + 1 < keys.size(); ++i) {
        if (is_half_turn(keys[i], keys[i + 1], max_error_degrees)) return true;
    }
    return false;
}

bool steer_half_turns(std::span<const Quat> keys, const TrackGoal& goal, CodedTrack& track) {
    assert(track.digits.size() == keys.size() && track.grid.charts == 8);
    // A long run of exact half turns has no room for a margin on each. Without one it is as safe as its source was.
    for (const double margin : {safe_dot(goal.format), 0.0}) {
        CodedTrack steered = track;
        if (!TurnKeeper(keys, goal, steered, margin).run()) continue;
        track = std::move(steered);
        return true;
    }
    return false;
}

}  // namespace cubewarp
