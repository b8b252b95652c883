// The coded keys of one span, in the form that expand() takes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "decoder/codec/batch.hpp"
#include "decoder/codec/stream/span.hpp"

namespace cubewarp::stream {

struct LatticeKey {
    Coordinates coordinates{};
    std::uint32_t chart = 0;

    friend bool operator==(const LatticeKey&, const LatticeKey&) = default;
};

// A coordinate beyond x = 2 or -2 stops there, so that any bits decode to rotations.
constexpr std::int32_t lowest_coordinate(const Grid& lattice) {
    return -static_cast<std::int32_t>(lattice.resolution);
}

constexpr std::int32_t highest_coordinate(const Grid& lattice, std::size_t axis) {
    return static_cast<std::int32_t>(lattice.resolution) - lattice.origin[axis];
}

struct SpanKeys {
    static constexpr std::size_t batch_size = DigitBatch::capacity;

    std::array<DigitBatch, (max_coded_keys + batch_size - 1) / batch_size> batches;

    LatticeKey get(std::size_t index) const {
        const DigitBatch& batch = batches[index / batch_size];
        const std::size_t i = index % batch_size;
        return {{batch.axis[0][i], batch.axis[1][i], batch.axis[2][i]}, static_cast<std::uint32_t>(batch.chart[i])};
    }

    void set(std::size_t index, const LatticeKey& key, const Grid& lattice) {
        DigitBatch& batch = batches[index / batch_size];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            batch.axis[axis][index % batch_size] =
                std::clamp(key.coordinates[axis], lowest_coordinate(lattice), highest_coordinate(lattice, axis));
        }
        batch.chart[index % batch_size] = static_cast<std::int32_t>(key.chart);
    }
};

}  // namespace cubewarp::stream
