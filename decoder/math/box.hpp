// Bounding boxes and spheres.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <span>

#include "decoder/math/affine.hpp"

namespace cubewarp {

struct Sphere {
    Vec3 centre{};
    double radius = 0;
};

class Box {
  public:
    Box() = default;
    explicit Box(std::span<const Vec3> points) {
        for (const Vec3& point : points) add(point);
    }

    bool empty() const { return low_[0] > high_[0]; }
    const Vec3& low() const { return low_; }
    const Vec3& high() const { return high_; }
    double diagonal() const { return length(minus(high_, low_)); }

    void add(const Vec3& point) {
        for (std::size_t k = 0; k < 3; ++k) {
            low_[k] = std::min(low_[k], point[k]);
            high_[k] = std::max(high_[k], point[k]);
        }
    }

    void grow(double margin) {
        for (std::size_t k = 0; k < 3; ++k) {
            low_[k] -= margin;
            high_[k] += margin;
        }
    }

    Sphere sphere() const {
        const Vec3 half = scaled(minus(high_, low_), 0.5);
        return {minus(high_, half), length(half)};
    }

    // All at the origin if the box is empty.
    std::array<Vec3, 8> corners() const {
        std::array<Vec3, 8> corners{};
        for (std::size_t i = 0; i < 8 && !empty(); ++i) {
            for (std::size_t k = 0; k < 3; ++k) corners[i][k] = (i >> k & 1) != 0 ? high_[k] : low_[k];
        }
        return corners;
    }

  private:
    static constexpr double far = std::numeric_limits<double>::infinity();
    Vec3 low_{far, far, far}, high_{-far, -far, -far};
};

}  // namespace cubewarp
