// When a clip is posed: at every key of every channel, just before a STEP channel jumps, and at even steps between
// keys.
//
// There are enough steps that none turns a chain of joints far. It is the sum along the chain that
// counts: forty joints that each turn a little whip their tip around.
#pragma once

#include <span>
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

struct SampleTime {
    double seconds;
    // How much larger than at its ends an error may get on the way to the next time, as a share of it. An error that
    // changed along a straight line would be largest at an end, and it is bent only by the motion itself.
    double bend;
};

struct ClipOf {
    const Scene& scene;
    const Clip& clip;
};

class SampleTimes {
  public:
    // Times that suit all of these clips at once.
    explicit SampleTimes(std::span<const ClipOf> clips);
    SampleTimes(const Scene& scene, const Clip& clip) : SampleTimes(std::array{ClipOf{scene, clip}}) {}

    std::size_t key_count() const { return keys_.size(); }
    bool thinned() const { return thinned_; }  // Then only an even choice of the keys is among the times.

    // Long clips are posed this many keys at a time.
    static constexpr std::size_t stretch_keys = 1 << 14;

    // The times from key `first` to the first key of the next stretch, or to the end.
    std::vector<SampleTime> stretch(std::size_t first) const;

  private:
    void gather_keys(std::span<const ClipOf> clips);
    void add_motion(const Scene& scene, const Clip& clip);
    // By interval: the most steps that the turns along any chain need. It takes the rotation channels.
    std::vector<float> steps_for_chains(const Scene& scene, const Clip& clip, std::span<const Channel> channels);
    // Calls add(interval, its share of steps(key)) for the intervals under each segment of the curve, and notes its
    // jumps.
    template <class Steps, class Add>
    void share_out(const Curve& curve, Steps steps, Add add);
    void follow_spins(const Curve& curve, std::size_t key, double from, double to);

    bool thinned_ = false;
    std::vector<double> spins_;  // More times, for where a cubic rotation turns too fast for even steps.
    std::vector<float> keys_;
    std::vector<float> needed_;  // How many steps the interval after each key needs.
    std::vector<bool> jumps_;    // At the end of that interval.
};

}  // namespace cubewarp
