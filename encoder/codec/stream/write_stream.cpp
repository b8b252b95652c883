// The writer loses nothing: it derives residuals from whatever digits it is given. A track from fit_stream() brings the
// plan that makes those small. Any other is cut into spans of the most keys, and each takes the cheapest kind.
#include "encoder/codec/stream/write_stream.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/stream/fit_stream.hpp"
#include "encoder/codec/stream/schedule.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_scatter.hpp"
#include "encoder/codec/stream/write_span.hpp"

namespace cubewarp::stream {
namespace {

// A block costs four bytes and repeats a lattice, which at this many coded keys is under a hundredth of its size.
constexpr std::size_t block_coded_keys = 1024;

struct CodedSpan {
    Span header;
    BitWriter body;
};

// Cuts one track into spans.
class TrackCoder {
  public:
    TrackCoder(const Grid& grid, Schedules& schedules) : lattice_(grid), schedules_(schedules) {
        lattice_.levels = {1, 1, 1};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            lowest_[axis] = grid.origin[axis] >> 1;
            lattice_.origin[axis] = grid.origin[axis] & 1;
        }
    }

    // Nothing if the digits do not follow the plan, as when they were edited after fitting.
    std::optional<CodedSpan> curve(std::span<const Digits> digits, const CurvePlan& plan) const {
        if (plan.count > digits.size()) return std::nullopt;
        const auto coded = digits.first(plan.coded_count);
        const auto repeats = digits.subspan(plan.coded_count, plan.count - plan.coded_count);
        const auto same_chart = [&](const Digits& other) { return other.chart == coded.front().chart; };
        if (!std::ranges::all_of(coded, same_chart) || !std::ranges::equal(repeats, digits.first(repeats.size()))) {
            return std::nullopt;
        }
        SpanKind kind = repeats.empty() ? SpanKind::curve : SpanKind::cycle;
        if (coded.size() == 1) kind = SpanKind::hold;
        const LatticeKey first = key_of(coded.front());
        CodedSpan span{
            {lattice_, false, kind, plan.count, plan.coded_count, first.chart, first.coordinates, plan.style}, {}};
        if (kind != SpanKind::hold && !write_curve(span.body, coded, plan.style)) return std::nullopt;
        return span;
    }

    // The best span to start digits that come with no plan.
    CodedSpan any(std::span<const Digits> digits) const {
        const auto differs = [&](const Digits& other) { return other != digits.front(); };
        const auto nameable = digits.first(std::min(digits.size(), std::size_t{1} << max_number_width));
        const auto held = static_cast<std::uint32_t>(std::ranges::find_if(nameable, differs) - nameable.begin());
        const auto count = static_cast<std::uint32_t>(std::min(digits.size(), max_coded_keys));
        if (held >= count) return curve(digits, {held, 1, {}}).value();

        std::array<LatticeKey, max_coded_keys> keys;
        std::ranges::transform(digits.first(count), keys.begin(), [&](const Digits& each) { return key_of(each); });
        CodedSpan best{{lattice_, false, SpanKind::scatter, count, count, 0, {}, {}}, {}};
        write_scatter(best.body, lattice_.charts, std::span(keys).first(count));
        for (const Filter filter : {Filter::cubic, Filter::quintic, Filter::linear}) {
            std::optional<CodedSpan> span = curve(digits, {count, count, {filter, 0, {}}});
            if (span && span->body.size() < best.body.size()) best = std::move(*span);
        }
        return best;
    }

  private:
    LatticeKey key_of(const Digits& digits) const {
        return {{lowest_[0] + digits.axis[0], lowest_[1] + digits.axis[1], lowest_[2] + digits.axis[2]}, digits.chart};
    }

    // Returns false if some residual is not a whole number of the style's steps.
    bool write_curve(BitWriter& body, std::span<const Digits> digits, const CurveStyle& style) const {
        const auto order = Shear::orders[style.shear.order];
        std::array<IntTriple, max_coded_keys> points;
        for (std::size_t i = 0; i < digits.size(); ++i) {
            const auto offset = [&](std::size_t k) { return digits[i].axis[order[k]] - digits[0].axis[order[k]]; };
            points[i] = {{offset(0), offset(1) - second_share(style.shear, offset(0)),
                          offset(2) - third_share(style.shear, offset(0), offset(1))}};
        }
        std::array<IntTriple, max_coded_keys> residuals;
        std::size_t count = 0;
        for (const Prediction& prediction : schedules_.of(style.filter, digits.size())) {
            const auto residual = residual_to(points[prediction.key], prediction(points), style.step_bits);
            if (!residual) return false;
            residuals[count++] = *residual;
        }
        write_residuals(body, ContextRule::parent, std::span(residuals).first(count));
        return true;
    }

    Grid lattice_;
    Coordinates lowest_{};
    Schedules& schedules_;
};

// Gathers spans into blocks, and appends each block to the payload when it is full.
class BlockWriter {
  public:
    explicit BlockWriter(std::vector<std::uint8_t>& payload) : payload_(payload) {}

    // Returns the bits that the track took.
    std::size_t add(const CodedTrack& track) {
        const TrackCoder coder(track.grid, schedules_);
        std::span<const CurvePlan> plans = track.curves;
        std::size_t bits = 0;
        for (std::span<const Digits> rest = track.digits; !rest.empty();) {
            std::optional<CodedSpan> span = plans.empty() ? std::nullopt : coder.curve(rest, plans.front());
            // Once one plan has failed, the later ones no longer start at the right keys.
            plans = span ? plans.subspan(1) : plans.first(0);
            if (!span) span = coder.any(rest);
            span->header.starts_track = rest.size() == track.digits.size();
            // A hold names the lattice of a moving track the long way round, so a cycle of one key is shorter.
            if (span->header.starts_track && span->header.kind == SpanKind::hold && !plans.empty())
                span->header.kind = span->header.count > 1 ? SpanKind::cycle : SpanKind::curve;
            bits += add(*span);
            rest = rest.subspan(span->header.count);
        }
        return bits;
    }

    void close_block() {
        if (count_ == 0) return;
        const std::vector<std::uint8_t>& bytes = block_.finish();
        write_varint(payload_, count_);
        write_varint(payload_, static_cast<std::uint32_t>(bytes.size()));
        payload_.insert(payload_.end(), bytes.begin(), bytes.end());
        block_ = {};
        history_ = {};
        count_ = coded_count_ = 0;
    }

  private:
    std::size_t add(const CodedSpan& span) {
        if (coded_count_ + span.header.coded_count > block_coded_keys) close_block();
        const std::size_t start = block_.size();
        write_span(block_, count_ == 0, history_, span.header);
        block_.append(span.body);
        count_ += span.header.count;
        coded_count_ += span.header.coded_count;
        return block_.size() - start;
    }

    std::vector<std::uint8_t>& payload_;
    static inline thread_local Schedules schedules_;  // Pricing a track makes a writer for it alone.
    BitWriter block_;
    SpanHistory history_;
    std::uint32_t count_ = 0;
    std::uint32_t coded_count_ = 0;
};

}  // namespace
}  // namespace cubewarp::stream

namespace cubewarp {

void write_stream(std::span<const CodedTrack> tracks, std::vector<std::uint8_t>& payload) {
    stream::BlockWriter writer(payload);
    for (const CodedTrack& track : tracks) writer.add(track);
    writer.close_block();
}

std::size_t stream_bits(const CodedTrack& track) {
    std::vector<std::uint8_t> unused;
    return stream::BlockWriter(unused).add(track);
}

}  // namespace cubewarp
