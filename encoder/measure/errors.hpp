// How far a result lies from its source. `encode` checks its own output with this, and `compare` prints it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "decoder/scene/scene.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp {

// The kinds of data that the extension codes.
enum class Kind : std::uint8_t { tracks, frames, instances, splats };
constexpr std::size_t kind_count = 4;

template <class T>
struct ByKind : std::array<T, kind_count> {
    T& operator[](Kind kind) { return this->at(static_cast<std::size_t>(kind)); }
    const T& operator[](Kind kind) const { return this->at(static_cast<std::size_t>(kind)); }
};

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
        if (other.count > 0 && (count == 0 || other.largest > largest)) largest = other.largest, worst = other.worst;
        sum += other.sum;
        count += other.count;
    }
};

struct Errors {
    ByKind<ErrorStats> degrees;   // Tracks at their keys; frames by the worse of normal and tangent.
    ErrorStats degrees_anywhere;  // Tracks, between their keys too.
    std::size_t added_sign_flips = 0;
    std::size_t handedness_flips = 0;
    std::optional<ErrorStats> pose;        // In scene units, if anything is animated or instanced. It has no mean.
    std::vector<Place> thinly_posed;       // Clips with too many different key times to be posed at all of them.
    ByKind<std::vector<Place>> unmatched;  // What the result lacks, and so was not compared.
};

Errors measure(const Scene& source, const Scene& result, const Workers& workers);

// `clip "Run", node "hand.l", 0.533 s`.
std::string describe(const Scene& source, const Place& place);

}  // namespace cubewarp
