#include "encoder/motion/new_clip.hpp"

#include <map>

#include "decoder/gltf/packed_clips.hpp"
#include "encoder/pipeline/encode.hpp"
#include "encoder/pipeline/pack_last_clip.hpp"

namespace cubewarp::motion {

void split_matrix(Document& document, const Scene& scene, std::size_t index) {
    const Node& node = scene.nodes[index];
    const Affine misfit = Affine::from(node.translation, node.rotation, node.scale) - node.rest;
    if (!(misfit.stretch() <= 1e-4 * node.rest.stretch()))
        throw Error(pointer_to("nodes", index), node.label + " must move, but its matrix shears or is singular");
    Json& json = array_member(document.json, "nodes")[index];
    json.erase("matrix");
    json.update(
        {{"translation", node.translation}, {"rotation", scalar::normalise(node.rotation)}, {"scale", node.scale}});
}

NewClip::NewClip(Document& document, const std::string& name)
    : document_(document),
      clip_{{"name", name}, {"channels", Json::array()}, {"samplers", Json::array()}},
      first_accessor_(array_member(document.json, "accessors").size()) {
    for (const Json& clip : array_member(document.json, "animations")) {
        if (text(clip, "name") == name)
            throw Error("/animations", "the model has a clip " + in_quotes(name) + " already");
    }
}

// They all share the view that finish() adds.
std::size_t NewClip::add_accessor(std::span<const float> values, std::size_t width) {
    document_.json["accessors"].push_back({{"bufferView", document_.views.size()},
                                           {"byteOffset", values_.size() * sizeof(float)},
                                           {"componentType", Component::float32},
                                           {"count", values.size() / width},
                                           {"type", width == 1   ? "SCALAR"
                                                    : width == 3 ? "VEC3"
                                                                 : "VEC4"}});
    values_.insert(values_.end(), values.begin(), values.end());
    return document_.json["accessors"].size() - 1;
}

std::size_t NewClip::add_times(std::span<const float> seconds) {
    const std::size_t index = add_accessor(seconds, 1);
    set(document_.json["accessors"][index], "min", Json::array({seconds.front()}));
    set(document_.json["accessors"][index], "max", Json::array({seconds.back()}));
    return index;
}

void NewClip::add_channel(std::size_t node, Path path, std::size_t times, std::span<const float> values,
                          Interpolation interpolation) {
    constexpr std::array paths{"translation", "rotation", "scale"};
    constexpr std::array modes{"LINEAR", "STEP", "CUBICSPLINE"};
    clip_["channels"].push_back({{"sampler", clip_["samplers"].size()},
                                 {"target", {{"node", node}, {"path", paths.at(static_cast<std::size_t>(path))}}}});
    clip_["samplers"].push_back({{"input", times},
                                 {"output", add_accessor(values, path == Path::rotation ? 4 : 3)},
                                 {"interpolation", modes.at(static_cast<std::size_t>(interpolation))}});
}

void NewClip::copy_channel(std::size_t clip, std::size_t channel) {
    const Json& source = array_member(document_.json, "animations")[clip];
    Json copy = array_member(source, "channels")[channel];
    clip_["samplers"].push_back(array_member(source, "samplers")[uint_member(copy, "sampler")]);
    copy["sampler"] = clip_["samplers"].size() - 1;
    clip_["channels"].push_back(std::move(copy));
}

NewClipErrors NewClip::finish(const std::optional<EncodeOptions>& options) {
    if (clip_["channels"].empty()) throw Error("/animations", "the new clip would move nothing");
    if (!values_.empty())
        document_.add_view({Bytes(std::vector(bytes_of(values_).begin(), bytes_of(values_).end())), {}, {}});
    document_.json["animations"].push_back(std::move(clip_));
    if (!options) return {};

    check_options(*options);
    const Report report = encode_document(document_, *options, Workers(), first_accessor_);
    return {report.error(Topic::tracks).largest, report.error(Topic::vectors).largest};
}

// A payload holds all of its clip, so the new one cannot borrow times or values from another.
void NewClip::copy_packed_keys() {
    std::map<std::size_t, std::size_t> copies;
    for (Json& sampler : array_member(clip_, "samplers")) {
        for (const char* key : {"input", "output"}) {
            const std::size_t index = uint_member(sampler, key);
            if (index >= first_accessor_) continue;
            const Accessor borrowed(document_, index);
            if (!borrowed.has_view() || !holds_clip(document_.views[borrowed.dense.view])) continue;
            const auto [copy, is_new] = copies.try_emplace(index);
            if (is_new) {
                const std::vector<float> values = borrowed.read<float>();
                copy->second =
                    key == std::string_view("input") ? add_times(values) : add_accessor(values, borrowed.width);
            }
            set(sampler, key, copy->second);
        }
    }
}

double NewClip::finish_packed(Tolerance tolerance) {
    copy_packed_keys();
    finish(std::nullopt);
    return pack_last_clip(document_, tolerance, Workers()).largest_pose_error();
}

}  // namespace cubewarp::motion
