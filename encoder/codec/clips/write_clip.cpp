#include "encoder/codec/clips/write_clip.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/clips/write_timeline.hpp"
#include "encoder/codec/stream/write_residuals.hpp"
#include "encoder/codec/stream/write_span.hpp"
#include "encoder/codec/write_payload.hpp"

namespace cubewarp::clips {
namespace {

// The counterpart of the reader's Runs. `write(i)` writes item i if it is not as expected, and says whether it did.
template <class Write>
void write_runs(stream::BitWriter& writer, std::size_t count, Write write) {
    std::uint32_t run = 0;
    for (std::size_t i = 0; i < count; ++i) {
        stream::BitWriter item;
        if (!write(i, item)) {
            ++run;
            continue;
        }
        writer.number(std::exchange(run, 0), run_order);
        writer.append(item);
    }
    if (run > 0) writer.number(run, run_order);
}

class ClipWriter {
  public:
    explicit ClipWriter(std::span<const ClipChannel> channels) : channels_(channels) {
        std::map<const FittedKeys*, std::size_t> latest;
        for (std::size_t i = 0; i < channels.size(); ++i) {
            const FittedKeys* fitted = channels[i].fitted;
            const auto earlier = latest.find(fitted);
            const bool is_twin = fitted != nullptr && fitted->storage > Storage::rest && earlier != latest.end();
            twin_distances_.push_back(is_twin ? static_cast<std::uint32_t>(i - earlier->second) : 0);
            latest[fitted] = i;
        }
    }

    std::vector<std::uint8_t> write() {
        list_.number(static_cast<std::uint32_t>(channels_.size()), count_order);
        write_targets();
        write_states();
        write_timelines();
        for (std::size_t i = 0; i < channels_.size(); ++i) write_channel(i);
        write_bundle();
        for (std::size_t i = 0; i < channels_.size(); ++i) finish_channel(i);

        const std::uint64_t size =
            timeline_offset({0, static_cast<std::uint32_t>(channels_.size()), 0}, timelines_.size()) +
            sizeof(float) * float_count_;
        if (size > UINT32_MAX || float_count_ >= 1U << 28)
            throw std::length_error("the clip is too large for one payload");
        std::vector<std::uint8_t> payload =
            write_header({Mode::clip, Layout::stream, Format::float32}, static_cast<std::size_t>(size / sizeof(float)));
        const auto add_size = [&](const std::vector<std::uint8_t>& bytes) {
            write_varint(payload, static_cast<std::uint32_t>(bytes.size()));
        };
        const auto add_bytes = [&](const std::vector<std::uint8_t>& bytes) {
            payload.insert(payload.end(), bytes.begin(), bytes.end());
        };
        for (const std::vector<std::uint8_t>* section : {&list_.finish(), &std::as_const(plain_), &heads_.finish()}) {
            add_size(*section);
            add_bytes(*section);
        }
        for (std::size_t strand = 0; strand + 1 < strand_count; ++strand) add_size(strands_[strand].finish());
        for (stream::BitWriter& strand : strands_) add_bytes(strand.finish());
        return payload;
    }

  private:
    Property property_of(std::size_t i) const {
        return channels_[i].source != nullptr ? channels_[i].source->property : Property::translation;
    }

    Storage storage_of(std::size_t i) const {
        if (channels_[i].fitted == nullptr) return Storage::absent;
        return twin_distances_[i] > 0 ? Storage::twin : channels_[i].fitted->storage;
    }

    bool has_own_times(std::size_t i) const {
        return storage_of(i) > Storage::constant && storage_of(i) != Storage::twin;
    }

    void write_targets() {
        std::array<TargetStep, 4> steps = first_target_steps;
        std::uint32_t node = 0;
        Property property = Property::translation;
        write_runs(list_, channels_.size(), [&](std::size_t i, stream::BitWriter& item) {
            const std::uint32_t next = channels_[i].fitted != nullptr ? channels_[i].node : node;
            const TargetStep step{static_cast<std::int32_t>(next - node), property_of(i)};
            TargetStep& expected = steps[static_cast<std::size_t>(property)];
            node = next;
            property = step.property;
            if (step == expected) return false;
            expected = step;
            item.signed_number(step.node_change, node_order);
            item.bits(static_cast<std::uint32_t>(step.property), 2);
            return true;
        });
    }

    void write_states() {
        std::array<RecentStates, 4> states{first_states, first_states, first_states, first_states};
        write_runs(list_, channels_.size(), [&](std::size_t i, stream::BitWriter& item) {
            const ClipChannel& channel = channels_[i];
            const std::uint8_t state = state_of(
                storage_of(i), channel.source != nullptr ? channel.source->easing : Easing::linear, channel.listed);
            RecentStates& recent = states[static_cast<std::size_t>(property_of(i))];
            const auto place = static_cast<unsigned>(std::ranges::find(recent, state) - recent.begin());
            if (place == 0) return false;
            item.unary(place - 1, 3);
            if (place == recent.size()) item.bits(state, state_bits);
            move_to_front(recent, std::min<std::size_t>(place, recent.size() - 1), state);
            return true;
        });
    }

    void write_timelines() {
        std::vector<float> ends;
        for (const ClipChannel& channel : channels_) {
            if (channel.fitted == nullptr) continue;
            if (ends.empty()) ends = {channel.times.front(), channel.times.back()};
            ends = {std::min(ends[0], channel.times.front()), std::max(ends[1], channel.times.back())};
        }
        if (!ends.empty() && ends[0] == ends[1]) ends.pop_back();

        std::map<std::vector<float>, std::uint32_t> known;
        const auto index_of = [&](std::vector<float> times) {
            const auto [entry, is_new] = known.emplace(std::move(times), timelines_.size());
            if (is_new) timelines_.push_back(entry->first);
            return entry->second;
        };
        if (!ends.empty()) index_of(ends);
        for (std::size_t i = 0; i < channels_.size(); ++i)
            timeline_of_.push_back(has_own_times(i) ? index_of({channels_[i].times.begin(), channels_[i].times.end()})
                                                    : 0);

        heads_.number(static_cast<std::uint32_t>(timelines_.size()), 0);
        for (const std::vector<float>& times : timelines_) {
            write_timeline(times, heads_, plain_);
            float_count_ += times.size();
        }
    }

    void write_channel(std::size_t i) {
        const Storage storage = storage_of(i);
        if (storage == Storage::twin) heads_.number(twin_distances_[i] - 1, index_order);
        if (storage == Storage::absent || storage == Storage::twin) return;
        const SourceKeys& source = *channels_[i].source;
        const FittedKeys& fitted = *channels_[i].fitted;
        if (has_own_times(i)) {
            const bool changes = std::exchange(moving_timeline_, timeline_of_[i]) != timeline_of_[i];
            heads_.flag(changes);
            if (changes) heads_.number(timeline_of_[i], index_order);
        }
        if (source.property == Property::weights)
            heads_.number(static_cast<std::uint32_t>(source.width - 1), index_order);
        if (storage == Storage::rest) return;

        const std::size_t key_count = timelines_[timeline_of_[i]].size();
        float_count_ += key_count * source.width * (source.easing == Easing::cubic ? 3 : 1);
        plain_.insert(plain_.end(), fitted.constant.begin(), fitted.constant.end());
        if (storage == Storage::exact) write_floats(source.values, plain_);
        for (const FittedPoints& curve : fitted.curves) {
            if (bundle_.size() == bundle_lanes ||
                (!bundle_.empty() && bundle_.front()->residuals.size() != curve.residuals.size()))
                write_bundle();
            bundle_.push_back(&curve);
            write_curve_head(curve, source.property == Property::rotation && storage == Storage::curve
                                        ? &fitted.reference
                                        : nullptr);
        }
    }

    void write_curve_head(const FittedPoints& curve, const LatticePoint* reference) {
        int& last_code = reference != nullptr ? rotation_step_code_ : plain_step_code_;
        heads_.signed_number((curve.step_code - std::exchange(last_code, curve.step_code)) / 2, step_order);
        write_style(heads_, curve.style);
        if (reference != nullptr) {
            heads_.bits(reference->chart, chart_bits);
            for (const std::int32_t steps : reference->steps)
                heads_.bits(stream::zigzag(steps), reference_bits(curve.step_code));
            return;
        }
        std::array<std::uint32_t, 3> cells{};
        for (std::size_t axis = 0; axis < 3; ++axis)
            cells[axis] = stream::zigzag(curve.origin[axis] >> curve.style.step_bits);
        const unsigned width = stream::bit_length(cells[0] | cells[1] | cells[2]);
        heads_.bits(width, origin_width_bits);
        for (std::size_t axis = 0; axis < 3 && width > 0; ++axis) {
            heads_.flag(cells[axis] != 0);
            if (cells[axis] != 0) heads_.bits(cells[axis], width);
        }
    }

    void write_bundle() {
        if (bundle_.empty()) return;
        const std::size_t count = bundle_.front()->residuals.size();
        const std::size_t steps = block_steps(static_cast<std::uint32_t>(count + 1));
        for (std::size_t start = 0; start < count; start += steps) {
            for (std::size_t lane = 0; lane < bundle_.size(); ++lane)
                write_residuals(strands_[lane % strand_count], stream::ContextRule::parent,
                                std::span(bundle_[lane]->residuals).subspan(start, std::min(steps, count - start)));
        }
        bundle_.clear();
    }

    void finish_channel(std::size_t i) {
        if (!has_own_times(i)) return;
        const SourceKeys& source = *channels_[i].source;
        if (storage_of(i) != Storage::exact)
            write_patches(heads_, channels_[i].fitted->patches, channels_[i].times.size(),
                          source.property == Property::rotation);
        if (source.easing != Easing::cubic) return;
        const bool has_tangents = std::ranges::any_of(source.tangents, [](float x) { return x != 0; });
        heads_.flag(has_tangents);
        if (has_tangents) write_floats(source.tangents, plain_);
    }

    std::span<const ClipChannel> channels_;
    std::vector<std::uint32_t> twin_distances_, timeline_of_;  // By channel.
    std::vector<std::vector<float>> timelines_;
    std::uint64_t float_count_ = 0;

    stream::BitWriter list_, heads_;
    std::vector<std::uint8_t> plain_;
    std::array<stream::BitWriter, strand_count> strands_;
    std::vector<const FittedPoints*> bundle_;
    std::uint32_t moving_timeline_ = 1;
    int rotation_step_code_ = first_rotation_step_code, plain_step_code_ = first_plain_step_code;
};

}  // namespace

std::vector<std::uint8_t> write_clip(std::span<const ClipChannel> channels) {
    return ClipWriter(channels).write();
}

}  // namespace cubewarp::clips
