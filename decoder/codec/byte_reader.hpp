// Reads a payload's header fields without ever leaving its bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <cubewarp/codec.hpp>

namespace cubewarp {

// After the first failure every read gives zero, so a caller can read a whole header and check once.
class ByteReader {
  public:
    explicit ByteReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    Status status() const { return status_; }
    std::size_t position() const { return position_; }
    std::span<const std::uint8_t> rest() const { return bytes_.subspan(position_); }

    std::span<const std::uint8_t> bytes(std::uint64_t count) {
        if (count > bytes_.size() - position_) {
            fail(Status::truncated);
            return {};
        }
        const auto taken = bytes_.subspan(position_, static_cast<std::size_t>(count));
        position_ += taken.size();
        return taken;
    }

    std::uint8_t byte() {
        if (position_ < bytes_.size()) [[likely]]
            return bytes_[position_++];
        return fail(Status::truncated);
    }

    // Seven bits a byte, lowest first; a set top bit means that more follow.
    std::uint32_t varint() {
        std::uint32_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            const std::uint32_t next = byte();
            // The fifth byte has room for only four more bits.
            if (shift == 28 && next > 15) return fail(Status::bad_data);
            value |= (next & 127) << shift;
            if (next < 128) return value;
        }
    }

    // A varint that counts 0, -1, 1, -2, ...
    std::int32_t signed_varint() {
        const std::uint32_t value = varint();
        return static_cast<std::int32_t>((value >> 1) ^ (0U - (value & 1)));
    }

  private:
    // Dropping the unread bytes spares every read a look at the status.
    std::uint8_t fail(Status status) {
        if (status_ == Status::ok) status_ = status;
        bytes_ = bytes_.first(position_);
        return 0;
    }

    std::span<const std::uint8_t> bytes_;
    std::size_t position_ = 0;
    Status status_ = Status::ok;
};

}  // namespace cubewarp
