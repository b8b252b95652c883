#include "encoder/kinds/rotations/find.hpp"

#include <map>
#include <tuple>

#include "decoder/gltf/unknown.hpp"

namespace cubewarp {
namespace {

class Finder {
  public:
    Finder(const Document& document, const Scene& scene) : document_(document), scene_(scene) {}

    Found found;

    void add_clip(std::size_t index) {
        const Clip& clip = scene_.clips[index];
        std::vector<bool> drives_other(clip.samplers.size());
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::rotation) drives_other[channel.sampler] = true;
        }
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::rotation) continue;
            const Sampler& sampler = clip.samplers[channel.sampler];
            const Signs signs = sampler.interpolation == Interpolation::cubic    ? Signs::kept
                                : sampler.interpolation == Interpolation::linear ? Signs::linear
                                                                                 : Signs::free;
            const Target target{Kind::tracks, sampler.output, none, signs, {{index, channel.sampler, channel.node}}};
            if (drives_other[channel.sampler]) {
                leave(target, "its sampler also drives something that is not a rotation");
            } else {
                add(target, obstacle(sampler.input, false));
            }
        }
    }

    void add_primitive(const Primitive& primitive, const Use& use) {
        const std::string inside =
            primitive.compressed_by.empty()
                ? ""
                : "inside a " + std::string(primitive.compressed_by) + " payload, which passes through";
        if (primitive.splat_rotation != none)
            add({Kind::splats, primitive.splat_rotation, none, Signs::free, {use}}, inside);
        if (primitive.normal == none && inside.empty()) return;
        const Target frames{Kind::frames, primitive.normal, primitive.tangent, Signs::free, {use}};
        if (primitive.splat_rotation != none && primitive.normal == none) return;
        add(frames, !inside.empty() ? inside : primitive.tangent == none ? "NORMAL without TANGENT" : "");
    }

    void add(const Target& target, std::string reason = "") {
        for (const std::size_t accessor : {target.accessor, target.tangents}) {
            if (reason.empty() && accessor != none) reason = obstacle(accessor, true);
        }
        if (!reason.empty()) return leave(target, reason);

        // STEP and LINEAR samplers can share one coding, but not with a cubic one, whose elements mean other things.
        const auto key = std::tuple(target.kind, target.accessor, target.tangents, target.cubic());
        const auto [entry, is_new] = index_.emplace(key, found.targets.size());
        if (is_new) return found.targets.push_back(target);
        Target& known = found.targets[entry->second];
        known.signs = std::max(known.signs, target.signs);
        known.uses.push_back(target.uses.front());
    }

  private:
    void leave(const Target& target, const std::string& reason) {
        found.left_alone.push_back({target.kind, reason, target.place()});
    }

    std::string obstacle(std::size_t index, bool to_be_coded) const {
        const Accessor& accessor = scene_.accessors[index];
        if (!accessor.readable()) return "compressed in a way that this build cannot read";
        if (!to_be_coded) return "";
        // Without a view, whatever a sparse accessor leaves out is zero, which is no rotation.
        const Run& run = accessor.has_view() ? accessor.dense : accessor.sparse_values;
        if (run.view == Run::no_view || run.count < accessor.count) return "has no bufferView";
        if (document_.views[run.view].compression == cubewarp_extension) {
            return "already coded, and kept as it is, since coding again would add error";
        }
        for (const Json* json : {&array_member(document_.json, "accessors")[index],
                                 &array_member(document_.json, "bufferViews")[run.view]}) {
            const std::string_view name = unknown_extension_on(*json);
            if (!name.empty() && document_.lists_extension("extensionsRequired", name)) {
                return "its meaning depends on the unknown extension " + in_quotes(name);
            }
        }
        return "";
    }

    const Document& document_;
    const Scene& scene_;
    std::map<std::tuple<Kind, std::size_t, std::size_t, bool>, std::size_t> index_;
};

}  // namespace

Place Target::place() const {
    const Use& use = uses.front();
    if (kind == Kind::tracks) return {.clip = use.owner, .node = use.node};
    return kind == Kind::instances ? Place{.node = use.owner} : Place{.mesh = use.owner};
}

Found find_targets(const Document& document, const Scene& scene) {
    Finder finder(document, scene);
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) finder.add_clip(clip);
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        const auto& primitives = scene.meshes[mesh].primitives;
        for (std::size_t i = 0; i < primitives.size(); ++i) finder.add_primitive(primitives[i], {mesh, i});
    }
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        const std::size_t rotations = scene.nodes[node].instance_rotation;
        if (rotations != none) finder.add({Kind::instances, rotations, none, Signs::free, {{node}}});
    }
    return std::move(finder.found);
}

}  // namespace cubewarp
