#include "decoder/scene/scene.hpp"

#include <algorithm>
#include <charconv>

#include "decoder/codec/forms.hpp"
#include "decoder/gltf/tolerate.hpp"
#include "decoder/scene/links.hpp"

namespace cubewarp {
namespace {

Named name_of(const Json& root, std::string_view noun, std::string_view collection, std::size_t index) {
    return {std::string(text(array_member(root, collection)[index], "name")), label(root, noun, collection, index)};
}

template <class Value>
void read_if_present(const Json& parent, std::string_view key, Value& value) {
    if (const Json* found = member(parent, key)) found->get_to(value);
}

// glTF requires that a node's matrix can be split like this.
void decompose(Node& node) {
    const Affine& matrix = node.rest;
    const double sign = dot(cross(matrix.column(0), matrix.column(1)), matrix.column(2)) < 0 ? -1 : 1;
    node.translation = matrix.origin();
    node.scale = {sign * length(matrix.column(0)), length(matrix.column(1)), length(matrix.column(2))};
    node.rotation =
        rotation_from_axes(scaled(matrix.column(0), 1 / node.scale[0]), scaled(matrix.column(1), 1 / node.scale[1]))
            .value_or(Vec4{0, 0, 0, 1});
}

Node read_node(const Json& root, std::size_t index) {
    const Json& json = array_member(root, "nodes")[index];
    Node node;
    static_cast<Named&>(node) = name_of(root, "node", "nodes", index);
    node.mesh = uint_member(json, "mesh", none);
    node.skin = uint_member(json, "skin", none);
    node.has_camera_or_light = member(json, "camera") != nullptr || extension(json, "KHR_lights_punctual") != nullptr;
    read_if_present(json, "translation", node.translation);
    read_if_present(json, "rotation", node.rotation);
    read_if_present(json, "scale", node.scale);
    if (dot(node.rotation, node.rotation) == 0) node.rotation = {0, 0, 0, 1};
    const Json* matrix = member(json, "matrix");
    node.rest = matrix != nullptr ? Affine::from_columns(matrix->get<std::vector<double>>())
                                  : Affine::from(node.translation, node.rotation, node.scale);

    node.has_matrix = matrix != nullptr;
    if (node.has_matrix) decompose(node);

    if (node.mesh != none) read_if_present(array_member(root, "meshes")[node.mesh], "weights", node.weights);
    read_if_present(json, "weights", node.weights);
    const Json* instancing = extension(json, instancing_extension);
    node.has_instancing = instancing != nullptr;
    if (const Json* attributes = instancing != nullptr ? member(*instancing, "attributes") : nullptr) {
        node.instance_translation = uint_member(*attributes, "TRANSLATION", none);
        node.instance_rotation = uint_member(*attributes, "ROTATION", none);
        node.instance_scale = uint_member(*attributes, "SCALE", none);
    }
    return node;
}

Channel read_channel(const Json& json, std::size_t node_count) {
    const Json& target = *member(json, "target");
    Channel channel{uint_member(json, "sampler"), uint_member(target, "node", none), Path::other};
    std::string_view path = text(target, "path");
    if (const Json* pointer = extension(target, "KHR_animation_pointer")) {
        constexpr std::string_view nodes = "/nodes/";
        const std::string_view aim = text(*pointer, "pointer");
        if (aim.starts_with(nodes)) {
            const char* last = aim.data() + aim.size();
            const char* end = std::from_chars(aim.data() + nodes.size(), last, channel.node).ptr;
            if (end != last && *end == '/') path = {end + 1, last};
            if (channel.node >= node_count) channel.node = none;
        }
    }
    constexpr std::array<std::string_view, 4> paths{"translation", "rotation", "scale", "weights"};
    channel.path = static_cast<Path>(std::ranges::find(paths, path) - paths.begin());
    return channel;
}

Clip read_clip(const Json& root, std::size_t index) {
    const Json& json = array_member(root, "animations")[index];
    Clip clip{name_of(root, "clip", "animations", index), {}, {}};
    for (const Json& sampler : array_member(json, "samplers")) {
        const std::string_view mode = text(sampler, "interpolation");
        const Interpolation interpolation = mode == "STEP"          ? Interpolation::step
                                            : mode == "CUBICSPLINE" ? Interpolation::cubic
                                                                    : Interpolation::linear;
        clip.samplers.push_back({uint_member(sampler, "input"), uint_member(sampler, "output"), interpolation});
    }
    for (const Json& channel : array_member(json, "channels")) {
        clip.channels.push_back(read_channel(channel, array_member(root, "nodes").size()));
    }
    return clip;
}

std::vector<Vec3> stated_bounds(const Json& json, const Accessor& accessor) {
    // Bounds are stated before normalising.
    const double bits = 8.0 * static_cast<double>(component_size(accessor.component));
    const bool is_signed = accessor.component == Component::int8 || accessor.component == Component::int16;
    const double scale = accessor.normalized ? 1 / (std::exp2(is_signed ? bits - 1 : bits) - 1) : 1;
    std::vector<Vec3> bounds;
    for (const std::string_view key : {"min", "max"}) {
        const auto numbers = array_member(json, key);
        if (numbers.size() != 3 || !std::ranges::all_of(numbers, &Json::is_number)) return {};
        bounds.push_back(scaled({numbers[0], numbers[1], numbers[2]}, scale));
    }
    return bounds;
}

Primitive read_primitive(const Scene& scene, const Json& root, const Json& json) {
    const Json& attributes = *member(json, "attributes");
    Primitive primitive;
    primitive.indices = uint_member(json, "indices", none);
    const std::size_t mode = uint_member(json, "mode", Primitive::triangles);
    primitive.topology = mode <= Primitive::triangle_fan ? static_cast<Primitive::Topology>(mode) : Primitive::points;
    primitive.position = uint_member(attributes, "POSITION", none);
    primitive.normal = uint_member(attributes, "NORMAL", none);
    primitive.tangent = uint_member(attributes, "TANGENT", none);
    if (primitive.normal != none && primitive.tangent != none &&
        !make_frames(scene.accessors[primitive.normal], scene.accessors[primitive.tangent]))
        primitive.tangent = none;
    primitive.splat_rotation = uint_member(attributes, splat_rotation, none);
    if (const std::size_t i = primitive.position; i != none) {
        primitive.stated_bounds = stated_bounds(array_member(root, "accessors")[i], scene.accessors[i]);
    }
    for (std::size_t set = 0;; ++set) {
        const std::size_t joints = uint_member(attributes, "JOINTS_" + std::to_string(set), none);
        const std::size_t weights = uint_member(attributes, "WEIGHTS_" + std::to_string(set), none);
        if (joints == none || weights == none) break;
        primitive.joints.push_back(joints);
        primitive.weights.push_back(weights);
    }
    const auto list_attributes = [&](const Json& object, std::size_t target) {
        for (const auto& entry : object.items())
            primitive.attributes.push_back({entry.key(), target, entry.value().get<std::size_t>()});
    };
    list_attributes(attributes, none);
    for (const Json& target : array_member(json, "targets")) {
        list_attributes(target, primitive.target_positions.size());
        primitive.target_positions.push_back(uint_member(target, "POSITION", none));
        primitive.target_normals.push_back(uint_member(target, "NORMAL", none));
    }

    std::sort(primitive.attributes.begin(), primitive.attributes.end());

    if (extension(json, "KHR_draco_mesh_compression") != nullptr) primitive.compressed_by = "Draco";
    const Json* splats = extension(json, "KHR_gaussian_splatting");
    if (splats != nullptr && extension(*splats, "KHR_gaussian_splatting_compression_spz_2") != nullptr) {
        primitive.compressed_by = "SPZ";
    }
    return primitive;
}

Skin read_skin(const Scene& scene, const Json& json) {
    Skin skin{member(json, "joints")->get<std::vector<std::size_t>>(), {}};
    if (const std::size_t matrices = uint_member(json, "inverseBindMatrices", none); scene.has(matrices, 16)) {
        for (std::size_t i = 0; i < std::min(skin.joints.size(), scene.accessors[matrices].count); ++i) {
            skin.inverse_binds.push_back(Affine::from_columns(scene.accessors[matrices].element<16>(i)));
        }
    }
    skin.inverse_binds.resize(skin.joints.size());
    return skin;
}

std::size_t elements_per_key(const Sampler& sampler) {
    return sampler.interpolation == Interpolation::cubic ? 3 : 1;
}

void require_shape(const Scene& scene, std::size_t index, std::size_t width, std::size_t count,
                   const std::string& use) {
    if (index == none) return;
    const Accessor& accessor = scene.accessors[index];
    if (accessor.width == width && (count == none || accessor.count == count)) return;
    const std::string cause =
        accessor.width != width
            ? "must have " + std::to_string(width) + " components, not " + std::to_string(accessor.width)
            : "must have " + std::to_string(count) + " elements, not " + std::to_string(accessor.count);
    throw Error(pointer_to("accessors", index), cause + " (" + use + ")");
}

void check_shapes(const Scene& scene) {
    for (const Clip& clip : scene.clips) {
        const std::string times = "key times in " + clip.label;
        const std::string keys = "rotation keys in " + clip.label;
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::rotation) continue;
            const Sampler& sampler = clip.samplers[channel.sampler];
            const std::size_t count = scene.accessors[sampler.input].count * elements_per_key(sampler);
            require_shape(scene, sampler.input, 1, none, times);
            require_shape(scene, sampler.output, 4, count, keys);
        }
    }
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) {
            require_shape(scene, primitive.splat_rotation, 4, none, "splat rotations of " + mesh.label);
        }
    }
    for (const Node& node : scene.nodes) {
        require_shape(scene, node.instance_rotation, 4, none, "instance rotations of " + node.label);
    }
}

}  // namespace

Scene::Scene(const Document& document) : views_(document.views) {
    const Json& root = document.json;
    const auto count = [&](std::string_view collection) { return array_member(root, collection).size(); };
    accessors.reserve(count("accessors"));
    for (std::size_t i = 0; i < count("accessors"); ++i) accessors.emplace_back(document, i);
    for (std::size_t i = 0; i < count("nodes"); ++i) nodes.push_back(read_node(root, i));
    for (std::size_t i = 0; i < count("animations"); ++i) clips.push_back(read_clip(root, i));
    for (const Json& skin : array_member(root, "skins")) skins.push_back(read_skin(*this, skin));
    for (const Json& json : array_member(root, "meshes")) {
        Mesh mesh{name_of(root, "mesh", "meshes", meshes.size()), {}};
        for (const Json& primitive : array_member(json, "primitives"))
            mesh.primitives.push_back(read_primitive(*this, root, primitive));
        meshes.push_back(std::move(mesh));
    }

    link_nodes(root, *this);
    follow_weight_pointers(root, *this);
    check_shapes(*this);
}

std::size_t find_clip_named(std::span<const std::string_view> names, std::string_view wanted) {
    const auto named = std::ranges::find(names, wanted);
    if (named != names.end()) return static_cast<std::size_t>(named - names.begin());
    constexpr std::size_t most_listed = 20;
    std::string known;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (wanted == std::to_string(i)) return i;
        if (i < most_listed)
            known += (i > 0 ? ", " : "") + (names[i].empty() ? std::to_string(i) : in_quotes(names[i]));
    }
    if (names.size() > most_listed) known += " and " + std::to_string(names.size() - most_listed) + " more";
    throw Error("/animations",
                "there is no clip " + in_quotes(wanted) + "; the model has " + (names.empty() ? "none" : known));
}

double Scene::duration(const Clip& clip) const {
    double longest = 0;
    for (const Channel& channel : clip.channels) {
        if (!playable(clip, channel)) continue;
        const Curve keys = curve(clip.samplers[channel.sampler]);
        if (const double end = keys.time(keys.key_count() - 1); std::isfinite(end)) longest = std::max(longest, end);
    }
    return longest;
}

std::vector<bool> Scene::animated_nodes() const {
    std::vector<bool> animated(nodes.size());
    for (const Clip& clip : clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.moves_node()) animated[channel.node] = true;
        }
    }
    return animated;
}

std::vector<Channel> Scene::posing_channels(const Clip& clip) const {
    std::vector<Channel> posing;
    for (const std::vector<Channel>* list : {&clip.channels, &clip.weight_pointers}) {
        for (const Channel& channel : *list) {
            if (channel.node != none && playable(clip, channel)) posing.push_back(channel);
        }
    }
    return posing;
}

bool Scene::playable(const Clip& clip, const Channel& channel) const {
    const Sampler& sampler = clip.samplers[channel.sampler];
    const std::size_t width = channel.path == Path::weights ? 1 : channel.path == Path::rotation ? 4 : 3;
    if (channel.path == Path::other || !has(sampler.input, 1) || !has(sampler.output, width)) return false;
    return accessors[sampler.output].count >= accessors[sampler.input].count * elements_per_key(sampler);
}

}  // namespace cubewarp
