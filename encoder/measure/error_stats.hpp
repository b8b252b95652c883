// The size of some errors, and the place of the worst.
#pragma once

#include <cmath>
#include <limits>
#include <string>

#include "decoder/scene/scene.hpp"

namespace cubewarp {

// Indices are the source's; those that do not apply are `none`.
struct Place {
    std::size_t clip = none, node = none, mesh = none, element = none;
    double seconds = std::numeric_limits<double>::quiet_NaN();
};

// The largest and the mean of some errors. One that is not a number counts as infinite.
struct ErrorStats {
    double largest = 0;
    double sum = 0;
    std::size_t count = 0;
    Place worst;

    double mean() const { return count > 0 ? sum / static_cast<double>(count) : 0; }

    // Returns whether it is the largest so far, and so whether the caller should set `worst`.
    bool add(double error) {
        if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
        sum += error;
        if (count++ > 0 && error <= largest) return false;
        largest = error;
        return true;
    }

    void merge(const ErrorStats& other) {
        if (other.count > 0 && (count == 0 || other.largest > largest)) {
            largest = other.largest;
            worst = other.worst;
        }
        sum += other.sum;
        count += other.count;
    }
};

// `clip "Run", node "hand.l", 0.533 s`.
std::string describe(const Scene& source, const Place& place);

}  // namespace cubewarp
