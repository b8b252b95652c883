// The public face of the runtime. Each class holds the shared Library, and hands its work to the sampler or to the
// mirror's rules.
#include <algorithm>
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/gltf/read.hpp"
#include "decoder/mirror/rules.hpp"
#include "decoder/runtime/library.hpp"
#include "decoder/runtime/sampler.hpp"

namespace cubewarp {

struct runtime::Reflection {
    std::vector<std::pair<std::size_t, MirrorRule>> rules;  // With joints in place of nodes.
    std::vector<std::size_t> unpaired;
};

namespace {

Animation animation_of(const Document& document) {
    return Animation(std::make_shared<const runtime::Library>(document, Scene(document)));
}

template <std::size_t N>
std::span<const std::array<float, N>> arrays_at(const std::vector<float>& values, std::size_t first,
                                                std::size_t count) {
    return {reinterpret_cast<const std::array<float, N>*>(values.data() + first), count};
}

}  // namespace

Animation Animation::load(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return animation_of(read_document(path, options)); });
}

Animation Animation::load(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return animation_of(read_document(Bytes(bytes, nullptr), options));
}

std::span<const Animation::Joint> Animation::joints() const {
    return library_->joints;
}

std::span<const Animation::ClipInfo> Animation::clips() const {
    return library_->infos;
}

std::size_t Animation::find_clip(std::string_view name) const {
    return find_clip_in(clips(), name);
}

void Animation::sample(std::size_t clip, double seconds, Ends ends, Cursor& cursor, LocalPose& pose) const noexcept {
    assert(clip < library_->clips.size());
    assert(pose.library_ == library_);
    assert(cursor.moments_.size() >= library_->clips[clip].timelines.size());
    const double duration = library_->infos[clip].duration_seconds;
    if (ends == Ends::loop && duration > 0) seconds -= duration * std::floor(seconds / duration);
    if (std::exchange(pose.mirrored_, false)) std::ranges::copy(library_->rest, pose.values_.begin());
    runtime::sample_clip(library_->clips[clip], seconds, cursor.moments_.data(), pose.values_.data());
}

Cursor::Cursor(const Animation& animation) {
    for (const runtime::PackedClip& clip : animation.library_->clips)
        moments_.resize(std::max(moments_.size(), clip.timelines.size()));
}

LocalPose::LocalPose(const Animation& animation) : library_(animation.library_), values_(library_->rest) {}

std::span<const std::array<float, 4>> LocalPose::rotations() const {
    return arrays_at<4>(values_, 0, library_->layout.joints);
}

std::span<const std::array<float, 3>> LocalPose::translations() const {
    return arrays_at<3>(values_, library_->layout.translation(0), library_->layout.joints);
}

std::span<const std::array<float, 3>> LocalPose::scales() const {
    return arrays_at<3>(values_, library_->layout.scale(0), library_->layout.joints);
}

std::span<const float> LocalPose::weights(std::size_t joint) const {
    assert(joint < library_->joints.size());
    const std::vector<std::size_t>& starts = library_->layout.weight_starts;
    return std::span(values_).subspan(starts[joint], starts[joint + 1] - starts[joint]);
}

Mirror::Mirror(const Animation& animation, Plane plane, std::span<const std::pair<std::string, std::string>> pairs) {
    const runtime::Library& library = *animation.library_;
    const std::vector<std::size_t> opposites = runtime::pair_joints(library.rig, pairs);
    const runtime::Stance stance = runtime::choose_stance(library.rig, opposites, plane);
    const std::vector<runtime::MirrorRule> rules = runtime::mirror_rules(library.rig, opposites, stance, plane);
    runtime::Reflection reflection;
    for (std::size_t joint = 0; joint < library.joints.size(); ++joint) {
        const std::size_t node = library.joints[joint].node;
        runtime::MirrorRule rule = rules[node];
        if (rule.opposite != none) rule.opposite = library.joint_of[rule.opposite];
        if (rule.opposite != none) {
            reflection.rules.emplace_back(joint, rule);
        } else if (library.rig.bones[node].is_joint) {
            reflection.unpaired.push_back(joint);
        }
    }
    reflection_ = std::make_shared<const runtime::Reflection>(std::move(reflection));
}

std::span<const std::size_t> Mirror::unpaired() const {
    return reflection_->unpaired;
}

void Mirror::apply(const LocalPose& pose, LocalPose& mirrored) const noexcept {
    assert(&pose != &mirrored && pose.values_.size() == mirrored.values_.size());
    const runtime::PoseLayout& layout = pose.library_->layout;
    const float* from = pose.values_.data();
    float* to = mirrored.values_.data();
    std::ranges::copy(pose.values_, to);
    mirrored.mirrored_ = true;
    for (const auto& [joint, rule] : reflection_->rules) {
        std::ranges::copy(rule.rotation(from + runtime::PoseLayout::rotation(rule.opposite)),
                          to + runtime::PoseLayout::rotation(joint));
        std::ranges::copy(rule.translation(from + layout.translation(rule.opposite)), to + layout.translation(joint));
        std::ranges::copy(rule.scale(from + layout.scale(rule.opposite)), to + layout.scale(joint));
    }
}

}  // namespace cubewarp
