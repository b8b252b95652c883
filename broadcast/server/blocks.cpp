// A file stores a clip track by track, and a broadcast needs it moment by moment. Each block takes a slice of every
// column. A slice of a coded track is written again from its digits, on the same grid, so nothing is rounded twice.
#include "broadcast/server/blocks.hpp"

#include <cassert>
#include <map>

#include "broadcast/protocol/xor_keys.hpp"
#include "encoder/codec/byte_writer.hpp"
#include "encoder/codec/vectors/vector_digits.hpp"
#include "encoder/codec/write_payload.hpp"

namespace cubewarp::broadcast {
namespace {

bool holds_coded_vectors(const Document& document, const Accessor& values) {
    PayloadInfo info;
    return values.has_view() && !values.is_sparse() && values.width == 3 && values.component == Component::float32 &&
           document.views[values.dense.view].compression == cubewarp_extension &&
           inspect_payload(document.views[values.dense.view].payload, info) == Status::ok && info.mode == Mode::vectors;
}

void append_payload(const std::vector<std::uint8_t>& payload, std::vector<std::uint8_t>& block) {
    write_varint(block, static_cast<std::uint32_t>(payload.size()));
    block.insert(block.end(), payload.begin(), payload.end());
}

// A cubic key is an in-tangent, a value and an out-tangent. A payload takes the tangents as they are, apart from the
// digits.
void append_tangents(std::span<const std::uint8_t> keys, std::size_t key_size, std::vector<std::uint8_t>& tangents) {
    const std::size_t element_size = key_size / 3;
    for (std::size_t at = 0; at < keys.size(); at += key_size) {
        const auto key = keys.subspan(at, key_size);
        std::ranges::copy(key.first(element_size), std::back_inserter(tangents));
        std::ranges::copy(key.last(element_size), std::back_inserter(tangents));
    }
}

}  // namespace

ClipCutter::ClipCutter(const Document& document, const Scene& scene, std::size_t clip, DigitCache& digits)
    : document_(document), scene_(scene), clip_(clip), samplers_(scene.clips[clip].samplers.size()) {
    add_time_columns();
    // A payload's cubic keys come last.
    const std::vector<Sampler>& samplers = scene.clips[clip].samplers;
    for (const bool cubic : {false, true}) {
        for (std::size_t i = 0; i < samplers.size(); ++i) {
            if ((samplers[i].interpolation == Interpolation::cubic) == cubic) add_value_column(i, digits);
        }
    }
}

// Samplers with equal times share a column, even if the file stores them apart.
void ClipCutter::add_time_columns() {
    std::map<std::vector<float>, std::size_t> column_of_times;
    for (std::size_t i = 0; i < samplers_.size(); ++i) {
        const Sampler& sampler = scene_.clips[clip_].samplers[i];
        const Accessor& values = scene_.accessors[sampler.output];
        const bool readable = scene_.has(sampler.input, 1) && values.readable();
        std::vector<float> times = readable ? scene_.accessors[sampler.input].read<float>() : std::vector<float>();
        const auto is_finite = [](float time) { return std::isfinite(time); };
        if (!readable || !std::ranges::all_of(times, is_finite) || !std::ranges::is_sorted(times) ||
            values.count % times.size() != 0) {
            throw Error(pointer_to("animations", clip_) + pointer_to("samplers", i),
                        "needs times that rise, and as many keys, in a form that this build can read");
        }
        const auto [entry, is_new] = column_of_times.emplace(times, times_.size());
        samplers_[i].times = entry->second;
        if (!is_new) continue;
        columns_.push_back({sampler.input, times_.size(), 1, {}, xor_keys});
        times_.push_back(std::move(times));
    }
}

void ClipCutter::add_value_column(std::size_t sampler, DigitCache& digits) {
    const Sampler& stored = scene_.clips[clip_].samplers[sampler];
    const bool cubic = stored.interpolation == Interpolation::cubic;
    const Accessor& values = scene_.accessors[stored.output];
    const std::size_t times = samplers_[sampler].times;
    Column column{stored.output, times, values.count / times_[times].size(), {}, xor_keys};

    if (column.per_key == (cubic ? 3 : 1)) column.coded = find_digits(document_, values, cubic, digits);
    if (column.coded.grid != nullptr)
        column.source = values.dense.element_size == sizeof(Quat) ? float_rotations : short_rotations;
    if (!cubic && column.per_key == 1 && holds_coded_vectors(document_, values)) column.source = coded_vectors;
    samplers_[sampler].values = columns_.size();
    columns_.push_back(column);
}

double ClipCutter::duration() const {
    float last = 0;
    for (const std::vector<float>& times : times_) last = std::max(last, times.back());
    return last;
}

void ClipCutter::describe(std::size_t first_accessor, Json& manifest) const {
    Json animation = array_member(document_.json, "animations")[clip_];
    for (std::size_t i = 0; i < samplers_.size(); ++i) {
        animation["samplers"][i]["input"] = first_accessor + samplers_[i].times;
        animation["samplers"][i]["output"] = first_accessor + samplers_[i].values;
    }
    Json accessors = Json::array();
    Json columns = Json::array();
    for (const Column& column : columns_) {
        accessors.push_back(array_member(document_.json, "accessors")[column.accessor]);
        for (const char* key : {"bufferView", "byteOffset", "sparse"}) accessors.back().erase(key);
        columns.push_back({column.times, column.source});
    }
    set(manifest, "animation", std::move(animation));
    set(manifest, "accessors", std::move(accessors));
    set(manifest, "columns", std::move(columns));
}

std::vector<std::uint8_t> ClipCutter::keys_of(const Column& column, std::size_t first, std::size_t count) const {
    const Accessor& accessor = scene_.accessors[column.accessor];
    std::vector<std::uint8_t> bytes(count * column.per_key * accessor.dense.element_size);
    accessor.read_bytes(first * column.per_key, bytes);
    return bytes;
}

ClipBlock ClipCutter::cut(const TimeSlot& slot) const {
    ClipBlock block;
    std::vector<std::pair<std::size_t, std::size_t>> ranges;
    for (const std::vector<float>& times : times_) {
        const auto [first, count] = ranges.emplace_back(keys_of_slot(times, slot));
        assert(count > 0);
        write_varint(block.bytes, static_cast<std::uint32_t>(first));
        write_varint(block.bytes, static_cast<std::uint32_t>(count));
        block.frames = std::max(block.frames, static_cast<std::uint32_t>(count));
    }

    // XOR keys go straight into the block. The rest are gathered, to follow as one payload for each source.
    std::array<std::vector<CodedTrack>, source_count> tracks;
    std::array<std::vector<std::uint8_t>, source_count> tangents;
    std::vector<vectors::FittedTrack> vector_tracks;
    for (const Column& column : columns_) {
        const auto [first, count] = ranges[column.times];
        const std::vector<std::uint8_t> keys = keys_of(column, first, count);
        const std::size_t key_size = keys.size() / count;
        if (column.source == xor_keys) {
            write_xor_keys(keys, key_size, block.bytes);
            continue;
        }
        if (column.source == coded_vectors) {
            vector_tracks.push_back(
                vectors::recode_vectors(scene_.accessors[column.accessor].slice(first, count).read<Float3>()));
            continue;
        }
        const auto digits = column.coded.digits.subspan(first, count);
        tracks[column.source].push_back({*column.coded.grid, {digits.begin(), digits.end()}});
        if (column.per_key == 3) append_tangents(keys, key_size, tangents[column.source]);
    }
    for (const KeySource source : {float_rotations, short_rotations}) {
        const PayloadKind kind{Mode::rotations, Layout::stream,
                               source == float_rotations ? Format::float32 : Format::snorm16};
        if (!tracks[source].empty()) append_payload(write_payload(kind, tracks[source], tangents[source]), block.bytes);
    }
    std::vector<const vectors::FittedTrack*> pointers(vector_tracks.size());
    for (std::size_t i = 0; i < pointers.size(); ++i) pointers[i] = &vector_tracks[i];
    if (!pointers.empty()) append_payload(vectors::write_tracks(pointers), block.bytes);
    return block;
}

}  // namespace cubewarp::broadcast
