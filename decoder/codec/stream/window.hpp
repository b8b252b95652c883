// From a stream's coordinates to a Grid and its digits.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>

#include "decoder/codec/stream/span_keys.hpp"

namespace cubewarp::stream {

// The smallest box around some keys of one track: a span's, a block's, or all of them.
class Window {
  public:
    void include(const Coordinates& coordinates) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            low_[axis] = std::min(low_[axis], coordinates[axis]);
            high_[axis] = std::max(high_[axis], coordinates[axis]);
        }
    }

    // Nothing if the box is beyond a grid's limits, as it never is in a valid stream. It must hold a key.
    std::optional<Grid> grid(Grid lattice) const {
        assert(low_[0] <= high_[0]);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lattice.origin[axis] += 2 * low_[axis];
            lattice.levels[axis] = static_cast<std::uint32_t>(high_[axis] - low_[axis]) + 1;
        }
        return is_valid(lattice) ? std::optional(lattice) : std::nullopt;
    }

    // On that grid these decode to the same bits as the key does on its lattice.
    Digits digits(const LatticeKey& key) const {
        Digits digits{{}, static_cast<std::uint16_t>(key.chart)};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            digits.axis[axis] = static_cast<std::uint16_t>(key.coordinates[axis] - low_[axis]);
        }
        return digits;
    }

  private:
    static constexpr std::int32_t far = std::numeric_limits<std::int32_t>::max();

    Coordinates low_{far, far, far};
    Coordinates high_{-far, -far, -far};
};

}  // namespace cubewarp::stream
