// The counterpart of BitReader.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "decoder/codec/stream/bit_reader.hpp"

namespace cubewarp::stream {

// The codes that are made of plain bits, for anything that has bits(value, count).
template <class Sink>
class BitCodes {
  public:
    void flag(bool set) { sink().bits(set ? 1 : 0, 1); }

    void unary(unsigned zeros, unsigned limit) {
        if (zeros < limit) {
            sink().bits(1U << zeros, zeros + 1);
        } else {
            sink().bits(0, limit);
        }
    }

    // Exp-Golomb, as BitReader::number() reads it.
    void number(std::uint32_t value, unsigned order) {
        const std::uint32_t shifted = value + (1U << order);
        const unsigned width = bit_length(shifted / 2);
        unary(width - order, max_number_width - order);
        sink().bits(shifted - (1U << width), width);
    }

    void signed_number(std::int32_t value, unsigned order) { number(zigzag(value), order); }

  private:
    Sink& sink() { return static_cast<Sink&>(*this); }
};

class BitWriter : public BitCodes<BitWriter> {
  public:
    std::size_t size() const { return 8 * bytes_.size() + pending_count_; }

    // `value` must fit in `count` bits.
    void bits(std::uint32_t value, unsigned count) {
        assert(count <= 32 && std::uint64_t{value} >> count == 0);
        pending_ |= std::uint64_t{value} << pending_count_;
        pending_count_ += count;
        while (pending_count_ >= 8) {
            bytes_.push_back(static_cast<std::uint8_t>(pending_));
            pending_ >>= 8;
            pending_count_ -= 8;
        }
    }

    void append(const BitWriter& other) {
        for (const std::uint8_t byte : other.bytes_) bits(byte, 8);
        bits(static_cast<std::uint32_t>(other.pending_), other.pending_count_);
    }

    // Pads the last byte with zeros.
    const std::vector<std::uint8_t>& finish() {
        bits(0, (8 - pending_count_) % 8);
        return bytes_;
    }

  private:
    std::vector<std::uint8_t> bytes_;
    std::uint64_t pending_ = 0;
    unsigned pending_count_ = 0;
};

// Takes a BitWriter's place to price something.
class BitCounter : public BitCodes<BitCounter> {
  public:
    std::size_t size() const { return size_; }
    void bits(std::uint32_t /*value*/, unsigned count) { size_ += count; }

  private:
    std::size_t size_ = 0;
};

}  // namespace cubewarp::stream
