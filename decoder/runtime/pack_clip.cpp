// A constant track becomes part of the clip's constants. Moving rotations are grouped by timeline, sorted by how wide
// their digits are, and cut into chunks of one vector's worth, so that a chunk seldom pays for one wide track. Every
// other track becomes columns of floats.
#include "decoder/runtime/pack_clip.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <tuple>

#include "decoder/codec/expand.hpp"
#include "decoder/math/angles.hpp"

namespace cubewarp::runtime {
namespace {

// Fewer tracks than this on one timeline are better gathered into a full chunk.
constexpr std::size_t least_sharing = 4;

struct RotationTrack : DigitRun {
    const Accessor* values;
    std::uint32_t place, timeline;
    bool cubic;

    // Whether the digits, counted from the reference, are signed numbers of these widths on one chart.
    bool fits(const std::array<int, 3>& widths) const {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::int64_t low = grid->origin[axis] / 2;
            const std::int64_t limit = 1 << (widths[axis] - 1);
            if (grid->origin[axis] % 2 != 0 || low < -limit || low + grid->levels[axis] > limit) return false;
        }
        return grid->charts == 1;
    }

    Vec4 reference() const {
        return grid == nullptr ? Vec4{0, 0, 0, 1} : scalar::normalise(scalar::cube_point(grid->reference));
    }

    KeyKind kind() const {
        if (grid == nullptr) return KeyKind::floats;
        if (fits({11, 11, 10})) return KeyKind::narrow;
        return fits({16, 16, 16}) ? KeyKind::wide : KeyKind::charted;
    }
};

void set_lane(RotationChunk& chunk, std::size_t lane, const RotationTrack& track) {
    chunk.places[lane] = track.place;
    chunk.timelines[lane] = track.timeline;
    const Quat reference = narrow(track.reference());
    for (std::size_t k = 0; k < 4; ++k) chunk.reference[k][lane] = reference[k];
    if (track.grid == nullptr) return;
    const Expansion expansion(*track.grid, Mode::rotations, Format::float32);
    chunk.cubic_terms[lane] = expansion.cubic;
    chunk.linear_terms[lane] = expansion.linear;
    for (std::size_t axis = 0; axis < 3; ++axis) chunk.offsets[axis][lane] = expansion.half_origin[axis];
}

void write_key(const RotationChunk& chunk, const RotationTrack& track, std::size_t key, std::uint8_t* row,
               std::size_t lane, std::size_t lanes) {
    std::size_t offset = 0;
    const auto put = [&](auto field) {
        std::memcpy(row + offset * lanes + sizeof field * lane, &field, sizeof field);
        offset += sizeof field;
    };
    if (chunk.kind == KeyKind::floats) {
        for (const float component : track.values->element<4>(track.cubic ? 3 * key + 1 : key)) put(component);
    } else {
        const Digits& digits = track.digits[key];
        const auto field = [&](std::size_t axis, unsigned bits) {
            const std::int32_t origin = chunk.kind == KeyKind::charted ? 0 : track.grid->origin[axis] / 2;
            return static_cast<std::uint32_t>(digits.axis[axis] + origin) & ((1U << bits) - 1);
        };
        if (chunk.kind == KeyKind::narrow) {
            put(field(0, 11) | field(1, 11) << 11 | field(2, 10) << 22);
        } else {
            put(field(0, 16) | field(1, 16) << 16);
            put(static_cast<std::uint16_t>(field(2, 16)));
        }
        if (chunk.kind == KeyKind::charted) put(static_cast<std::uint8_t>(digits.chart));
    }
    if (!track.cubic) return;
    const Vec4 undo_reference = conjugate(track.reference());
    for (const std::size_t tangent : {3 * key, 3 * key + 2}) {
        const Vec4 relative = scalar::multiply(undo_reference, widen(track.values->element<4>(tangent)));
        for (const float component : narrow(relative)) put(component);
    }
}

// The tracks are in order of kind, and the last one's can hold the rest.
void add_chunk(std::span<const RotationTrack> tracks, std::size_t spare, PackedClip& clip) {
    assert(!tracks.empty() && tracks.size() <= chunk_lanes);
    RotationChunk& chunk = clip.chunks.emplace_back();
    chunk.count = static_cast<std::uint32_t>(tracks.size());
    chunk.kind = tracks.back().kind();
    chunk.cubic = tracks.back().cubic;
    chunk.places.fill(static_cast<std::uint32_t>(spare));
    chunk.shares_rows =
        std::ranges::count(tracks, tracks.front().timeline, &RotationTrack::timeline) == std::ssize(tracks);
    const std::size_t lanes = chunk.shares_rows ? tracks.size() : 1;
    for (std::size_t lane = 0; lane < tracks.size(); ++lane) {
        set_lane(chunk, lane, tracks[lane]);
        const std::size_t count = clip.timelines[tracks[lane].timeline].times.size();
        chunk.row_size = static_cast<std::uint32_t>(lanes * chunk.bytes_per_key());
        const std::size_t row_size = chunk.row_size;
        chunk.starts[lane] = lane % lanes != 0 ? chunk.starts[0] : static_cast<std::uint32_t>(clip.rows.size());
        if (clip.rows.size() + count * row_size > std::numeric_limits<std::uint32_t>::max())
            throw Error("", "one clip would take over 4 GiB");
        clip.rows.resize(chunk.starts[lane] + count * row_size);
        for (std::size_t key = 0; key < count; ++key) {
            write_key(chunk, tracks[lane], key, &clip.rows[chunk.starts[lane] + key * row_size], lane % lanes, lanes);
        }
    }
}

void add_chunks(std::span<const RotationTrack> tracks, std::size_t spare, PackedClip& clip) {
    std::vector<std::size_t> sharing(clip.timelines.size());
    for (const RotationTrack& track : tracks) ++sharing[track.timeline];
    std::map<std::tuple<bool, bool, std::size_t>, std::vector<RotationTrack>> groups;
    for (const RotationTrack& track : tracks) {
        const std::size_t timeline = sharing[track.timeline] < least_sharing ? none : track.timeline;
        groups[{track.cubic, track.grid == nullptr, timeline}].push_back(track);
    }
    for (auto& entry : groups) {
        std::ranges::stable_sort(entry.second, {}, &RotationTrack::kind);
        for (std::span<const RotationTrack> rest = entry.second; !rest.empty();) {
            const std::size_t count = std::min(chunk_lanes, rest.size());
            add_chunk(rest.first(count), spare, clip);
            rest = rest.subspan(count);
        }
    }
    clip.rows.resize(clip.rows.size() + chunk_lanes * sizeof(float));
    clip.rows.shrink_to_fit();
}

// Where a joint's translation, scale or weights start in a pose.
std::size_t place_of_floats(const PoseLayout& layout, Path path, std::size_t joint) {
    assert(path != Path::rotation);
    if (path == Path::weights) return layout.weight_starts[joint];
    return path == Path::scale ? layout.scale(joint) : layout.translation(joint);
}

// Each component is a track of its own, so one that never changes costs nothing.
class FloatPacker {
  public:
    void add(const Accessor& accessor, std::size_t keys, bool cubic, std::size_t place, std::uint32_t timeline,
             std::span<float> base) {
        const std::vector<float> values = accessor.read<float>();
        const std::size_t elements = keys * (cubic ? 3 : 1);
        const std::size_t width = accessor.width == 3 ? 3 : values.size() / elements;
        for (std::size_t k = 0; k < width; ++k) {
            std::vector<float> column(elements);
            for (std::size_t i = 0; i < elements; ++i) column[i] = values[i * width + k];
            base[place + k] = column[cubic ? 1 : 0];
            if (!cubic && std::ranges::count(column, column[0]) == std::ssize(column)) continue;
            columns_[{timeline, cubic}].emplace_back(static_cast<std::uint32_t>(place + k), std::move(column));
        }
    }

    void finish(PackedClip& clip) const {
        for (const auto& [key, columns] : columns_) {
            FloatTracks& tracks = clip.floats.emplace_back(FloatTracks{key.first, key.second, {}, {}});
            tracks.rows.resize(columns.size() * columns.front().second.size() + chunk_lanes);
            for (const auto& [place, column] : columns) {
                for (std::size_t i = 0; i < column.size(); ++i)
                    tracks.rows[i * columns.size() + tracks.places.size()] = column[i];
                tracks.places.push_back(place);
            }
        }
    }

  private:
    std::map<std::pair<std::uint32_t, bool>, std::vector<std::pair<std::uint32_t, std::vector<float>>>> columns_;
};

}  // namespace

std::size_t PackedClip::memory_bytes() const {
    std::size_t bytes = bytes_of(constants).size() + bytes_of(chunks).size() + rows.size();
    for (const Timeline& timeline : timelines) bytes += sizeof timeline + bytes_of(timeline.times).size();
    for (const FloatTracks& tracks : floats)
        bytes += sizeof tracks + bytes_of(tracks.places).size() + bytes_of(tracks.rows).size();
    return bytes;
}

PackedClip pack_clip(const Document& document, const Scene& scene, const Clip& clip, const Library& library,
                     DigitCache& cache) {
    PackedClip packed{0, library.rest, {}, {}, {}, {}};
    std::map<std::pair<std::vector<std::uint32_t>, bool>, std::uint32_t> timelines;
    std::vector<RotationTrack> rotations;
    FloatPacker floats;
    for (const Channel& channel : clip.channels) {
        if (channel.node == none || !scene.playable(clip, channel)) continue;
        const std::size_t joint = library.joint_of[channel.node];
        const Sampler& sampler = clip.samplers[channel.sampler];
        const Curve curve = scene.curve(sampler);
        const PoseLayout& layout = library.layout;
        if (channel.path == Path::rotation && curve.is_constant<4>()) {
            std::ranges::copy(narrow(scalar::normalise(curve.key_rotation(0))),
                              &packed.constants[PoseLayout::rotation(joint)]);
            continue;
        }
        if (channel.path != Path::rotation && channel.path != Path::weights && curve.is_constant<3>()) {
            std::ranges::copy(curve.key_vector(0), &packed.constants[place_of_floats(layout, channel.path, joint)]);
            continue;
        }

        // Exporters repeat equal times in many accessors. They are compared by their bits, which NaN cannot upset.
        const Accessor& times = scene.accessors[sampler.input];
        const bool steps = sampler.interpolation == Interpolation::step;
        const auto [entry, is_new] =
            timelines.emplace(std::pair(times.read<std::uint32_t>(), steps), packed.timelines.size());
        if (is_new) packed.timelines.push_back({times.read<float>(), steps});

        const bool cubic = sampler.interpolation == Interpolation::cubic;
        const Accessor& values = scene.accessors[sampler.output];
        if (channel.path == Path::rotation) {
            rotations.push_back({find_digits(document, values, cubic, cache), &values,
                                 static_cast<std::uint32_t>(PoseLayout::rotation(joint)), entry->second, cubic});
        } else {
            const std::size_t place = place_of_floats(layout, channel.path, joint);
            floats.add(values, times.count, cubic, place, entry->second, packed.constants);
        }
    }
    std::ranges::stable_sort(rotations, {}, &RotationTrack::place);
    add_chunks(rotations, library.layout.spare(), packed);
    floats.finish(packed);
    return packed;
}

}  // namespace cubewarp::runtime
