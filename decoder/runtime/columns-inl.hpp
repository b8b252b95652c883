// Reads two rows of packed columns, a vector's worth of columns at a time. columns.hpp has the layout.
#if defined(CUBEWARP_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CUBEWARP_COLUMNS_INL
#undef CUBEWARP_COLUMNS_INL
#else
#define CUBEWARP_COLUMNS_INL
#endif

#include "decoder/codec/simd-inl.hpp"
#include "decoder/runtime/columns.hpp"

HWY_BEFORE_NAMESPACE();
namespace cubewarp::HWY_NAMESPACE {

// The digits of two rows.
struct DigitPair {
    Ints from, to;
};

class RowReader {
  public:
    // The second row is the first one or the next.
    HWY_INLINE RowReader(const runtime::Blob& blob, const runtime::PackedColumns& columns, std::size_t column_count,
                         std::uint32_t from, std::uint32_t to) {
        const std::uint32_t segment = (std::max(to, 1U) - 1) >> columns.segment_bits;
        heads_ = blob.at<std::uint32_t>(blob.at<std::uint32_t>(columns.segments)[segment]);
        const std::uint32_t* last_word = heads_ + column_count;
        const std::size_t row_bytes = *last_word >> runtime::position_bits;
        from_ = reinterpret_cast<const std::uint8_t*>(last_word + 1) +
                (from - (segment << columns.segment_bits)) * row_bytes;
        to_ = from_ + (to - from) * row_bytes;
    }

    // The next `count` columns, which must fit a vector. The other lanes get digits that mean nothing.
    //
    // Those columns lie within one vector's worth of the row. So each lane picks the two words that hold its bits, and
    // no gather is needed.
    HWY_INLINE DigitPair next(std::size_t count) {
        constexpr hn::RebindToUnsigned<IntTag> words;
        const auto heads = LoadU(words, heads_);
        const auto widths = And(Sub(LoadU(words, heads_ + 1), heads), Set(words, 31));
        const auto masks = Sub(Shl(Set(words, 1), widths), Set(words, 1));
        const auto starts = And(Sub(heads, Set(words, heads_[0] & ~7U)), Set(words, 32 * MaxLanes(words) - 1));
        const auto word = hn::ShiftRight<5>(starts);
        const auto picks = IndicesFromVec(words, word);
        const auto next_picks = IndicesFromVec(words, And(Add(word, Set(words, 1)), Set(words, MaxLanes(words) - 1)));
        const auto down = And(starts, Set(words, 31));
        // No shift may be by 32. The bit that 31 lets in is above any mask.
        const auto up = Min(Sub(Set(words, 32), down), Set(words, 31));
        const Ints least = hn::ShiftRight<runtime::position_bits>(BitCast(ints, heads));

        const auto digits_in = [&](const std::uint8_t* row) HWY_ATTR {
            const auto window = load_bytes(words, row + bit_ / 8);
            const auto low = TableLookupLanes(window, picks);
            const auto high = Lanes(words) > 1 ? TableLookupLanes(window, next_picks)
                                               : load_bytes(words, row + bit_ / 8 + sizeof(std::uint32_t));
            return Add(BitCast(ints, And(Or(Shr(low, down), Shl(high, up)), masks)), least);
        };
        const DigitPair digits{digits_in(from_), digits_in(to_)};
        bit_ += (heads_[count] - heads_[0]) % (1U << runtime::position_bits);
        heads_ += count;
        return digits;
    }

  private:
    const std::uint32_t* heads_;
    const std::uint8_t *from_, *to_;
    std::size_t bit_ = 0;
};

}  // namespace cubewarp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
