// An Animation hands the clips of its shared Library to the sampler.
#include <algorithm>
#include <cassert>

#include <cubewarp/runtime.hpp>

#include "decoder/runtime/library.hpp"
#include "decoder/runtime/sampler.hpp"

namespace cubewarp {

Skeleton Animation::skeleton() const {
    return Skeleton(library_->body);
}

std::span<const Animation::Joint> Animation::joints() const {
    return library_->body->joints;
}

std::span<const Animation::ClipInfo> Animation::clips() const {
    return library_->infos;
}

std::size_t Animation::find_clip(std::string_view name) const {
    return find_clip_in(clips(), name);
}

void Animation::sample(std::size_t clip, double seconds, Ends ends, Cursor& cursor, LocalPose& pose) const noexcept {
    assert(clip < library_->clips.size());
    const runtime::Body& body = *library_->body;
    assert(pose.body_ == library_->body);
    const double duration = library_->infos[clip].duration_seconds;
    if (ends == Ends::loop && duration > 0) seconds -= duration * std::floor(seconds / duration);

    const runtime::PackedClip& packed = library_->clips[clip];
    std::copy(body.rest.data() + pose.first_changed_, body.rest.data() + pose.end_changed_,
              pose.values_.data() + pose.first_changed_);
    pose.first_changed_ = packed.first_place;
    pose.end_changed_ = packed.end_place;
    runtime::sample_clip(packed, seconds, cursor.hints_, pose.values_.data());
}

Cursor::Cursor(const Animation& animation) {
    std::size_t most = 1;
    for (const runtime::PackedClip& clip : animation.library_->clips)
        most = std::max<std::size_t>(most, clip.timelines.count);
    hints_.resize(most);
}

}  // namespace cubewarp
