// Immutable bytes with shared ownership, so that views, payloads and images are slices and never copies.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace cubewarp {

class Bytes : public std::span<const std::uint8_t> {
  public:
    Bytes() = default;

    explicit Bytes(std::vector<std::uint8_t> bytes) {
        auto owner = std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes));
        *this = Bytes(*owner, owner);
    }

    // With no owner, the caller keeps the bytes alive.
    Bytes(std::span<const std::uint8_t> bytes, std::shared_ptr<const void> owner)
        : span(bytes), owner_(std::move(owner)) {}

    // New bytes, which `fill` writes through a mutable span. They are not zeroed first.
    template <class Fill>
    static Bytes filled(std::size_t size, Fill fill) {
        const std::shared_ptr<std::uint8_t[]> owner(new std::uint8_t[size]);  // NOLINT(modernize-avoid-c-arrays)
        fill(std::span(owner.get(), size));
        return {{owner.get(), size}, owner};
    }

    Bytes slice(std::size_t offset, std::size_t length) const {
        assert(offset <= size() && length <= size() - offset);
        return {subspan(offset, length), owner_};
    }

  private:
    std::shared_ptr<const void> owner_;
};

template <class T>
std::span<const std::uint8_t> bytes_of(const T& values) {
    return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(*values.data())};
}

constexpr std::size_t align4(std::size_t size) {
    return (size + 3) / 4 * 4;
}

}  // namespace cubewarp
