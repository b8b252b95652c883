#include "encoder/motion/mirror_clip.hpp"

#include <cmath>
#include <stdexcept>

#include <cubewarp/encoder.hpp>

#include "decoder/gltf/packed_clips.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/readable.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/mirror/rules.hpp"
#include "decoder/scene/clip_names.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/motion/new_clip.hpp"

namespace cubewarp::motion {
namespace {

using runtime::MirrorRule;

std::vector<float> reflected(const MirrorRule& rule, Path path, std::vector<float> values) {
    const auto apply = [&](const auto& map) {
        for (std::size_t i = 0; i < values.size(); i += map.columns.size())
            std::ranges::copy(map(&values[i]), &values[i]);
    };
    if (path == Path::rotation) {
        apply(rule.rotation);
    } else {
        apply(path == Path::scale ? rule.scale : rule.translation);
    }
    return values;
}

std::vector<float> rest_value(const Node& node, Path path) {
    if (path == Path::rotation) return {node.rotation.begin(), node.rotation.end()};
    const Vec3& vector = path == Path::scale ? node.scale : node.translation;
    return {vector.begin(), vector.end()};
}

// By more than the rounding of floats, which is about 1e-5 of a value after a few products. q and -q do not differ.
bool differs(const std::vector<float>& a, const std::vector<float>& b, Path path) {
    double apart = 0;
    double opposite = 0;
    double size = 0;  // All are squared.
    for (std::size_t k = 0; k < a.size(); ++k) {
        apart += std::pow(a[k] - b[k], 2);
        opposite += std::pow(a[k] + b[k], 2);
        size += std::pow(b[k], 2);
    }
    return (path == Path::rotation ? std::min(apart, opposite) : apart) > 1e-10 * size + 1e-14;
}

// A file does not say what tolerance it was packed to, so pack's default stands in.
std::optional<Tolerance> packing_for(const Document& document, const MirrorOptions& options) {
    const bool packs = std::ranges::any_of(document.views, holds_clip) && !options.rotation_error_degrees &&
                       !options.translation_error;
    if (!packs && options.tolerance)
        throw std::invalid_argument(
            "--tolerance is for a packed model, without --rotation-error or --translation-error");
    if (!packs) return std::nullopt;
    const Tolerance tolerance = options.tolerance.value_or(Tolerance{PackOptions().tolerance_percent, true});
    if (!(tolerance.value > 0) || !std::isfinite(tolerance.value))
        throw std::invalid_argument("--tolerance must be above 0");
    return tolerance;
}

// The new clip is coded as far as the file's others are, or as the options ask.
std::optional<EncodeOptions> coding_for(const Document& document, const Scene& scene, const MirrorOptions& options) {
    if (!options.rotation_error_degrees && !options.translation_error &&
        !document.lists_extension("extensionsUsed", cubewarp_extension))
        return std::nullopt;
    EncodeOptions coding;
    // Half the usual bound, so that mirroring back stays within it.
    coding.rotation_error_degrees = options.rotation_error_degrees.value_or(coding.rotation_error_degrees / 2);

    // A file does not say what bound it was coded to. This is a tenth of a millimetre on a person.
    constexpr Tolerance usual{0.005, true};
    const auto holds_vectors = [](const View& view) {
        PayloadInfo info;
        return view.compression == cubewarp_extension && inspect_payload(view.payload, info) == Status::ok &&
               (info.mode == Mode::vectors || info.mode == Mode::clip);
    };
    if (!options.translation_error && std::ranges::none_of(document.views, holds_vectors)) return coding;
    const Tolerance tolerance = options.translation_error.value_or(usual);
    const double size = tolerance.percent ? model_diagonal(scene) : 1;
    // A model of no size keeps them exact.
    coding.translation_error_distance = size > 0 ? tolerance.distance(size) : std::numeric_limits<float>::min();
    return coding;
}

// A wink needs the other eye's expression to go to, which a clip that never uses it need not list.
void add_other_blink(Json& root) {
    const runtime::Avatar avatar(root);
    const bool has_left = avatar.expressions.contains("blinkLeft");
    if (has_left == avatar.expressions.contains("blinkRight")) return;
    Json* presets = member(*member(*extension(root, runtime::vrm_animation_extension), "expressions"), "preset");
    if (presets == nullptr || !presets->is_object()) return;
    const char* name = has_left ? "blinkRight" : "blinkLeft";
    const std::size_t twin = avatar.expressions.at(has_left ? "blinkLeft" : "blinkRight");
    const std::size_t added = array_member(root, "nodes").size();
    set(*presets, name, {{"node", added}});
    for (const auto& [collection, list] : {std::pair("nodes", "children"), std::pair("scenes", "nodes")}) {
        for (Json& holder : array_member(root, collection)) {
            if (std::ranges::count(array_member(holder, list), Json(twin)) > 0) holder[list].push_back(added);
        }
    }
    root["nodes"].push_back({{"name", name}});
}

// A clip's number stands in for a name that it lacks, and follows one that an earlier clip has too.
std::string mirrored_name(const Scene& scene, std::size_t index) {
    std::string name = scene.clips[index].name;
    if (name.empty()) return std::to_string(index) + "_mirrored";
    if (scene.find_clip(name) != index) name += "_" + std::to_string(index);
    return name + "_mirrored";
}

}  // namespace

Mirrored mirror_clip(Document& document, const MirrorOptions& options) {
    require_readable(document, Needs::motion);
    add_other_blink(document.json);
    const Scene scene(document);
    const std::size_t index = scene.find_clip(options.clip);
    const Clip& clip = scene.clips[index];
    const runtime::Rig rig(document, scene);
    const std::vector<std::size_t> opposites = runtime::pair_joints(rig, options.pairs);
    const runtime::Stance stance = runtime::choose_stance(rig, opposites, options.plane);
    const std::vector<MirrorRule> rules = runtime::mirror_rules(rig, opposites, stance, options.plane);
    Mirrored result;
    result.name = mirrored_name(scene, index);
    result.warnings = clip_name_warnings(scene.clips, options.clip);
    result.likely_plane = runtime::likely_plane(rig, opposites, options.plane);
    for (const std::size_t node : runtime::off_centre_joints(rig, opposites, stance))
        result.off_centre.push_back(scene.nodes[node].label);
    NewClip mirrored(document, result.name);

    std::vector<std::array<bool, 3>> driven(scene.nodes.size());
    for (std::size_t i = 0; i < clip.channels.size(); ++i) {
        const Channel& channel = clip.channels[i];
        const std::size_t node = channel.moves_node() ? rules[channel.node].opposite : none;
        if (node == none) {
            mirrored.copy_channel(index, i);
            continue;
        }
        const Sampler& sampler = clip.samplers[channel.sampler];
        if (!scene.playable(clip, channel))
            throw Error(pointer_to("accessors", sampler.output), "does not hold the keys of its channel");
        driven[node][static_cast<std::size_t>(channel.path)] = true;
        mirrored.add_channel(node, channel.path, sampler.input,
                             reflected(rules[node], channel.path, scene.accessors[sampler.output].read<float>()),
                             sampler.interpolation);
    }

    // Where the rest pose is not symmetric, what stood still must be moved to the reflection of its opposite.
    std::optional<std::size_t> one_key;
    for (std::size_t node = 0; node < rules.size(); ++node) {
        const std::size_t opposite = rules[node].opposite;
        if (opposite == none && rig.bones[node].is_joint) result.unpaired.push_back(scene.nodes[node].label);
        if (opposite == none) continue;
        result.pair_count += node < opposite && !rig.bones[node].is_expression ? 1 : 0;
        for (const Path path : {Path::translation, Path::rotation, Path::scale}) {
            const std::vector<float> value = reflected(rules[node], path, rest_value(scene.nodes[opposite], path));
            if (driven[node][static_cast<std::size_t>(path)] ||
                !differs(value, rest_value(scene.nodes[node], path), path))
                continue;
            if (!one_key) one_key = mirrored.add_times(std::array{0.0F});
            mirrored.add_channel(node, path, *one_key, value);
            driven[node][static_cast<std::size_t>(path)] = true;
        }
        if (!scene.nodes[node].has_matrix || std::ranges::count(driven[node], true) == 0) continue;
        split_matrix(document, scene, node);
        result.split.push_back(scene.nodes[node].label);
    }

    if (const std::optional<Tolerance> tolerance = packing_for(document, options)) {
        result.pose_error = mirrored.finish_packed(*tolerance);
        return result;
    }
    const NewClipErrors errors = mirrored.finish(coding_for(document, scene, options));
    result.largest_degrees = errors.degrees;
    result.largest_distance = errors.distance;
    return result;
}

std::vector<std::pair<std::string, std::string>> read_pairs(const std::filesystem::path& path) {
    return naming_file(path, [&] {
        const Json map = parse_json(read_file(path));
        if (!map.is_object() || !std::ranges::all_of(map, &Json::is_string)) {
            throw Error("", R"(a map is an object of names, such as {"wing.a": "wing.b"})");
        }
        std::vector<std::pair<std::string, std::string>> pairs(map.size());
        std::ranges::transform(map.get_ref<const Json::object_t&>(), pairs.begin(), [](const auto& entry) {
            return std::pair(entry.first, entry.second.template get<std::string>());
        });
        return pairs;
    });
}

}  // namespace cubewarp::motion
