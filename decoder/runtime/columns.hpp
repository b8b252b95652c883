// Columns of integers in as few bits as their ranges need, in a form that a vector can still read at any row.
//
// The rows are cut into segments. Within one, a column counts up from its least value, in just enough bits to reach its
// greatest. So a joint that lies still for a while takes no bits there, and one sudden turn widens only its own
// segment.
//
// A segment has a head for each column, one more word, and then its rows, each in whole bytes. It repeats the first row
// of the next, so that two neighbouring rows are always in one segment.
#pragma once

#include <cstdint>
#include <span>

#include "decoder/runtime/blob.hpp"
#include "decoder/runtime/pose_layout.hpp"

namespace cubewarp::runtime {

// A head's low bits say where the column starts in a row, modulo their range, and so the next head says how wide it is.
// Its high bits are the column's least value. The last word has the end of the last column, and a row's bytes.
constexpr int position_bits = 9;
constexpr int digit_bits = 32 - position_bits;
constexpr std::int32_t max_digit = (1 << (digit_bits - 1)) - 1;  // Also the most below zero.

static_assert(widest_vector * digit_bits + 7 < 1 << position_bits, "a vector's columns must not wrap round");

struct PackedColumns {
    std::uint32_t segments = 0;     // In the blob: the offset of each.
    std::uint8_t segment_bits = 0;  // A segment has two to this power steps from row to row.
};

using Column = std::span<const std::int32_t>;

// The columns have one length, which is at least two. Their segments get whichever length makes them smallest.
PackedColumns pack_columns(std::span<const Column> columns, BlobWriter& blob);

}  // namespace cubewarp::runtime
