#include "broadcast/server/blocks.hpp"

#include <map>

#include "broadcast/protocol/residue.hpp"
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

}  // namespace

ClipCutter::ClipCutter(const Document& document, const Scene& scene, std::size_t clip, runtime::DigitCache& digits)
    : document_(document), scene_(scene), clip_(clip), samplers_(scene.clips[clip].samplers.size()) {
    const std::vector<Sampler>& samplers = scene.clips[clip].samplers;
    std::map<std::vector<float>, std::size_t> known_times;
    for (std::size_t i = 0; i < samplers.size(); ++i) {
        const std::size_t input = samplers[i].input;
        const bool readable = scene.has(input, 1) && scene.accessors[samplers[i].output].readable();
        std::vector<float> times = readable ? scene.accessors[input].read<float>() : std::vector<float>();
        const auto is_finite = [](float time) { return std::isfinite(time); };
        if (!readable || !std::ranges::all_of(times, is_finite) || !std::ranges::is_sorted(times) ||
            scene.accessors[samplers[i].output].count % times.size() != 0) {
            throw Error(pointer_to("animations", clip) + pointer_to("samplers", i),
                        "needs times that rise, and as many keys, in a form that this build can read");
        }
        samplers_[i][0] = known_times.emplace(times, times_.size()).first->second;
        if (samplers_[i][0] < times_.size()) continue;
        columns_.push_back({input, times_.size(), 1, {}, residues});
        times_.push_back(std::move(times));
    }
    // A payload's cubic keys come last.
    for (const bool cubic : {false, true}) {
        for (std::size_t i = 0; i < samplers.size(); ++i) {
            if ((samplers[i].interpolation == Interpolation::cubic) != cubic) continue;
            const Accessor& values = scene.accessors[samplers[i].output];
            Column column{
                samplers[i].output, samplers_[i][0], values.count / times_[samplers_[i][0]].size(), {}, residues};
            if (column.per_key == (cubic ? 3 : 1)) column.coded = runtime::find_digits(document, values, cubic, digits);
            if (column.coded.grid != nullptr)
                column.source = values.dense.element_size == sizeof(Quat) ? float_rotations : short_rotations;
            if (!cubic && column.per_key == 1 && holds_coded_vectors(document, values)) column.source = coded_vectors;
            samplers_[i][1] = columns_.size();
            columns_.push_back(column);
        }
    }
}

double ClipCutter::duration() const {
    float last = 0;
    for (const std::vector<float>& times : times_) last = std::max(last, times.back());
    return last;
}

void ClipCutter::describe(std::size_t first_accessor, Json& manifest) const {
    Json animation = array_member(document_.json, "animations")[clip_];
    for (std::size_t i = 0; i < samplers_.size(); ++i) {
        animation["samplers"][i]["input"] = first_accessor + samplers_[i][0];
        animation["samplers"][i]["output"] = first_accessor + samplers_[i][1];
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

Block ClipCutter::cut(const Slot& slot) const {
    Block block;
    std::vector<std::pair<std::size_t, std::size_t>> ranges;
    for (const std::vector<float>& times : times_) {
        ranges.push_back(keys_of_slot(times, slot));
        write_varint(block.bytes, static_cast<std::uint32_t>(ranges.back().first));
        write_varint(block.bytes, static_cast<std::uint32_t>(ranges.back().second));
        block.frames = std::max(block.frames, static_cast<std::uint32_t>(ranges.back().second));
    }

    std::array<std::vector<CodedTrack>, source_count> tracks;
    std::array<std::vector<std::uint8_t>, source_count> tangents;
    std::vector<vectors::FittedTrack> vector_tracks;
    for (const Column& column : columns_) {
        const auto [first, count] = ranges[column.times];
        const std::vector<std::uint8_t> keys = keys_of(column, first, count);
        const std::size_t key_size = keys.size() / count;
        if (column.source == residues) {
            write_residue(keys, key_size, block.bytes);
            continue;
        }
        if (column.source == coded_vectors) {
            vector_tracks.push_back(
                recode_vectors(scene_.accessors[column.accessor].slice(first, count).read<vectors::Key>()));
            continue;
        }
        const auto digits = column.coded.digits.subspan(first, count);
        tracks[column.source].push_back({*column.coded.grid, {digits.begin(), digits.end()}});
        for (std::size_t at = 0; column.per_key == 3 && at < keys.size(); ++at) {
            if (at % key_size * 3 / key_size != 1) tangents[column.source].push_back(keys[at]);
        }
    }
    for (const Source source : {float_rotations, short_rotations}) {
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
