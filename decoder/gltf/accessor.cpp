#include "decoder/gltf/accessor.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>

namespace cubewarp {
namespace {

struct ElementType {
    std::string_view name;
    std::size_t rows, columns;
};

constexpr std::array<ElementType, 7> element_types{
    {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1}, {"MAT2", 2, 2}, {"MAT3", 3, 3}, {"MAT4", 4, 4}}};

Component component_of(const Json& json, std::size_t index) {
    const std::size_t code = uint_member(json, "componentType");
    if (code < 5120 || code > 5126) {
        throw Error(pointer_to("accessors", index), std::to_string(code) + " is not a componentType");
    }
    return static_cast<Component>(code);
}

Run run_at(const Json& place, std::size_t count, std::size_t element_size) {
    return {uint_member(place, "bufferView", Run::no_view), uint_member(place, "byteOffset"), element_size, count,
            element_size};
}

template <class T>
float to_float(const std::uint8_t* bytes, bool normalized) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    const auto number = static_cast<float>(value);
    return normalized ? std::max(number / static_cast<float>(std::numeric_limits<T>::max()), -1.0F) : number;
}

float to_float(Component component, const std::uint8_t* bytes, bool normalized) {
    switch (component) {
        case Component::int8: return to_float<std::int8_t>(bytes, normalized);
        case Component::uint8: return to_float<std::uint8_t>(bytes, normalized);
        case Component::int16: return to_float<std::int16_t>(bytes, normalized);
        case Component::uint16: return to_float<std::uint16_t>(bytes, normalized);
        case Component::int32: return to_float<std::int32_t>(bytes, normalized);
        case Component::uint32: return to_float<std::uint32_t>(bytes, normalized);
        case Component::float32: break;
    }
    return to_float<float>(bytes, false);
}

struct SparseEntries {
    const std::uint8_t *indices, *values;
    std::size_t count, element_size;
};

// Overwrites those of the `wanted` elements from `first` on that have entries. Posing a face does this millions of
// times. The entries are a copy, so the compiler knows that no byte which is written is one of theirs.
template <class Index>
void put_sparse(SparseEntries entries, std::size_t first, std::size_t wanted, std::uint8_t* out) {
    const auto index_at = [indices = entries.indices](std::size_t k) -> std::size_t {
        Index index = 0;
        std::memcpy(&index, indices + k * sizeof index, sizeof index);
        return index;
    };
    std::size_t k = 0;
    for (std::size_t step = std::bit_floor(entries.count); step > 0; step /= 2) {
        // Without a branch, which would be mispredicted half the time.
        const std::size_t next = std::min(k + step, entries.count);
        k += (next - k) * static_cast<std::size_t>(index_at(next - 1) < first);
    }
    const auto put_each = [&](std::size_t size) {
        for (; k < entries.count && index_at(k) < first + wanted; ++k)
            std::memcpy(out + (index_at(k) - first) * size, entries.values + k * size, size);
    };
    // A copy of a known size needs no call.
    constexpr std::size_t usual_size = 3 * sizeof(float);
    if (entries.element_size == usual_size) {
        put_each(usual_size);
    } else {
        put_each(entries.element_size);
    }
}

const ElementType* element_type_named(std::string_view name) {
    for (const ElementType& type : element_types) {
        if (type.name == name) return &type;
    }
    return nullptr;
}

}  // namespace

std::size_t accessor_width(std::string_view type) {
    const ElementType* found = element_type_named(type);
    return found == nullptr ? 0 : found->rows * found->columns;
}

Accessor::Accessor(const Document& document, std::size_t index) {
    const Json& json = array_member(document.json, "accessors")[index];
    const ElementType* type = element_type_named(text(json, "type"));
    if (type == nullptr) {
        throw Error(pointer_to("accessors", index), in_quotes(text(json, "type")) + " is not an accessor type");
    }
    component = component_of(json, index);
    normalized = flag(json, "normalized");
    count = uint_member(json, "count");
    width = type->rows * type->columns;
    rows_ = type->rows;
    readable_ = count > 0;  // Whoever reads an accessor takes its first element for granted.

    // Each column of a matrix starts on a multiple of four bytes.
    const std::size_t column = type->rows * component_size(component);
    dense = run_at(json, count, type->columns == 1 ? column : type->columns * align4(column));
    if (has_view()) {
        const std::size_t stride = uint_member(array_member(document.json, "bufferViews")[dense.view], "byteStride");
        if (stride != 0 && stride < dense.element_size) {
            throw Error(pointer_to("accessors", index), "its elements are wider than its view's byteStride");
        }
        dense.stride = std::max(stride, dense.element_size);
        dense_ = locate(document, dense, index);
    }
    if (const Json* sparse = member(json, "sparse"); sparse != nullptr && uint_member(*sparse, "count") > 0) {
        const Json& indices = *member(*sparse, "indices");
        sparse_indices = run_at(indices, uint_member(*sparse, "count"), component_size(component_of(indices, index)));
        sparse_values = run_at(*member(*sparse, "values"), sparse_indices.count, dense.element_size);
        indices_ = locate(document, sparse_indices, index);
        values_ = locate(document, sparse_values, index);
    }
    plain_floats_ = component == Component::float32 && dense_ != nullptr && !is_sparse();
}

Accessor::Accessor(std::span<const float> values, std::size_t components)
    : component(Component::float32),
      normalized(false),
      count(values.size() / components),
      width(components),
      dense{Run::no_view, 0, components * sizeof(float), count, components * sizeof(float)},
      dense_(bytes_of(values).data()),
      rows_(components),
      plain_floats_(true) {}

Accessor Accessor::over(const std::uint8_t* bytes, Component type) const {
    assert(rows_ == width && "a matrix's columns would need padding");
    Accessor other(std::span<const float>(), width);
    other.component = type;
    other.normalized = type != Component::float32;
    other.plain_floats_ = type == Component::float32;
    other.count = other.dense.count = count;
    other.dense.stride = other.dense.element_size = width * component_size(type);
    other.dense_ = bytes;
    return other;
}

const std::uint8_t* Accessor::locate(const Document& document, const Run& run, std::size_t index) {
    const View& view = document.views[run.view];
    const std::size_t stated = uint_member(array_member(document.json, "bufferViews")[run.view], "byteLength");
    // The bytes that stand in for an empty view are not there to be read.
    const std::size_t length = view.readable() && stated > 0 ? view.data.size() : stated;
    if (run.count == 0) throw Error(pointer_to("accessors", index), "count must be at least 1");
    // Until this has passed, run.end() could wrap round in WebAssembly, where a size has 32 bits.
    const std::uint64_t end = run.offset + std::uint64_t{run.count - 1} * run.stride + run.element_size;
    if (end > length) {
        throw Error(pointer_to("accessors", index),
                    "ends " + std::to_string(end - length) + " bytes after " + pointer_to("bufferViews", run.view));
    }
    readable_ &= view.readable();
    return view.readable() ? view.data.data() + run.offset : nullptr;
}

std::size_t Accessor::sparse_index(std::size_t k) const {
    // A copy of a known size is one load, and any other is a call.
    const std::uint8_t* bytes = indices_ + k * sparse_indices.stride;
    const auto load = [bytes](auto index) -> std::size_t {
        std::memcpy(&index, bytes, sizeof index);
        return index;
    };
    if (sparse_indices.element_size == 1) return *bytes;
    return sparse_indices.element_size == 2 ? load(std::uint16_t{}) : load(std::uint32_t{});
}

// Inlined into a caller that reads one float, it would swell the posing loops and look to GCC like an overflow.
[[gnu::noinline]] void Accessor::read_bytes(std::size_t first, std::span<std::uint8_t> out) const {
    const std::size_t size = dense.element_size;
    const std::size_t wanted = out.size() / size;
    if (dense_ == nullptr) {
        std::ranges::fill(out, 0);
    } else if (dense.stride == size) {
        std::memcpy(out.data(), dense_ + first * size, out.size());
    } else {
        for (std::size_t i = 0; i < wanted; ++i) std::memcpy(&out[i * size], dense_ + (first + i) * dense.stride, size);
    }
    if (!is_sparse() || !readable_) return;

    const SparseEntries entries{indices_, values_, sparse_values.count, size};
    if (sparse_indices.element_size == 1) return put_sparse<std::uint8_t>(entries, first, wanted, out.data());
    if (sparse_indices.element_size == 2) return put_sparse<std::uint16_t>(entries, first, wanted, out.data());
    put_sparse<std::uint32_t>(entries, first, wanted, out.data());
}

void Accessor::read_floats(std::size_t first, std::span<float> out) const {
    if (component == Component::float32) {
        return read_bytes(first, {reinterpret_cast<std::uint8_t*>(out.data()), out.size_bytes()});
    }
    const std::size_t size = component_size(component);
    const std::size_t column_size = dense.element_size / (width / rows_);
    std::array<std::uint8_t, 4096> raw;
    for (std::size_t done = 0; done < out.size();) {
        const std::size_t elements = std::min(raw.size() / dense.element_size, (out.size() - done) / width);
        read_bytes(first + done / width, std::span(raw).first(elements * dense.element_size));
        for (std::size_t column = 0; column < elements * width / rows_; ++column) {
            for (std::size_t row = 0; row < rows_; ++row) {
                out[done++] = to_float(component, &raw[column * column_size + row * size], normalized);
            }
        }
    }
}

}  // namespace cubewarp
