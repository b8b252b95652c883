// Reads a block's bits, lowest first, without ever leaving its bytes.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace cubewarp::stream {

// Signed values are stored in the order 0, -1, 1, -2, ...
constexpr std::uint32_t zigzag(std::int32_t value) {
    return (static_cast<std::uint32_t>(value) << 1) ^ static_cast<std::uint32_t>(value >> 31);
}

constexpr std::int32_t unzigzag(std::uint32_t value) {
    return static_cast<std::int32_t>((value >> 1) ^ (0U - (value & 1)));
}

constexpr unsigned bit_length(std::uint32_t value) {
    return static_cast<unsigned>(std::bit_width(value));
}

// An Exp-Golomb number has at most this many zeros and as many plain bits, so that one load holds it.
constexpr unsigned max_number_width = 28;

// Short fields, all taken from one load. Those of one Fields may add up to BitReader::peek_bits.
class Fields {
  public:
    Fields(std::uint64_t word, std::size_t& position) : word_(word), position_(position) {}

    // At most 31 bits.
    std::uint32_t bits(unsigned count) {
        assert(count <= 31);
        const std::uint32_t value = static_cast<std::uint32_t>(word_) & ((1U << count) - 1);
        skip(count);
        return value;
    }

    bool flag() { return bits(1) != 0; }

    // Counts zeros up to a one, or up to `limit` zeros with no one after them.
    unsigned unary(unsigned limit) {
        const auto zeros = static_cast<unsigned>(std::countr_zero(word_ | (std::uint64_t{1} << limit)));
        skip(std::min(zeros + 1, limit));
        return zeros;
    }

  private:
    void skip(unsigned count) {
        word_ >>= count;
        position_ += count;
    }

    std::uint64_t word_;
    std::size_t& position_;
};

// Bits past the end read as zeros, so a caller can read on and compare position() with the size once.
class BitReader {
  public:
    // A 64-bit load, less the seven bits that may come before the position.
    static constexpr unsigned peek_bits = 57;

    BitReader() = default;
    explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {
        const auto tail = bytes.last(std::min<std::size_t>(bytes.size(), 8));
        tail_start_ = bytes.size() - tail.size();
        for (std::size_t i = 0; i < tail.size(); ++i) tail_ |= std::uint64_t{tail[i]} << (8 * i);
    }

    std::size_t position() const { return position_; }
    std::size_t size() const { return 8 * bytes_.size(); }

    // The next peek_bits bits or more, lowest first.
    std::uint64_t peek() const { return peek_at(position_); }

    std::uint64_t peek_at(std::size_t position) const {
        if (position / 8 >= tail_start_) [[unlikely]] {
            const std::size_t used = position - 8 * tail_start_;
            return used < 64 ? tail_ >> used : 0;
        }
        std::uint64_t word = 0;
        std::memcpy(&word, &bytes_[position / 8], sizeof word);
        return word >> (position % 8);
    }

    void skip(unsigned count) { position_ += count; }
    void seek(std::size_t position) { position_ = position; }

    // Good until the reader is next used.
    Fields fields() { return {peek(), position_}; }

    // An Exp-Golomb number, which is below 2^29. A higher order suits larger values.
    std::uint32_t number(unsigned order) {
        Fields next = fields();
        const unsigned width = next.unary(max_number_width - order) + order;
        return next.bits(width) + (1U << width) - (1U << order);
    }

  private:
    std::span<const std::uint8_t> bytes_;
    std::size_t position_ = 0;
    // The last eight bytes, or all if there are fewer. A load from the bytes themselves would run past their end.
    std::size_t tail_start_ = 0;
    std::uint64_t tail_ = 0;
};

}  // namespace cubewarp::stream
