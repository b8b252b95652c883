// Reads an accessor's elements, whatever their type, stride or sparseness.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "decoder/gltf/document.hpp"

namespace cubewarp {

enum class Component : std::uint16_t { int8 = 5120, uint8, int16, uint16, int32, uint32, float32 };

constexpr std::size_t component_size(Component component) {
    return component <= Component::uint8 ? 1 : component <= Component::uint16 ? 2 : 4;
}

// Components in an element of the type, such as 3 for "VEC3"; 0 if glTF has no such type.
std::size_t accessor_width(std::string_view type);

// A run of elements in a view.
struct Run {
    static constexpr std::size_t no_view = std::numeric_limits<std::size_t>::max();

    std::size_t view = no_view;
    std::size_t offset = 0, stride = 0, count = 0, element_size = 0;

    std::size_t end() const { return offset + (count - 1) * stride + element_size; }
};

// It refers to the document's bytes, and is valid until that changes.
class Accessor {
  public:
    // Throws if the accessor's type is not one of glTF's, or if it leaves its views.
    Accessor(const Document& document, std::size_t index);

    // Over floats in memory, `components` to an element.
    Accessor(std::span<const float> values, std::size_t components);

    Component component;
    bool normalized;
    std::size_t count;
    std::size_t width;  // Components in an element.
    Run dense, sparse_indices, sparse_values;

    bool is_sparse() const { return sparse_values.count > 0; }
    bool has_view() const { return dense.view != Run::no_view; }

    // False if one of its views could not be decoded. An accessor without a view reads as zeros.
    bool readable() const { return readable_; }

    // Some of the elements of an accessor that has a view and is not sparse.
    Accessor slice(std::size_t first, std::size_t elements) const {
        Accessor part = *this;
        part.count = part.dense.count = elements;
        part.dense.offset += first * dense.stride;
        part.dense_ += first * dense.stride;
        return part;
    }

    // The same number of elements, read from other bytes, where they are tightly packed floats or normalised integers.
    Accessor over(const std::uint8_t* bytes, Component type) const;

    std::size_t sparse_index(std::size_t k) const;

    // Elements from `first` on, tightly packed, until `out` is full.
    void read_bytes(std::size_t first, std::span<std::uint8_t> out) const;
    void read_floats(std::size_t first, std::span<float> out) const;

    // One element. N must be the accessor's width.
    template <std::size_t N>
    std::array<float, N> element(std::size_t index) const {
        std::array<float, N> value;
        if (plain_floats_) {
            std::memcpy(&value, dense_ + index * dense.stride, sizeof value);
        } else if (component == Component::uint8 && !normalized && rows_ == N && dense_ != nullptr && !is_sparse()) {
            // Joint indices, which posing reads for every vertex.
            for (std::size_t k = 0; k < N; ++k) value[k] = dense_[index * dense.stride + k];
        } else {
            read_floats(index, value);
        }
        return value;
    }

    // Every element. `Element` is a float, or an array of them whose size divides count * width.
    template <class Element>
    std::vector<Element> read() const {
        std::vector<Element> elements(count * width * sizeof(float) / sizeof(Element));
        read_floats(0, {reinterpret_cast<float*>(elements.data()), count * width});
        return elements;
    }

  private:
    const std::uint8_t* locate(const Document& document, const Run& run, std::size_t index);

    const std::uint8_t *dense_ = nullptr, *indices_ = nullptr, *values_ = nullptr;
    std::size_t rows_ = 1;
    bool readable_ = true;
    bool plain_floats_ = false;
};

}  // namespace cubewarp
