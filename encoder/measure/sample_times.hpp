// When a clip is posed: at every key of every channel, just before a STEP channel jumps, and at even steps between
// keys. There are at least two steps, and enough that none turns a joint more than 10 degrees or changes a scale, an
// offset or a morph weight by more than a tenth.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// Keeps the first, the last and an even choice between, at most `most` (two or more) in all.
template <class T>
void keep_evenly(std::vector<T>& values, std::size_t most) {
    if (values.size() <= most) return;
    for (std::size_t i = 0; i < most; ++i) values[i] = values[i * (values.size() - 1) / (most - 1)];
    values.resize(most);
}

class SampleTimes {
  public:
    SampleTimes(const Scene& scene, const Clip& clip);

    std::size_t key_count() const { return keys_.size(); }
    bool thinned() const { return thinned_; }  // Then only an even choice of the keys is among the times.

    // The times from key `first` up to, and not including, key `end`.
    std::vector<double> between(std::size_t first, std::size_t end) const;

    // Long clips are posed this many keys at a time.
    static constexpr std::size_t stretch_keys = 1 << 14;
    std::vector<double> stretch(std::size_t first) const {
        return between(first, std::min(key_count(), first + stretch_keys));
    }

  private:
    // `steps(key)` is how many steps the change from that key to the next needs.
    template <class Steps>
    void refine(const Curve& curve, Steps steps);

    void follow_spins(const Curve& curve, std::size_t key, double from, double to);

    bool thinned_ = false;
    std::vector<double> spins_;  // More times, for where a cubic rotation turns too fast for even steps.
    std::vector<float> keys_;
    std::vector<std::uint8_t> steps_;  // After each key.
    std::vector<bool> jumps_;          // At the end of those steps.
};

}  // namespace cubewarp
