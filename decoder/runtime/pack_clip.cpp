// What does not move becomes a constant, or nothing if it is at rest. The rest become digits, and are sorted by kind
// and by timeline into the tables of batches.
#include "decoder/runtime/pack_clip.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <map>

#include "decoder/codec/scalar.hpp"
#include "decoder/runtime/digits.hpp"

namespace cubewarp::runtime {
namespace {

// Rotations whose components differ by no more than this count as one. It is 0.0002 degrees at most.
constexpr float rotation_noise = 1.0F / (1 << 20);

// A component of a translation, a scale or weights is still if it stays this near to one value, as a share of the
// largest in its track. That is the noise which exporters leave in tracks that are meant to be still.
constexpr float noise_share = 1.0F / (1 << 20);

struct MovingTrack : TrackDigits {
    std::uint32_t place, timeline;
};

// The least and the greatest value of one component, leaving out tangents.
std::pair<float, float> range_of(const Track& track, std::size_t component) {
    const bool is_cubic = track.interpolation == Interpolation::cubic;
    const std::size_t stride = (is_cubic ? 3 : 1) * track.width;
    const float* values = &track.values[component + (is_cubic ? track.width : 0)];
    std::pair range(values[0], values[0]);
    for (std::size_t key = 1; key < track.times.size(); ++key)
        range = {std::min(range.first, values[key * stride]), std::max(range.second, values[key * stride])};
    return range;
}

// All that a sample can read.
std::span<const float> used_values(const Track& track) {
    if (track.interpolation != Interpolation::cubic) return track.values.first(track.times.size() * track.width);
    return track.values.subspan(track.width, (3 * track.times.size() - 2) * track.width);
}

bool has_tangents(const Track& track, std::size_t component) {
    if (track.interpolation != Interpolation::cubic) return false;
    const std::span<const float> values = used_values(track);
    for (std::size_t element = 0; element * track.width < values.size(); ++element) {
        if (element % 3 != 0 && values[element * track.width + component] != 0) return true;
    }
    return false;
}

class ClipPacker {
  public:
    ClipPacker(const Scene& scene, const Body& body) : scene_(scene), body_(body) {}

    void add(const Track& track, std::size_t joint) {
        const PoseLayout& layout = body_.layout;
        const Node& node = scene_.nodes[track.node];
        if (track.path == Path::rotation) {
            const std::size_t place = PoseLayout::rotation(joint);
            if (track.values.empty()) return add_still_rotation(place, node.rotation);
            return add_rotation(track, place);
        }
        if (track.path == Path::weights) {
            const PoseLayout::Morphs morphs = layout.weights(joint);
            return add_floats(track, morphs.first, std::min<std::size_t>(track.width, morphs.count));
        }
        const std::size_t place = track.path == Path::scale ? layout.scale(joint) : layout.translation(joint);
        if (!track.values.empty()) return add_floats(track, place, 3);
        const Vec3& value = track.path == Path::scale ? node.scale : node.translation;
        for (std::size_t k = 0; k < 3; ++k) add_still_float(place + k, static_cast<float>(value[k]));
    }

    PackedClip finish() && {
        std::ranges::stable_sort(moving_, {},
                                 [](const MovingTrack& track) { return std::pair(track.kind, track.timeline); });
        std::vector<Batch> batches;
        for (std::span<const MovingTrack> rest = moving_; !rest.empty(); rest = rest.subspan(batches.back().tracks)) {
            const auto most = rest.first(std::min(rest.size(), Batch::max_tracks));
            batches.push_back(write_batch(leading_run(most, &MovingTrack::kind)));
        }
        packed_.still_rotations = blob_.add(still_rotations_);
        packed_.still_floats = blob_.add(still_floats_);
        packed_.cubic_rotations = blob_.add(cubic_rotations_);
        packed_.batches = blob_.add(batches);
        packed_.timelines = blob_.add(timelines_);
        packed_.spare_place = static_cast<std::uint32_t>(body_.layout.spare());
        packed_.blob = blob_.finish();
        return std::move(packed_);
    }

  private:
    template <class Member>
    static std::span<const MovingTrack> leading_run(std::span<const MovingTrack> tracks, Member member) {
        const auto differs = [&](const MovingTrack& track) { return track.*member != tracks.front().*member; };
        return {tracks.begin(), std::ranges::find_if(tracks, differs)};
    }

    static bool is_finite(const Track& track) {
        // A sum needs no branch, and only what is not finite fails to vanish.
        float sum = 0;
        for (const float value : used_values(track)) sum += value * 0;
        return sum == 0;
    }

    std::uint32_t use(std::size_t place, std::size_t count) {
        const auto first = static_cast<std::uint32_t>(place);
        packed_.first_place = packed_.end_place > 0 ? std::min(packed_.first_place, first) : first;
        packed_.end_place = std::max(packed_.end_place, static_cast<std::uint32_t>(place + count));
        return first;
    }

    void add_still_rotation(std::size_t place, const Vec4& value) {
        const float* rest = &body_.rest[place];
        const Quat unit = narrow(scalar::normalise(value));
        const auto is_near = [&](float sign) {
            return std::ranges::equal(unit, std::span(rest, 4),
                                      [&](float a, float b) { return std::abs(sign * a - b) <= rotation_noise; });
        };
        if (!is_near(1) && !is_near(-1)) still_rotations_.push_back({use(place, 4), unit});
    }

    void add_still_float(std::size_t place, float value) {
        if (value != body_.rest[place]) still_floats_.push_back({use(place, 1), value});
    }

    void add_rotation(const Track& track, std::size_t place) {
        if (!is_finite(track)) return add_still_rotation(place, {NAN, NAN, NAN, NAN});
        bool moves = false;
        for (std::size_t k = 0; k < 4 && !moves; ++k) {
            const auto [least, greatest] = range_of(track, k);
            moves = greatest - least > rotation_noise || has_tangents(track, k);
        }
        const float* first = used_values(track).data();
        if (!moves) return add_still_rotation(place, {first[0], first[1], first[2], first[3]});
        if (track.interpolation != Interpolation::cubic)
            return moving_.push_back({rotation_digits(track), use(place, 4), timeline_of(track)});
        add_floats(track, place, 4);
        cubic_rotations_.push_back(use(place, 4));
    }

    // Each component is a track of its own, so one that never changes costs nothing.
    void add_floats(const Track& track, std::size_t place, std::size_t count) {
        if (!is_finite(track)) {
            for (std::size_t k = 0; k < count; ++k) add_still_float(place + k, NAN);
            return;
        }
        ranges_.resize(count);
        float largest = 0;
        for (std::size_t k = 0; k < count; ++k) {
            ranges_[k] = range_of(track, k);
            largest = std::max({largest, -ranges_[k].first, ranges_[k].second});
        }
        const float noise = noise_share * largest;
        for (std::size_t k = 0; k < count; ++k) {
            const auto [least, greatest] = ranges_[k];
            if (greatest - least > 2 * noise || has_tangents(track, k)) {
                moving_.push_back({scalar_digits(track, k, largest), use(place + k, 1), timeline_of(track)});
            } else if (const float rest = body_.rest[place + k]; !(rest - least <= noise && greatest - rest <= noise)) {
                add_still_float(place + k, least + (greatest - least) / 2);
            }
        }
    }

    // Exporters repeat equal times in many accessors. They are compared by their bytes, which NaN cannot upset.
    std::uint32_t timeline_of(const Track& track) {
        const bool steps = track.interpolation == Interpolation::step;
        const std::string_view bytes(reinterpret_cast<const char*>(track.times.data()), track.times.size_bytes());
        const auto [entry, is_new] = known_times_.try_emplace({bytes, steps}, timelines_.size());
        if (is_new) timelines_.push_back(write_timeline(track.times, steps, blob_));
        return entry->second;
    }

    Table write_tracks(std::span<const MovingTrack> tracks) {
        const std::size_t key_count = timelines_[tracks.front().timeline].last + std::size_t{1};
        std::vector<Column> columns;
        columns.reserve(planes_of(tracks.front().kind) * tracks.size());
        for (std::size_t plane = 0; plane < planes_of(tracks.front().kind); ++plane) {
            for (const MovingTrack& track : tracks)
                columns.push_back(std::span(track.digits).subspan(plane * key_count, key_count));
        }
        return {pack_columns(columns, blob_), tracks.front().timeline, static_cast<std::uint32_t>(tracks.size())};
    }

    Batch write_batch(std::span<const MovingTrack> tracks) {
        std::vector<Table> tables;
        for (std::span<const MovingTrack> rest = tracks; !rest.empty(); rest = rest.subspan(tables.back().tracks))
            tables.push_back(write_tracks(leading_run(rest, &MovingTrack::timeline)));

        const KeyKind kind = tracks.front().kind;
        std::vector<std::uint32_t> words((1 + factors_of(kind)) * tracks.size());
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            words[i] = tracks[i].place;
            for (std::size_t k = 0; k < factors_of(kind); ++k)
                words[(1 + k) * tracks.size() + i] = std::bit_cast<std::uint32_t>(tracks[i].factors[k]);
        }
        const std::uint32_t places = blob_.add(words, widest_vector * sizeof(float)).offset;
        return {blob_.add(tables), places, static_cast<std::uint16_t>(tracks.size()), kind};
    }

    const Scene& scene_;
    const Body& body_;
    PackedClip packed_;
    BlobWriter blob_;

    std::vector<MovingTrack> moving_;
    std::vector<Constant<Quat>> still_rotations_;
    std::vector<Constant<float>> still_floats_;
    std::vector<std::uint32_t> cubic_rotations_;
    std::vector<Timeline> timelines_;
    std::map<std::pair<std::string_view, bool>, std::uint32_t> known_times_;
    std::vector<std::pair<float, float>> ranges_;  // Of the track in hand.
};

}  // namespace

PackedClip pack_clip(const ClipTracks& clip, const Scene& scene, std::span<const std::size_t> joints,
                     const Body& body) {
    assert(joints.size() == scene.nodes.size());
    ClipPacker packer(scene, body);
    for (const Track& track : clip.tracks) {
        if (joints[track.node] != none) packer.add(track, joints[track.node]);
    }
    return std::move(packer).finish();
}

}  // namespace cubewarp::runtime
