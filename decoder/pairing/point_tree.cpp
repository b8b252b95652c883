#include "decoder/pairing/point_tree.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace cubewarp {

PointTree::PointTree(std::span<const Vec3> points)
    : points_(points), box_(points), order_(points.size()), axes_(points.size()) {
    assert(points.size() <= UINT32_MAX);
    std::iota(order_.begin(), order_.end(), 0);
    split(0, order_.size());
}

void PointTree::split(std::size_t first, std::size_t end) {
    if (end - first < 2) return;
    Box box;
    for (std::size_t i = first; i < end; ++i) box.add(points_[order_[i]]);
    const Vec3 size = minus(box.high(), box.low());
    const auto axis = static_cast<std::uint8_t>(std::ranges::max_element(size) - size.begin());
    const std::size_t middle = (first + end) / 2;
    std::nth_element(order_.data() + first, order_.data() + middle, order_.data() + end,
                     [&](std::uint32_t a, std::uint32_t b) { return points_[a][axis] < points_[b][axis]; });
    axes_[middle] = axis;
    split(first, middle);
    split(middle + 1, end);
}

std::pair<std::size_t, double> PointTree::nearest(const Vec3& centre) const {
    assert(!order_.empty());
    std::pair<std::size_t, double> best{0, HUGE_VAL};
    search(centre, HUGE_VAL, [&](std::size_t index, double distance) {
        best = {index, distance};
        return distance;
    });
    return best;
}

}  // namespace cubewarp
