// A clip's arrays share one allocation. Many clips are under a kilobyte, and a vector for each array would double that.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include <cubewarp/error.hpp>

namespace cubewarp::runtime {

template <class T>
struct Slice {
    std::uint32_t offset = 0, count = 0;  // The offset is in bytes.
};

// Copies share their bytes.
class Blob {
  public:
    Blob() = default;
    explicit Blob(std::span<const std::uint8_t> bytes) : size_(bytes.size()) {
        const std::shared_ptr<std::uint8_t[]> own(new std::uint8_t[size_]);  // NOLINT(modernize-avoid-c-arrays)
        std::ranges::copy(bytes, own.get());
        bytes_ = own;
    }

    std::size_t size() const { return size_; }

    template <class T>
    const T* at(std::uint32_t offset) const {
        return reinterpret_cast<const T*>(bytes_.get() + offset);
    }

    template <class T>
    std::span<const T> operator[](Slice<T> slice) const {
        return {at<T>(slice.offset), slice.count};
    }

  private:
    std::shared_ptr<const std::uint8_t[]> bytes_;  // NOLINT(modernize-avoid-c-arrays)
    std::size_t size_ = 0;
};

class BlobWriter {
  public:
    // The `overrun` bytes after the items will be safe to read too.
    template <class T>
    Slice<T> add(const std::vector<T>& items, std::size_t overrun = 0) {
        const std::size_t offset = (bytes_.size() + alignof(T) - 1) / alignof(T) * alignof(T);
        const std::size_t size = sizeof(T) * items.size();
        readable_ = std::max<std::uint64_t>(readable_, std::uint64_t{offset} + size + overrun);
        if (readable_ > UINT32_MAX) throw Error("", "one clip would take over 4 GiB");
        bytes_.resize(offset + size);
        if (size > 0) std::memcpy(&bytes_[offset], items.data(), size);
        return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(items.size())};
    }

    Blob finish() {
        bytes_.resize(static_cast<std::size_t>(readable_));
        return Blob(bytes_);
    }

  private:
    std::vector<std::uint8_t> bytes_;
    std::uint64_t readable_ = 0;
};

}  // namespace cubewarp::runtime
