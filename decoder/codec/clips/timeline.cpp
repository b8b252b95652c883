#include "decoder/codec/clips/timeline.hpp"

#include <bit>

#include "decoder/codec/clips/format.hpp"

namespace cubewarp::clips {

void read_floats(ByteReader& plain, std::span<float> floats) {
    const auto bytes = plain.bytes(floats.size_bytes());
    if (!bytes.empty()) std::memcpy(floats.data(), bytes.data(), bytes.size());
}

Status read_timeline(stream::BitReader& heads, ByteReader& plain, std::span<float> times) {
    if (!heads.fields().flag()) {
        read_floats(plain, times);
        return plain.status();
    }
    const std::uint32_t numerator = heads.number(0) + 1;
    const std::uint32_t denominator = heads.number(rate_order) + 1;
    std::uint64_t tick = heads.number(0);
    const bool has_gaps = heads.fields().flag();
    const bool has_corrections = heads.fields().flag();
    const unsigned order = has_corrections ? heads.fields().bits(correction_order_bits) : 0;

    if (takes_shortcuts && !has_gaps && !has_corrections) {
        for (float& time : times) time = time_of(tick++, numerator, denominator);
        return Status::ok;
    }

    // A gap is followed by how many more are the same. A correction is the change from the last.
    std::uint32_t gap = 1;
    std::uint32_t repeats = 0;
    std::uint32_t correction = 0;
    for (std::size_t key = 0; key < times.size(); ++key) {
        // A few bytes can claim so many keys that a 32-bit position would wrap round.
        if (heads.position() > heads.size()) return Status::truncated;
        if (key > 0 && has_gaps && repeats-- == 0) {
            gap = heads.number(0);
            repeats = heads.number(0);
        }
        if (key > 0) tick += gap;
        if (has_corrections) correction += static_cast<std::uint32_t>(stream::unzigzag(heads.number(order)));
        times[key] =
            std::bit_cast<float>(std::bit_cast<std::uint32_t>(time_of(tick, numerator, denominator)) + correction);
    }
    return repeats == 0 ? Status::ok : Status::bad_data;
}

}  // namespace cubewarp::clips
