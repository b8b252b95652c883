// Makes Animations from files: whole, or from one file's skeleton and any file's clips.
#include <algorithm>
#include <cassert>
#include <map>
#include <set>

#include <cubewarp/runtime.hpp>

#include "decoder/gltf/read.hpp"
#include "decoder/runtime/clip_source.hpp"
#include "decoder/runtime/library.hpp"
#include "decoder/scene/hierarchy.hpp"

namespace cubewarp {
namespace {

Animation whole_animation(runtime::ClipSource source) {
    std::vector<runtime::ClipTracks> clips(source.clip_names().size());
    for (std::size_t clip = 0; clip < clips.size(); ++clip) clips[clip] = source.read(clip);
    return Animation(std::make_shared<const runtime::Library>(source.document(), source.scene(), clips));
}

// Any clip may come later, so all that can move is posed. A mirror should still leave the scenery alone, so what
// carries a skin's joints stands for what packed clips are likely to move.
std::vector<runtime::NodeUse> uses_for_any_clip(const Scene& scene) {
    std::vector<bool> moved = scene.animated_nodes();
    for (const Skin& skin : scene.skins) {
        for (const std::size_t node : skin.joints) moved[node] = true;
    }
    moved = with_ancestors(scene, std::move(moved));
    std::vector<runtime::NodeUse> uses(scene.nodes.size());
    for (std::size_t index = 0; index < uses.size(); ++index) {
        const Node& node = scene.nodes[index];
        uses[index] = {!node.has_matrix && (moved[index] || scene.skins.empty()), !node.has_matrix};
        if (node.mesh == none) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives)
            uses[index].weight_count = std::max(uses[index].weight_count, primitive.target_positions.size());
    }
    return uses;
}

// For each node of the scene, the body's joint of the same name. Where several nodes share a name, the first goes with
// the first, the second with the second, and so on. So a model's own clips bind whatever its names are.
std::vector<std::size_t> joints_by_name(const Scene& scene, const runtime::Body& body) {
    bool is_same_model = scene.nodes.size() == body.links.size();
    for (std::size_t node = 0; is_same_model && node < scene.nodes.size(); ++node)
        is_same_model = scene.nodes[node].name == body.name(node) && scene.nodes[node].parent == body.parent(node);

    std::multimap<std::string_view, std::size_t> unclaimed;
    for (std::size_t node = 0; node < body.links.size(); ++node) {
        if (is_same_model || !body.name(node).empty()) unclaimed.emplace(body.name(node), body.joint(node));
    }
    std::vector<std::size_t> joints(scene.nodes.size(), none);
    for (std::size_t node = 0; node < joints.size(); ++node) {
        const auto found = unclaimed.lower_bound(scene.nodes[node].name);
        if (found == unclaimed.end() || found->first != scene.nodes[node].name) continue;
        joints[node] = found->second;
        unclaimed.erase(found);
    }
    return joints;
}

}  // namespace

Animation Animation::load(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return whole_animation({LazyDocument(path, options), path}); });
}

Animation Animation::load(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return whole_animation({LazyDocument(Bytes(bytes, nullptr), options), {}});
}

AnimationFile::AnimationFile(const std::filesystem::path& path, const ReadOptions& options)
    : source_(naming_file(path,
                          [&] { return std::make_shared<runtime::ClipSource>(LazyDocument(path, options), path); })) {}

AnimationFile::AnimationFile(std::vector<std::uint8_t> bytes, const ReadOptions& options)
    : source_(std::make_shared<runtime::ClipSource>(LazyDocument(Bytes(std::move(bytes)), options), "")) {}

std::span<const std::string> AnimationFile::clip_names() const {
    return source_->clip_names();
}

std::size_t AnimationFile::find_clip(std::string_view name) const {
    return naming_file(source_->path(), [&] { return source_->scene().find_clip(name); });
}

Animation AnimationFile::without_clips() const {
    const auto body = std::make_shared<const runtime::Body>(source_->document(), source_->scene(),
                                                            uses_for_any_clip(source_->scene()));
    return Animation(std::make_shared<const runtime::Library>(body));
}

AnimationFile::Binding AnimationFile::add_clips(const Animation& animation, std::span<const std::size_t> clips) {
    const Scene& scene = source_->scene();
    const auto library = std::make_shared<runtime::Library>(*animation.library_);
    const runtime::Body& body = *library->body;
    const std::vector<std::size_t> joints = joints_by_name(scene, body);
    std::set<std::size_t> unbound;
    naming_file(source_->path(), [&] {
        for (const std::size_t clip : clips) {
            const runtime::ClipTracks tracks = source_->read(clip);
            library->add(tracks, scene, joints);
            for (const runtime::Track& track : tracks.tracks) {
                const std::size_t joint = joints[track.node];
                if (joint == none || (track.path == Path::weights && body.layout.weights(joint).count < track.width))
                    unbound.insert(track.node);
            }
        }
    });
    source_->forget_keys();

    Binding binding{Animation(library), {}};
    for (const std::size_t node : unbound)
        binding.unbound.push_back(scene.nodes[node].name.empty() ? scene.nodes[node].label : scene.nodes[node].name);
    return binding;
}

}  // namespace cubewarp
