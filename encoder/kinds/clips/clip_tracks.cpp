#include "encoder/kinds/clips/clip_tracks.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/unknown.hpp"
#include "encoder/rewrite/compact_clips.hpp"
#include "encoder/rewrite/obstacle.hpp"

namespace cubewarp {
namespace {

static_assert(static_cast<int>(Path::weights) == static_cast<int>(clips::Property::weights) &&
              static_cast<int>(Path::rotation) == static_cast<int>(clips::Property::rotation));
static_assert(static_cast<int>(Interpolation::cubic) == static_cast<int>(clips::Easing::cubic) &&
              static_cast<int>(Interpolation::step) == static_cast<int>(clips::Easing::step));

bool all_finite(std::span<const float> values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

class TrackReader {
  public:
    TrackReader(const Source& source, std::size_t index)
        : source_(source),
          index_(index),
          clip_(source.scene.clips[index]),
          json_(array_member(source.document.json, "animations")[index]),
          users_(clip_.samplers.size()) {
        for (std::size_t i = 0; i < clip_.channels.size(); ++i) users_[clip_.channels[i].sampler].push_back(i);
    }

    ClipTracks read() && {
        found_.by_sampler.resize(clip_.samplers.size());
        for (const Json& channel : array_member(json_, "channels"))
            found_.listed.push_back(!table_can_hold(source_.document.json, json_, channel));
        for (std::size_t sampler = 0; sampler < users_.size(); ++sampler) {
            if (users_[sampler].empty()) continue;
            std::string obstacle = obstacle_for(sampler);
            if (obstacle.empty()) obstacle = add_track(sampler);
            if (obstacle.empty()) continue;
            for (const std::size_t channel : users_[sampler]) {
                found_.listed[channel] = true;
                found_.left_alone.push_back({Topic::clips, obstacle, place_of(channel)});
            }
        }
        return std::move(found_);
    }

  private:
    using Identity =
        std::tuple<clips::Property, clips::Easing, std::vector<float>, std::vector<float>, std::vector<float>>;

    Place place_of(std::size_t channel) const { return {.clip = index_, .node = clip_.channels[channel].node}; }

    std::string obstacle_for(std::size_t index) const {
        const Sampler& sampler = clip_.samplers[index];
        const Channel& first = clip_.channels[users_[index].front()];
        for (const std::size_t user : users_[index]) {
            const Channel& channel = clip_.channels[user];
            if (channel.node == none || channel.path == Path::other)
                return "it drives something that is not a node's transform or all its weights";
            if (channel.path != first.path) return "its sampler drives several kinds of property";
        }
        for (const std::size_t accessor : {sampler.input, sampler.output}) {
            std::string obstacle = obstacle_to_coding(source_.document, source_.scene, accessor);
            if (!obstacle.empty()) return obstacle;
        }
        // Dropping a key changes what an index into the keys means.
        if (const std::string_view name = unknown_extension_around(index); !name.empty())
            return "the unknown extension " + in_quotes(name) + " may depend on its keys";
        if (!source_.scene.playable(clip_, first)) return "its sampler cannot be played";
        const std::size_t elements =
            source_.scene.accessors[sampler.input].count * (sampler.interpolation == Interpolation::cubic ? 3 : 1);
        const std::size_t count = source_.scene.accessors[sampler.output].count;
        const bool fits = elements > 0 && (first.path == Path::weights ? count % elements == 0 : count == elements);
        return fits ? "" : "it does not have one value for each key time";
    }

    std::string_view unknown_extension_around(std::size_t index) const {
        const Json& sampler = array_member(json_, "samplers")[index];
        std::vector<const Json*> objects{&json_, &sampler};
        for (const char* key : {"input", "output"})
            objects.push_back(&array_member(source_.document.json, "accessors")[uint_member(sampler, key)]);
        for (const std::size_t user : users_[index]) objects.push_back(&array_member(json_, "channels")[user]);
        for (const Json* object : objects) {
            if (const std::string_view name = unknown_extension_on(*object); !name.empty()) return name;
        }
        return {};
    }

    // A channel can rest only if the payload holds it whole, and it has its sampler to itself.
    std::vector<float> rest_for(std::size_t sampler) const {
        const std::size_t user = users_[sampler].front();
        const Channel& channel = clip_.channels[user];
        if (users_[sampler].size() > 1 || found_.listed[user] || channel.path == Path::weights ||
            source_.scene.nodes[channel.node].has_matrix)
            return {};
        std::vector<float> rest = rest_value(array_member(source_.document.json, "nodes")[channel.node],
                                             static_cast<clips::Property>(channel.path));
        // Khronos' validator allows a node's rotation more slack in its length than it allows a key.
        constexpr double unit_slack = 1e-4;
        const bool is_off_unit =
            channel.path == Path::rotation &&
            !(std::abs(rest[0] * rest[0] + rest[1] * rest[1] + rest[2] * rest[2] + rest[3] * rest[3] - 1) < unit_slack);
        return is_off_unit || !all_finite(rest) ? std::vector<float>() : rest;
    }

    // Returns why it cannot, or nothing.
    std::string add_track(std::size_t index) {
        const Sampler& sampler = clip_.samplers[index];
        const Channel& channel = clip_.channels[users_[index].front()];
        std::vector<float> times = source_.scene.accessors[sampler.input].read<float>();
        if (!all_finite(times) || !std::ranges::is_sorted(times)) return "its key times do not rise";
        const std::vector<float> floats = source_.scene.accessors[sampler.output].read<float>();

        clips::SourceKeys keys{static_cast<clips::Property>(channel.path),
                               static_cast<clips::Easing>(sampler.interpolation),
                               0,
                               {},
                               {},
                               rest_for(index)};
        const std::size_t per_key = sampler.interpolation == Interpolation::cubic ? 3 : 1;
        keys.width = floats.size() / times.size() / per_key;
        for (std::size_t element = 0; element < times.size() * per_key; ++element) {
            const auto value = std::span(floats).subspan(element * keys.width, keys.width);
            const bool is_tangent = per_key == 3 && element % 3 != 1;
            std::vector<float>& list = is_tangent ? keys.tangents : keys.values;
            list.insert(list.end(), value.begin(), value.end());
            if (is_tangent || channel.path != Path::rotation) continue;
            if (!all_finite(value)) {
                throw Error(pointer_to("accessors", sampler.output),
                            "rotation key " + std::to_string(element / per_key) + " is not a finite quaternion (" +
                                describe(source_.scene, place_of(users_[index].front())) + ")");
            }
            if (std::ranges::count(value, 0.0F) == 4) return "holds a quaternion of length zero, which is no rotation";
        }
        if (!all_finite(floats)) return "it has a key that is not finite";

        ClipTrack*& track = known_[{keys.property, keys.easing, keys.rest, floats, times}];
        if (track == nullptr)
            track = found_.tracks.emplace_back(std::make_unique<ClipTrack>(std::move(keys), std::move(times))).get();
        for (const std::size_t user : users_[index]) track->nodes.push_back(clip_.channels[user].node);
        found_.by_sampler[index] = track;
        return "";
    }

    const Source& source_;
    std::size_t index_;
    const Clip& clip_;
    const Json& json_;
    std::vector<std::vector<std::size_t>> users_;  // The channels of each sampler.
    std::map<Identity, ClipTrack*> known_;
    ClipTracks found_;
};

}  // namespace

void ClipTrack::fit(double bound) {
    aim_at(bound);
    fitted_ = fitter_.fit(bound_);
}

bool ClipTrack::steer(double bound, const KeyPricer& price) {
    // The furthest corner of a cell is twice as far as the nearest can be.
    constexpr double most_room = 2;
    bound = std::min(bound, coarsest);
    std::optional<clips::FittedKeys> steered = fitter_.steer(bound, {price, std::min(most_room, coarsest / bound)});
    if (!steered) return false;
    bound_ = bound;
    fitted_ = std::move(*steered);
    return true;
}

DecodedKeys ClipTrack::decoded() const {
    const clips::SourceKeys& keys = source();
    const std::size_t components = keys.property == clips::Property::weights ? 1 : keys.width;
    if (keys.easing != clips::Easing::cubic) return {fitted_.values, components};
    std::vector<float> floats;
    const auto append = [&](const std::vector<float>& from, std::size_t element) {
        const auto value = std::span(from).subspan(element * keys.width, keys.width);
        floats.insert(floats.end(), value.begin(), value.end());
    };
    for (std::size_t key = 0; key < times.size(); ++key) {
        append(keys.tangents, 2 * key);
        append(fitted_.values, key);
        append(keys.tangents, 2 * key + 1);
    }
    return {std::move(floats), components};
}

double ClipTrack::constant_error() const {
    const clips::SourceKeys& keys = source();
    return furthest_key({keys.values, keys.width, keys.property == clips::Property::rotation},
                        std::span(fitted_.values).first(keys.width), keys.property);
}

ClipTracks read_clip_tracks(const Source& source, std::size_t clip) {
    return TrackReader(source, clip).read();
}

}  // namespace cubewarp
