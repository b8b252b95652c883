// Loads an Animation, which holds the shared Library, and hands its clips to the sampler.
#include <algorithm>
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/gltf/read.hpp"
#include "decoder/runtime/library.hpp"
#include "decoder/runtime/sampler.hpp"

namespace cubewarp {

namespace {

Animation animation_of(const Document& document) {
    return Animation(std::make_shared<const runtime::Library>(document, Scene(document)));
}

}  // namespace

Animation Animation::load(const std::filesystem::path& path, const ReadOptions& options) {
    return naming_file(path, [&] { return animation_of(read_document(path, options)); });
}

Animation Animation::load(std::span<const std::uint8_t> bytes, const ReadOptions& options) {
    return animation_of(read_document(Bytes(bytes, nullptr), options));
}

std::size_t Skeleton::find(std::string_view name) const {
    const auto found = std::ranges::find(nodes, name, &Node::name);
    return found != nodes.end() ? static_cast<std::size_t>(found - nodes.begin()) : none;
}

const Skeleton& Animation::skeleton() const {
    return library_->skeleton;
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
    if (std::exchange(pose.is_edited_, false)) std::ranges::copy(library_->rest, pose.values_.begin());
    runtime::sample_clip(library_->clips[clip], seconds, cursor.moments_.data(), pose.values_.data());
}

Cursor::Cursor(const Animation& animation) {
    for (const runtime::PackedClip& clip : animation.library_->clips)
        moments_.resize(std::max(moments_.size(), clip.timelines.size()));
}

}  // namespace cubewarp
