// A k-d tree over points, for finding those near a place.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "decoder/math/box.hpp"

namespace cubewarp {

class PointTree {
  public:
    // The points must be finite, and outlive it.
    explicit PointTree(std::span<const Vec3> points);

    // Calls visit(index, distance) for the points nearer than `radius`, near ones mostly first. It returns the radius
    // from then on, so 0 ends the search.
    template <class Visit>
    void search(const Vec3& centre, double radius, Visit visit) const {
        Vec3 gaps{};
        for (std::size_t k = 0; k < 3; ++k)
            gaps[k] = std::max({0.0, box_.low()[k] - centre[k], centre[k] - box_.high()[k]});
        search(0, order_.size(), centre, gaps, radius, visit);
    }

    // The index and the distance. There must be a point.
    std::pair<std::size_t, double> nearest(const Vec3& centre) const;

  private:
    void split(std::size_t first, std::size_t end);

    // `gaps` is how far the centre lies outside the range's box along each axis. Without it, a search from far away
    // would visit nearly every point.
    template <class Visit>
    void search(std::size_t first, std::size_t end, const Vec3& centre, Vec3 gaps, double& radius, Visit& visit) const {
        if (first == end || !(length(gaps) < radius)) return;
        const std::size_t middle = (first + end) / 2;
        const Vec3& point = points_[order_[middle]];
        const double offset = centre[axes_[middle]] - point[axes_[middle]];
        search(offset < 0 ? first : middle + 1, offset < 0 ? middle : end, centre, gaps, radius, visit);
        if (const double distance = length(minus(point, centre)); distance < radius)
            radius = visit(std::size_t{order_[middle]}, distance);
        gaps[axes_[middle]] = std::abs(offset);
        search(offset < 0 ? middle + 1 : first, offset < 0 ? end : middle, centre, gaps, radius, visit);
    }

    std::span<const Vec3> points_;
    Box box_;
    std::vector<std::uint32_t> order_;  // Each range has its splitting point in the middle.
    std::vector<std::uint8_t> axes_;    // Beside order_.
};

}  // namespace cubewarp
