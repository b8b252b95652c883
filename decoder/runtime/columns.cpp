#include "decoder/runtime/columns.hpp"

#include <bit>
#include <cassert>

namespace cubewarp::runtime {
namespace {

// A head is as large as a few rows, so on the corpus a segment of fewer than eight steps hardly ever paid.
constexpr unsigned least_segment_bits = 3;

// A vector is loaded at any column of a row, and at any head but the first.
constexpr std::size_t row_overrun = sizeof(std::uint32_t) * (widest_vector + 1);

struct DigitRange {
    std::int32_t least, greatest;

    unsigned width() const {
        return static_cast<unsigned>(std::bit_width(static_cast<std::uint32_t>(greatest - least)));
    }
};

// The range of each column in each segment, for one length of segment.
class Segments {
  public:
    // The shortest ones.
    explicit Segments(std::span<const Column> columns)
        : column_count_(columns.size()), last_row_(columns.front().size() - 1), ranges_(count() * column_count_) {
        DigitRange* range = ranges_.data();
        for (std::size_t segment = 0; segment < count(); ++segment) {
            const std::size_t rows = row_count(segment);
            for (const Column column : columns) {
                DigitRange found{max_digit, -max_digit};
                for (const std::int32_t digit : column.subspan(first_row(segment), rows))
                    found = {std::min(found.least, digit), std::max(found.greatest, digit)};
                assert(found.least >= -max_digit && found.greatest <= max_digit);
                *range++ = found;
            }
        }
    }

    // Joins each two segments into one.
    void double_length() {
        const std::size_t old_count = count();
        ++bits_;
        for (std::size_t segment = 0; segment < count(); ++segment) {
            const auto early = ranges(2 * segment);
            const auto late = ranges(std::min(2 * segment + 1, old_count - 1));
            for (std::size_t i = 0; i < column_count_; ++i)
                ranges_[segment * column_count_ + i] = {std::min(early[i].least, late[i].least),
                                                        std::max(early[i].greatest, late[i].greatest)};
        }
        ranges_.resize(count() * column_count_);
    }

    unsigned bits() const { return bits_; }
    std::size_t count() const { return ((last_row_ - 1) >> bits_) + 1; }
    std::size_t first_row(std::size_t segment) const { return segment << bits_; }
    std::size_t row_count(std::size_t segment) const {
        return std::min(first_row(segment + 1), last_row_) - first_row(segment) + 1;
    }
    std::span<const DigitRange> ranges(std::size_t segment) const {
        return std::span(ranges_).subspan(segment * column_count_, column_count_);
    }

    std::size_t row_bytes(std::size_t segment) const {
        std::size_t total = 0;
        for (const DigitRange& range : ranges(segment)) total += range.width();
        return (total + 7) / 8;
    }

    std::size_t bytes() const {
        // The heads, the word after them, and the segment's offset.
        std::size_t total = count() * sizeof(std::uint32_t) * (column_count_ + 2);
        for (std::size_t segment = 0; segment < count(); ++segment) total += row_count(segment) * row_bytes(segment);
        return total;
    }

  private:
    std::size_t column_count_, last_row_;
    unsigned bits_ = least_segment_bits;
    std::vector<DigitRange> ranges_;
};

// A column that takes any bits in the segment at hand.
struct BitField {
    const std::int32_t* digits;
    std::int32_t least;
    unsigned width;
};

// It may write zeros to eight bytes beyond the row.
void write_row(std::span<const BitField> fields, std::size_t row, std::uint8_t* to) {
    std::uint64_t waiting = 0;
    unsigned count = 0;
    for (const BitField& field : fields) {
        waiting |= static_cast<std::uint64_t>(field.digits[row] - field.least) << count;
        count += field.width;
        std::memcpy(to, &waiting, sizeof waiting);
        to += count / 8;
        waiting >>= count / 8 * 8;
        count %= 8;
    }
}

std::uint32_t write_segment(std::span<const Column> columns, const Segments& segments, std::size_t segment,
                            BlobWriter& blob) {
    const std::size_t row_bytes = segments.row_bytes(segment);
    std::vector<std::uint32_t> heads(columns.size() + 1);
    std::vector<BitField> fields;
    fields.reserve(columns.size());
    std::uint32_t position = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const DigitRange range = segments.ranges(segment)[i];
        heads[i] = static_cast<std::uint32_t>(range.least) << position_bits | position;
        position = (position + range.width()) % (1 << position_bits);
        if (range.width() > 0) fields.push_back({&columns[i][segments.first_row(segment)], range.least, range.width()});
    }
    heads.back() = static_cast<std::uint32_t>(row_bytes) << position_bits | position;

    const std::size_t row_count = segments.row_count(segment);
    std::vector<std::uint8_t> rows(row_count * row_bytes + sizeof(std::uint64_t));
    for (std::size_t row = 0; row < row_count; ++row) write_row(fields, row, &rows[row * row_bytes]);
    rows.resize(row_count * row_bytes);

    const std::uint32_t offset = blob.add(heads).offset;
    blob.add(rows, row_overrun);
    return offset;
}

}  // namespace

PackedColumns pack_columns(std::span<const Column> columns, BlobWriter& blob) {
    assert(!columns.empty() && columns.front().size() >= 2);
    Segments trial(columns);
    Segments best = trial;
    for (std::size_t least = best.bytes(); trial.count() > 1;) {
        trial.double_length();
        if (const std::size_t bytes = trial.bytes(); bytes <= least) {
            least = bytes;
            best = trial;
        }
    }
    std::vector<std::uint32_t> offsets(best.count());
    for (std::size_t segment = 0; segment < offsets.size(); ++segment)
        offsets[segment] = write_segment(columns, best, segment, blob);
    return {blob.add(offsets).offset, static_cast<std::uint8_t>(best.bits())};
}

}  // namespace cubewarp::runtime
