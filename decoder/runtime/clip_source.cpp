#include "decoder/runtime/clip_source.hpp"

#include <cassert>

#include "decoder/gltf/packed_clips.hpp"

namespace cubewarp::runtime {
namespace {

Scene scene_with_skins(LazyDocument& lazy) {
    for (const Json& skin : array_member(lazy.document().json, "skins")) {
        if (member(skin, "inverseBindMatrices") != nullptr)
            lazy.load_accessor(uint_member(skin, "inverseBindMatrices"));
    }
    return Scene(lazy.document());
}

}  // namespace

ClipSource::ClipSource(LazyDocument document, std::filesystem::path path)
    : lazy_(std::move(document)), scene_(scene_with_skins(lazy_)), path_(std::move(path)) {
    for (const Json& json : array_member(lazy_.document().json, "animations")) {
        Clip& clip = scene_.clips[names_.size()];
        const Json* packing = extension(json, packed_clips_extension);
        if (packing != nullptr) {
            check_stand_in(json, names_.size());
            clip.channels.pop_back();
        }
        names_.push_back(clip.name);
        payloads_.push_back(packing != nullptr ? uint_member(*packing, "bufferView") : none);
    }
}

ClipTracks ClipSource::read(std::size_t clip) {
    assert(clip < names_.size());
    ClipTracks tracks;
    tracks.name = names_[clip];
    if (payloads_[clip] != none) read_payload(clip, tracks);

    const Clip& listed = scene_.clips[clip];
    for (const Channel& channel : listed.channels) {
        if (channel.path == Path::other) continue;
        const Sampler& sampler = listed.samplers[channel.sampler];
        for (const std::size_t index : {sampler.input, sampler.output})
            scene_.accessors[index] = lazy_.load_accessor(index);
    }
    tracks.add_channels(document(), scene_, listed, digits_);
    return tracks;
}

void ClipSource::read_payload(std::size_t clip, ClipTracks& tracks) {
    tracks.payload_floats = lazy_.decode_clip(payloads_[clip], tracks.lattices);
    if (tracks.payload_floats.empty())
        throw packing_fault(clip, pointer_to("bufferViews", payloads_[clip]) + " holds no payload of mode CLIP");
    tracks.add_table(scene_, clip);
}

void ClipSource::forget_keys() {
    digits_.clear();
    lazy_.forget_decoded();
}

}  // namespace cubewarp::runtime
