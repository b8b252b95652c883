#include "encoder/motion/npy.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <sstream>

#include "decoder/gltf/json.hpp"

namespace cubewarp::motion {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

// The header is a Python dictionary. This is its text from one key's value on.
std::string_view npy_field(std::string_view header, const std::string& key) {
    const std::size_t value = header.find_first_not_of(": ", header.find(':', header.find(key)));
    if (value == std::string_view::npos) throw Error("", "its .npy header has no " + in_quotes(key));
    return header.substr(value);
}

std::vector<std::size_t> npy_shape(std::string_view tuple) {
    std::string numbers(tuple.substr(0, tuple.find(')')));
    std::ranges::replace_if(
        numbers, [](char c) { return c < '0' || c > '9'; }, ' ');
    std::istringstream stream(numbers);
    return {std::istream_iterator<std::size_t>(stream), {}};
}

double npy_number(const std::uint8_t* bytes, std::size_t size, bool big_endian) {
    std::uint64_t bits = 0;
    for (std::size_t k = 0; k < size; ++k) bits |= std::uint64_t{bytes[big_endian ? size - 1 - k : k]} << (8 * k);
    return size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

}  // namespace

std::string shape_text(std::span<const std::size_t> shape) {
    std::string text;
    for (const std::size_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
    return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

Array read_npy(const Bytes& file) {
    const std::string_view all(reinterpret_cast<const char*>(file.data()), file.size());
    if (all.starts_with("PK")) throw Error("", "this is an .npz archive; save the one array with numpy.save");
    if (!all.starts_with(npy_magic) || all.size() < 12) throw Error("", "not a NumPy .npy file");
    const std::size_t length_size = file[npy_magic.size()] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, &file[8], length_size);
    const std::string_view header = all.substr(8 + length_size, length);

    const std::string_view type = npy_field(header, "descr").substr(1, 3);
    if (type != "<f4" && type != "<f8" && type != ">f4" && type != ">f8") {
        throw Error("", type.starts_with("|O")
                            ? "it holds Python objects; save just the array of rotations"
                            : "its dtype is " + in_quotes(type) + "; convert it to float32 or float64");
    }
    const std::size_t size = type[2] == '4' ? 4 : 8;
    const Bytes data = file.slice(8 + length_size + header.size(), all.size() - 8 - length_size - header.size());
    Array array{npy_shape(npy_field(header, "shape")), {}};
    auto needed = static_cast<double>(size);
    for (const std::size_t extent : array.shape) needed *= static_cast<double>(extent);
    if (needed != static_cast<double>(data.size())) {
        throw Error("", "its " + std::to_string(data.size()) + " bytes of data do not fill the shape " +
                            shape_text(array.shape));
    }

    const bool fortran = npy_field(header, "fortran_order").starts_with("True");
    array.values.resize(data.size() / size);
    for (std::size_t i = 0; i < array.values.size(); ++i) {
        std::size_t stored = fortran ? 0 : i;
        for (std::size_t axis = array.shape.size(), rest = i; fortran && axis-- > 0; rest /= array.shape[axis]) {
            stored = stored * array.shape[axis] + rest % array.shape[axis];
        }
        array.values[i] = npy_number(&data[stored * size], size, type[0] == '>');
    }
    return array;
}

std::string write_npy(std::span<const std::size_t> shape, std::span<const float> values) {
    std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape_text(shape) + ", }";
    // The data starts on a multiple of 64.
    header.append(63 - (10 + header.size()) % 64, ' ').push_back('\n');
    const std::array<char, 4> version_and_length{1, 0, static_cast<char>(header.size() % 256),
                                                 static_cast<char>(header.size() / 256)};
    return std::string(npy_magic)
        .append(version_and_length.data(), 4)
        .append(header)
        .append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

}  // namespace cubewarp::motion
