// Prices the errors that the keys of one track might have, given those that all other tracks have at the same times.
#pragma once

#include <span>
#include <vector>

#include "encoder/budget/pose_model.hpp"

namespace cubewarp {

class KeyPrices {
  public:
    // The driver turns or shifts, and `error` is its part of the model's. Its keys will stray by about `bound`.
    KeyPrices(const PoseModel& model, const PoseModel::Driver& driver, const Series& error,
              std::span<const float> key_times, double bound, double limit);

    Prices price(std::size_t key, const KeyErrors& errors, PenaltyRates rates) const;

  private:
    // One key, in one way of playing the clip.
    struct Moment {
        std::size_t key;
        ErrorMap to_world;
        std::size_t first_probe, end_probe;
    };

    Effect effect_;
    std::vector<Moment> moments_;            // By key.
    std::vector<std::size_t> first_moment_;  // Of each key, and then their number.
    std::vector<ProbeAtKey> probes_;
};

}  // namespace cubewarp
