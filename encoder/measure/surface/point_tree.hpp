// A k-d tree over points, for finding those near a place.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "decoder/math/affine.hpp"

namespace cubewarp {

class PointTree {
  public:
    // The points must be finite, and outlive it.
    explicit PointTree(std::span<const Vec3> points);

    // Calls visit(index, distance) for the points nearer than `radius`, near ones mostly first. It returns the radius
    // from then on, so 0 ends the search.
    template <class Visit>
    void search(const Vec3& centre, double radius, Visit visit) const {
        search(0, order_.size(), centre, radius, visit);
    }

    // The index and the distance. There must be a point.
    std::pair<std::size_t, double> nearest(const Vec3& centre) const;

  private:
    void split(std::size_t first, std::size_t end);

    template <class Visit>
    void search(std::size_t first, std::size_t end, const Vec3& centre, double& radius, Visit& visit) const {
        if (first == end || radius == 0) return;
        const std::size_t middle = (first + end) / 2;
        const Vec3& point = points_[order_[middle]];
        const double offset = centre[axes_[middle]] - point[axes_[middle]];
        search(offset < 0 ? first : middle + 1, offset < 0 ? middle : end, centre, radius, visit);
        if (const double distance = length(minus(point, centre)); distance < radius)
            radius = visit(std::size_t{order_[middle]}, distance);
        if (std::abs(offset) < radius)
            search(offset < 0 ? middle + 1 : first, offset < 0 ? end : middle, centre, radius, visit);
    }

    std::span<const Vec3> points_;
    std::vector<std::uint32_t> order_;  // Each range has its splitting point in the middle.
    std::vector<std::uint8_t> axes_;    // Beside order_.
};

}  // namespace cubewarp
