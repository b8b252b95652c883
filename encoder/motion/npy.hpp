// NumPy's .npy files of floats.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "decoder/gltf/bytes.hpp"

namespace cubewarp::motion {

struct Array {
    std::vector<std::size_t> shape;
    std::vector<double> values;  // The last index changes fastest.
};

// As Python prints it: "(120, 22, 6)".
std::string shape_text(std::span<const std::size_t> shape);

// Takes float32 and float64, in either byte order and either memory order. Throws an Error that names no file.
Array read_npy(const Bytes& file);

std::string write_npy(std::span<const std::size_t> shape, std::span<const float> values);

}  // namespace cubewarp::motion
