#include "encoder/codec/clips/patches.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "encoder/codec/stream/bit_writer.hpp"

namespace cubewarp::clips {
namespace {

// A patch takes about 25 bits, which fewer keys would not repay.
constexpr std::size_t shortest_repeat = 6;

// Of the earlier keys that are near enough, this many are tried as the start of a repeat. It keeps the search linear.
constexpr int most_candidates = 8;

struct Origin {
    std::uint32_t distance = 0;
    bool is_patched = false, negated = false;

    friend bool operator==(const Origin&, const Origin&) = default;
};

double distance_between(std::span<const float> a, std::span<const float> b, bool negated) {
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) {
        const double difference = double{a[k]} - (negated ? -b[k] : b[k]);
        sum += difference * difference;
    }
    return std::sqrt(sum);
}

class PatchFinder {
  public:
    PatchFinder(const KeySpan& keys, double max_drift)
        : keys_(keys), max_drift_(max_drift), origins_(keys.size()), roots_(keys.size()) {}

    Patches find() {
        // The run of equal keys at the end closes the loop as a whole.
        std::size_t last_run = keys_.size() - 1;
        while (last_run > 0 && is_equal(last_run, last_run - 1)) --last_run;

        Origin repeat;
        std::size_t repeat_end = 0;
        for (std::size_t key = 0; key < keys_.size(); ++key) {
            Origin origin = required_origin(key, last_run);
            if (!origin.is_patched && max_drift_ > 0) {
                if (key >= repeat_end) repeat_end = key + longest_repeat(key, repeat);
                if (key < repeat_end && drift_of(key, repeat) <= max_drift_) origin = repeat;
            }
            add(key, origin);
        }
        stream::BitCounter counter;
        write_patches(counter, patches_.list, keys_.size(), keys_.is_rotation);
        patches_.bits = counter.size();
        return std::move(patches_);
    }

  private:
    // The key that a copy comes from in the end, and whether it is negated on the way.
    struct Root {
        std::size_t key = 0;
        bool negated = false;
    };

    bool is_equal(std::size_t a, std::size_t b) const {
        return distance_between(keys_[a], keys_[b], is_opposed(a, b)) == 0;
    }
    bool is_opposed(std::size_t a, std::size_t b) const {
        return keys_.is_rotation &&
               distance_between(keys_[a], keys_[b], true) < distance_between(keys_[a], keys_[b], false);
    }

    Origin required_origin(std::size_t key, std::size_t last_run) const {
        const auto vector = keys_[key].first(keys_.is_rotation ? 3 : keys_.width);
        if (std::ranges::all_of(vector, [](float x) { return x == 0; }))
            return {0, true, keys_.is_rotation && keys_[key][3] < 0};
        if (key > 0 && is_equal(key, key - 1)) return {1, true, is_opposed(key, key - 1)};
        if (key == last_run && key > 0 && is_equal(key, 0))
            return {static_cast<std::uint32_t>(key), true, is_opposed(key, 0)};
        return {};
    }

    double drift_of(std::size_t key, const Origin& origin) const {
        const Root& root = roots_[key - origin.distance];
        return distance_between(keys_[key], keys_[root.key], root.negated != origin.negated);
    }

    // Near keys have near projections, whatever a rotation's sign. The direction lies along no axis.
    double projection(std::size_t key) const {
        constexpr std::array direction{0.2, 0.4, 0.8, 0.4};
        double sum = 0;
        for (std::size_t k = 0; k < std::min(keys_.width, direction.size()); ++k) sum += direction[k] * keys_[key][k];
        return std::abs(sum);
    }

    // Returns its length, or 0 if none is worth a patch.
    std::size_t longest_repeat(std::size_t key, Origin& best) const {
        std::size_t longest = 0;
        const double own = projection(key);
        auto candidate = earlier_.lower_bound(own - max_drift_);
        for (int tried = 0;
             tried < most_candidates && candidate != earlier_.end() && candidate->first <= own + max_drift_;
             ++tried, ++candidate) {
            const std::size_t from = candidate->second;
            if (key - from < shortest_repeat) continue;
            const Origin origin{static_cast<std::uint32_t>(key - from), true, is_opposed(key, from)};
            std::size_t length = 0;
            while (key + length < keys_.size() &&
                   distance_between(keys_[key + length], keys_[from + length], origin.negated) <= max_drift_)
                ++length;
            if (length < shortest_repeat || length <= longest) continue;
            longest = length;
            best = origin;
        }
        return longest;
    }

    void add(std::size_t key, const Origin& origin) {
        origins_[key] = origin;
        roots_[key] = {key, false};
        if (!origin.is_patched) {
            if (max_drift_ > 0) earlier_.emplace(projection(key), key);
            return;
        }
        if (origin.distance > 0) {
            patches_.drift = std::max(patches_.drift, drift_of(key, origin));
            roots_[key] = roots_[key - origin.distance];
            roots_[key].negated = roots_[key].negated != origin.negated;
        }
        if (key > 0 && origins_[key - 1] == origin) {
            ++patches_.list.back().length;
        } else {
            patches_.list.push_back({static_cast<std::uint32_t>(key), 1, origin.distance, origin.negated});
        }
    }

    const KeySpan& keys_;
    double max_drift_;
    std::vector<Origin> origins_;
    std::vector<Root> roots_;
    std::multimap<double, std::size_t> earlier_;  // The keys that are coded, by projection.
    Patches patches_;
};

}  // namespace

Patches find_patches(const KeySpan& keys, double max_drift) {
    return PatchFinder(keys, max_drift).find();
}

}  // namespace cubewarp::clips
