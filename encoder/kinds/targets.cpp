#include "encoder/kinds/targets.hpp"

#include <algorithm>
#include <unordered_map>

#include "decoder/gltf/packed_clips.hpp"
#include "encoder/rewrite/obstacle.hpp"

namespace cubewarp {
namespace {

std::size_t hash_of_values(const Accessor& accessor) {
    const std::vector<float> values = accessor.read<float>();
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
}

bool hold_same_keys(const Scene& scene, const Target& a, const Target& b) {
    const Accessor& first = scene.accessors[a.accessor];
    const Accessor& second = scene.accessors[b.accessor];
    return a.interpolation == b.interpolation && first.component == second.component && first.width == second.width &&
           first.read<float>() == second.read<float>();
}

}  // namespace

Place Target::place() const {
    const Use& use = uses.front();
    if (is_track()) return {.clip = use.slot.owner, .node = use.node};
    return use.slot.role == Slot::Role::instance_attribute ? Place{.node = use.slot.owner}
                                                           : Place{.mesh = use.slot.owner};
}

void TargetList::add_tracks(Topic topic, std::string_view noun, const std::function<bool(const Channel&)>& wanted) {
    const Scene& scene = source_.scene;
    for (std::size_t index = 0; index < scene.clips.size(); ++index) {
        const Clip& clip = scene.clips[index];
        std::vector<bool> drives_other(clip.samplers.size());
        for (const Channel& channel : clip.channels) {
            if (!wanted(channel)) drives_other[channel.sampler] = true;
        }
        for (const Channel& channel : clip.channels) {
            if (!wanted(channel)) continue;
            const Sampler& sampler = clip.samplers[channel.sampler];
            const Accessor& output = scene.accessors[sampler.output];
            std::string obstacle = obstacle_to_reading(scene.accessors[sampler.input]);
            if (obstacle.empty() && output.readable() && !scene.playable(clip, channel))
                obstacle = "its sampler cannot be played";
            // A packed channel that rests has plain values once it is read, and would not fit its table if they
            // changed. A clip that a command has added may borrow packed times, and is coded all the same.
            const Accessor& input = scene.accessors[sampler.input];
            if (obstacle.empty() && sampler.input >= findings_.first_accessor && input.has_view() &&
                holds_clip(source_.document.views[input.dense.view]))
                obstacle = obstacle_to_coding(source_.document, scene, sampler.input);
            if (drives_other[channel.sampler])
                obstacle = "its sampler also drives something that is not " + std::string(noun);
            const std::size_t key_count = output.count / (sampler.interpolation == Interpolation::cubic ? 3 : 1);
            const Use use{Slot::output_of(index, channel.sampler), channel.node, channel.path};
            add({topic, sampler.output, key_count, sampler.interpolation, {use}}, obstacle);
        }
    }
}

void TargetList::add(const Target& target, std::string obstacle) {
    if (target.accessor < findings_.first_accessor) return;
    if (obstacle.empty()) obstacle = obstacle_to_coding(source_.document, source_.scene, target.accessor);
    const Accessor& accessor = source_.scene.accessors[target.accessor];
    if (obstacle.empty() && !accessor.has_view() && !accessor.is_sparse()) obstacle = "has no bufferView";
    if (!obstacle.empty()) {
        findings_.left_alone.push_back({target.topic, obstacle, target.place()});
        return;
    }

    // STEP and LINEAR samplers can share one coding, but not with a cubic one, whose elements mean other things.
    const auto [entry, is_new] =
        index_.emplace(std::tuple(target.topic, target.accessor, target.cubic()), targets_.size());
    if (is_new) {
        targets_.push_back(target);
        return;
    }
    Target& known = targets_[entry->second];
    if (target.interpolation == Interpolation::linear) known.interpolation = Interpolation::linear;
    known.uses.push_back(target.uses.front());
}

std::vector<Target> TargetList::take() {
    for (const Target& target : targets_)
        findings_.codable.push_back({target.topic, target.key_count, {target.accessor}});
    index_.clear();
    return std::exchange(targets_, {});
}

std::vector<EqualTargets> group_equal(const Scene& scene, std::span<const Target> targets, const Workers& workers) {
    std::vector<std::size_t> hashes(targets.size());
    workers.run("reading tracks", targets.size(), [&](std::size_t i) {
        if (targets[i].is_track()) hashes[i] = hash_of_values(scene.accessors[targets[i].accessor]);
    });

    std::vector<EqualTargets> groups;
    std::unordered_map<std::size_t, std::vector<std::size_t>> by_hash;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const Target& target = targets[i];
        if (target.is_track()) {
            std::vector<std::size_t>& alike = by_hash[hashes[i]];
            const auto twin = std::ranges::find_if(
                alike, [&](std::size_t k) { return hold_same_keys(scene, groups[k].merged, target); });
            if (twin != alike.end()) {
                groups[*twin].targets.push_back(&target);
                std::ranges::copy(target.uses, std::back_inserter(groups[*twin].merged.uses));
                continue;
            }
            alike.push_back(groups.size());
        }
        groups.push_back({{&target}, target});
    }
    return groups;
}

}  // namespace cubewarp
