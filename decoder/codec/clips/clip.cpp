// Reads a clip in passes: its counts, its channels' targets, their states, the timelines, the keys, and what patches
// them. The table in the destination is all the memory that it needs between them.
#include "decoder/codec/clips/clip.hpp"

#include "decoder/codec/clips/bundle.hpp"
#include "decoder/codec/clips/finish.hpp"
#include "decoder/codec/clips/timeline.hpp"

#include <cassert>

namespace cubewarp::clips {
namespace {

// So that its length in bits fits a 32-bit size_t.
constexpr std::size_t max_payload_bytes = 1 << 28;

// Whether the reader stopped within the last byte of the bits that end at `end`.
Status status_at_end(std::size_t position, std::size_t end) {
    if (position > end) return Status::truncated;
    return end - position < 8 ? Status::ok : Status::excess_bytes;
}

// A list in which most items are as expected: the length of a run of those, then one that is not, and so on. Calls
// `change(item)` for each that is not, and then `take(item)` for all. Returns false if a run is too long.
template <class Change, class Take>
bool read_runs(stream::BitReader& reader, std::span<ChannelEntry> items, Change change, Take take) {
    for (auto item = items.begin(); item != items.end();) {
        const std::uint32_t run = reader.number(run_order);
        if (run > static_cast<std::size_t>(items.end() - item)) return false;
        for (const auto end = item + run; item != end; ++item) take(*item);
        if (item == items.end()) break;
        change(*item);
        take(*item++);
    }
    return true;
}

LatticePoint read_code(stream::Fields fields, unsigned bits) {
    LatticePoint code{code_resolution(bits), {}, fields.bits(chart_bits)};
    for (std::int32_t& steps : code.steps) steps = stream::unzigzag(fields.bits(bits));
    return code;
}

class ClipReader {
  public:
    ClipReader(std::span<const std::uint8_t> list, std::span<const std::uint8_t> heads,
               std::span<const std::uint8_t> plain, Strands& strands, std::span<std::uint8_t> destination,
               std::span<Lattice> lattices)
        : list_(list),
          heads_(heads),
          plain_(plain),
          strands_(strands),
          destination_(destination),
          lattices_(lattices) {}

    Status read() {
        for (const auto pass :
             {&ClipReader::read_counts, &ClipReader::read_targets, &ClipReader::read_states,
              &ClipReader::read_timelines, &ClipReader::read_channels, &ClipReader::finish_channels}) {
            const Status status = (this->*pass)();
            // Bits past a section's end read as zeros, and whatever a pass made of those is not the cause.
            if (list_.position() > list_.size() || heads_.position() > heads_.size()) return Status::truncated;
            if (status != Status::ok) return status;
        }
        for (const Status status : {plain_.status(), status_at_end(list_.position(), list_.size()),
                                    status_at_end(heads_.position(), heads_.size())}) {
            if (status != Status::ok) return status;
        }
        if (!plain_.rest().empty()) return Status::excess_bytes;
        return used_ == destination_.size() ? Status::ok : Status::wrong_size;
    }

  private:
    static constexpr std::uint32_t no_room = UINT32_MAX;

    // The offset of the next bytes of the destination.
    std::uint32_t take(std::uint64_t bytes) {
        if (bytes > destination_.size() - used_) return no_room;
        used_ += static_cast<std::uint32_t>(bytes);
        return used_ - static_cast<std::uint32_t>(bytes);
    }

    template <class Entry>
    void put(std::uint64_t offset, const Entry& entry) {
        std::memcpy(&destination_[static_cast<std::size_t>(offset)], &entry, sizeof entry);
    }
    // Entries are changed in place. A copy of a whole one would wait for each narrow store to it.
    std::span<ChannelEntry> channels() const {
        return {reinterpret_cast<ChannelEntry*>(destination_.data() + channel_offset(0)), header_.channel_count};
    }
    std::size_t index_of(const ChannelEntry& entry) const {
        return static_cast<std::size_t>(&entry - channels().data());
    }
    TimelineEntry timeline(std::uint32_t index) const {
        return entry_at<TimelineEntry>(destination_, timeline_offset(header_, index));
    }
    float* floats(std::uint64_t offset) const { return reinterpret_cast<float*>(destination_.data() + offset); }

    Status read_counts() {
        header_ = {0, list_.number(count_order), heads_.number(0)};
        if (take(timeline_offset(header_, header_.timeline_count)) == no_room) return Status::wrong_size;
        put(0, header_);
        return Status::ok;
    }

    Status read_targets() {
        std::array<TargetStep, 4> steps = first_target_steps;
        std::uint32_t node = 0;
        Property property = Property::translation;
        const auto change = [&](const ChannelEntry& /*entry*/) {
            steps[static_cast<std::size_t>(property)] = {stream::unzigzag(list_.number(node_order)),
                                                         static_cast<Property>(list_.fields().bits(2))};
        };
        const auto take = [&](ChannelEntry& entry) {
            const TargetStep& step = steps[static_cast<std::size_t>(property)];
            node += static_cast<std::uint32_t>(step.node_change);
            property = step.property;
            entry.node = node;
            entry.property = property;
        };
        return read_runs(list_, channels(), change, take) ? Status::ok : Status::bad_data;
    }

    Status read_states() {
        std::array<RecentStates, 4> states{first_states, first_states, first_states, first_states};
        const auto change = [&](const ChannelEntry& entry) {
            RecentStates& recent = states[static_cast<std::size_t>(entry.property)];
            const std::size_t place = 1 + list_.fields().unary(3);
            const bool is_new = place == recent.size();
            move_to_front(recent, is_new ? place - 1 : place,
                          is_new ? static_cast<std::uint8_t>(list_.fields().bits(state_bits)) : recent[place]);
        };
        const auto take = [&](ChannelEntry& entry) {
            const std::uint8_t state = states[static_cast<std::size_t>(entry.property)][0];
            entry.storage = static_cast<Storage>(state & 7);
            entry.easing = static_cast<Easing>(state >> 3 & 3);
            entry.listed = state >> 5;
        };
        return read_runs(list_, channels(), change, take) ? Status::ok : Status::bad_data;
    }

    static bool is_possible(const ChannelEntry& entry) {
        if (entry.storage > Storage::twin || entry.easing > Easing::cubic) return false;
        if (entry.storage == Storage::absent) return entry.listed != 0;
        if (entry.storage == Storage::rest) return entry.listed == 0 && entry.property != Property::weights;
        return entry.storage != Storage::components || entry.property == Property::rotation;
    }

    Status read_timelines() {
        for (std::uint32_t index = 0; index < header_.timeline_count; ++index) {
            const std::uint32_t count = heads_.number(count_order) + 1;
            const TimelineEntry entry{count, take(std::uint64_t{count} * sizeof(float))};
            if (entry.times == no_room) return Status::wrong_size;
            put(timeline_offset(header_, index), entry);
            if (const Status status = read_timeline(heads_, plain_, {floats(entry.times), count}); status != Status::ok)
                return status;
        }
        return Status::ok;
    }

    Status read_channels() {
        const TimelineEntry still = header_.timeline_count > 0 ? timeline(0) : TimelineEntry{};
        for (ChannelEntry& entry : channels()) {
            if (!is_possible(entry)) return Status::bad_data;
            entry.values = 0;
            entry.width = entry.property == Property::rotation ? 4 : 3;
            entry.key_count = still.key_count;
            entry.times = still.times;
            if (entry.storage == Storage::rest && still.key_count > 0) continue;  // Most channels are.
            if (const Status status = read_channel(entry); status != Status::ok) return status;
        }
        return decode_pending();
    }

    Status read_twin(ChannelEntry& entry) {
        const std::size_t index = index_of(entry);
        const std::uint32_t back = heads_.number(index_order) + 1;
        if (back > index) return Status::bad_data;
        const ChannelEntry& other = channels()[index - back];
        if (!other.has_values() || other.property != entry.property || other.easing != entry.easing)
            return Status::bad_data;
        entry = {entry.node,      entry.property, entry.easing, entry.storage, entry.listed,
                 other.key_count, other.width,    other.times,  other.values};
        if (!lattices_.empty()) lattices_[index] = lattices_[index - back];
        return Status::ok;
    }

    Status read_channel(ChannelEntry& entry) {
        if (entry.storage == Storage::absent) {
            entry.key_count = entry.width = entry.times = 0;
            return Status::ok;
        }
        if (entry.storage == Storage::twin) return read_twin(entry);

        // What does not move has the first timeline. What does mostly has the same as the last that did.
        const bool moves = entry.storage > Storage::constant;
        if (moves && heads_.fields().flag()) moving_timeline_ = heads_.number(index_order);
        const std::uint32_t index = moves ? moving_timeline_ : 0;
        if (index >= header_.timeline_count) return Status::bad_data;
        entry.key_count = timeline(index).key_count;
        entry.times = timeline(index).times;
        if (entry.property == Property::weights) entry.width = heads_.number(index_order) + 1;

        // Each factor is under 2^31, so their product does not wrap round.
        entry.values = take(entry.key_count * entry.key_floats() * sizeof(float));
        if (entry.values == no_room) return Status::wrong_size;
        if (entry.storage == Storage::constant) return read_constant(entry);
        if (entry.storage != Storage::exact) return read_curves(entry);
        for (std::size_t key = 0; key < entry.key_count; ++key)
            read_floats(plain_, {floats(entry.value_offset()) + key * entry.key_floats(), entry.width});
        return plain_.status();
    }

    Status read_constant(const ChannelEntry& entry) {
        const std::span value(floats(entry.value_offset()), entry.width);
        if (entry.property == Property::rotation) {
            std::uint64_t word = plain_.byte();
            const std::size_t size = word & 3;
            for (std::size_t i = 1; i < least_constant_bytes + size; ++i)
                word |= std::uint64_t{plain_.byte()} << (8 * i);
            std::size_t position = 0;
            const Quat rotation = rotation_of(read_code({word >> 2, position}, constant_code_bits[size]));
            std::copy(rotation.begin(), rotation.end(), value.begin());
        } else {
            const int step_code = plain_.byte() * step_codes_per_octave;
            if (plain_.status() == Status::ok && !is_step_code(step_code)) return Status::bad_grid;
            for (float& component : value) component = length_of(plain_.signed_varint(), step_of(step_code));
        }
        for (std::size_t key = 1; key < entry.key_count; ++key)
            copy_value(value.data(), value.size(), 1, value.data() + key * entry.key_floats());
        return plain_.status();
    }

    Status read_curves(const ChannelEntry& entry) {
        if (entry.key_count < 2) return Status::bad_data;
        const bool is_rotation = entry.property == Property::rotation && entry.storage == Storage::curve;
        const std::size_t most = is_rotation ? 4 : 3;
        for (std::size_t first = 0; first < entry.width; first += most) {
            if (bundle_.curve_count == bundle_lanes || bundle_.key_count != entry.key_count) {
                if (const Status status = decode_pending(); status != Status::ok) return status;
            }
            bundle_.key_count = entry.key_count;
            CurveHead& curve = bundle_.curves[bundle_.curve_count++];
            curve = {.is_rotation = is_rotation,
                     .values = floats(entry.value_offset()) + first,
                     .stride = static_cast<std::size_t>(entry.key_floats()),
                     .width = std::min<std::size_t>(most, entry.width - first)};
            if (const Status status = read_curve_head(curve); status != Status::ok) return status;
            if (is_rotation && !lattices_.empty()) lattices_[index_of(entry)] = {curve.reference, curve.step};
        }
        return Status::ok;
    }

    Status read_curve_head(CurveHead& curve) {
        int& step_code = curve.is_rotation ? rotation_step_code_ : plain_step_code_;
        step_code += 2 * stream::unzigzag(heads_.number(step_order));
        // A rotation's square must stay finite.
        if (!is_step_code(step_code) || (curve.is_rotation && step_code > unit_step_code)) return Status::bad_grid;
        curve.step = step_of(step_code);
        if (!read_style(heads_, curve.style)) return Status::bad_data;

        if (curve.is_rotation) {
            const unsigned bits = reference_bits(step_code);
            LatticePoint code{code_resolution(bits), {}, heads_.fields().bits(chart_bits)};
            for (std::int32_t& steps : code.steps) steps = stream::unzigzag(heads_.fields().bits(bits));
            curve.reference = rotation_of(code);
            return Status::ok;
        }
        const unsigned width = heads_.fields().bits(origin_width_bits);
        for (std::int32_t& coordinate : curve.origin) {
            if (width == 0 || !heads_.fields().flag()) continue;
            coordinate = static_cast<std::int32_t>(
                static_cast<std::uint32_t>(stream::unzigzag(heads_.fields().bits(width))) << curve.style.step_bits);
        }
        return Status::ok;
    }

    Status decode_pending() {
        const bool sound = bundle_.curve_count == 0 || decode_bundle(bundle_, strands_, orders_);
        bundle_.curve_count = 0;
        const auto overran = [&](std::size_t position) { return position > strands_.bytes.size(); };
        if (std::any_of(strands_.positions.begin(), strands_.positions.end(), overran)) return Status::truncated;
        return sound ? Status::ok : Status::bad_data;
    }

    Status finish_channels() {
        for (const ChannelEntry& entry : channels()) {
            if (!entry.has_values() || entry.storage == Storage::twin) continue;
            if (entry.storage == Storage::constant && entry.easing != Easing::cubic) continue;
            if (entry.storage == Storage::components && (lattices_.empty() || entry.easing == Easing::cubic)) {
                for (std::size_t key = 0; key < entry.key_count; ++key)
                    normalise_key(floats(entry.value_offset()) + key * entry.key_floats());
            }
            if (const Status status = finish_channel(entry, heads_, plain_, floats(entry.values)); status != Status::ok)
                return status;
        }
        return Status::ok;
    }

    stream::BitReader list_, heads_;
    ByteReader plain_;
    Strands& strands_;
    std::span<std::uint8_t> destination_;
    std::span<Lattice> lattices_;  // Empty unless they are wanted.
    std::uint32_t used_ = 0;

    TableHeader header_{};
    std::uint32_t moving_timeline_ = 1;
    int rotation_step_code_ = first_rotation_step_code, plain_step_code_ = first_plain_step_code;
    Bundle bundle_;  // The curves that wait for their bundle to fill.
    stream::DecodeOrderCache orders_;
};

}  // namespace

Status decode(ByteReader reader, std::span<std::uint8_t> destination) {
    return decode_on_lattices(reader, destination, {});
}

Status decode_on_lattices(ByteReader reader, std::span<std::uint8_t> destination, std::span<Lattice> lattices) {
    assert(lattices.empty() || lattices.size() >= destination.size() / sizeof(ChannelEntry));
    if (reader.rest().size() > max_payload_bytes) return Status::bad_data;
    const auto list = reader.bytes(reader.varint());
    const auto plain = reader.bytes(reader.varint());
    const auto heads = reader.bytes(reader.varint());
    std::array<std::uint64_t, strand_count + 1> starts{};  // In bytes. The last strand takes what is left.
    for (std::size_t strand = 1; strand < strand_count; ++strand) starts[strand] = starts[strand - 1] + reader.varint();
    starts.back() = reader.rest().size();
    if (reader.status() != Status::ok) return reader.status();
    if (starts[strand_count - 1] > starts.back()) return Status::truncated;

    Strands strands{stream::BitReader(reader.rest())};
    for (std::size_t strand = 0; strand < strand_count; ++strand)
        strands.positions[strand] = static_cast<std::size_t>(8 * starts[strand]);
    Status status = ClipReader(list, heads, plain, strands, destination, lattices).read();
    for (std::size_t strand = 0; strand < strand_count && status == Status::ok; ++strand)
        status = status_at_end(strands.positions[strand], static_cast<std::size_t>(8 * starts[strand + 1]));
    return status;
}

}  // namespace cubewarp::clips
