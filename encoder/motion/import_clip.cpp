#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "decoder/codec/forms.hpp"
#include "decoder/gltf/read.hpp"
#include "decoder/gltf/resources.hpp"
#include "encoder/motion/arrays.hpp"
#include "encoder/motion/new_clip.hpp"
#include "encoder/motion/npy.hpp"

namespace cubewarp::motion {
namespace {

constexpr double default_fps = 30;

Form form_of(const std::vector<std::size_t>& shape) {
    const bool filled = shape.size() >= 3 && shape[0] > 0 && shape[1] > 0;
    if (filled && shape.size() == 3 && (shape[2] == 4 || shape[2] == 6)) return static_cast<Form>(shape[2]);
    if (filled && shape.size() == 4 && shape[2] == 3 && shape[3] == 3) return Form::matrix;
    throw Error("", "its shape is " + shape_text(shape) +
                        ", but must be (frames, joints, 6), (frames, joints, 4) or (frames, joints, 3, 3)");
}

// Empty if the sidecar has no such list.
std::span<const Json> list_of(const Json& sidecar, const std::string& key, std::size_t count, const char* things) {
    if (member(sidecar, key) == nullptr || array_member(sidecar, key).size() == count)
        return array_member(sidecar, key);
    throw Error("/" + key,
                "must be a list with an entry for each of the array's " + std::to_string(count) + " " + things);
}

Json read_sidecar(const std::filesystem::path& path, std::size_t joints) {
    Json sidecar = parse_json(read_file(path));
    if (!sidecar.is_object()) throw Error("", R"(must be an object, such as {"names": [...]})");
    if (const Json* rows = member(sidecar, "rows"); rows != nullptr && !rows->is_boolean())
        throw Error("/rows", "must be true or false");
    if (!std::ranges::all_of(list_of(sidecar, "steps", joints, "joints"), &Json::is_boolean))
        throw Error("/steps", "each must be true or false");
    return sidecar;
}

// Indices settle it where names are missing or repeated. Names carry a motion to another model.
std::vector<std::size_t> listed_joints(const Scene& scene, const Json& sidecar, std::size_t count) {
    const auto names = list_of(sidecar, "names", count, "joints");
    const auto indices = list_of(sidecar, "nodes", count, "joints");
    std::vector<std::size_t> nodes;
    for (std::size_t i = 0; i < std::max(names.size(), indices.size()); ++i) {
        const std::string name = names.empty() || !names[i].is_string() ? "" : names[i].get<std::string>();
        std::size_t node = indices.empty() || !indices[i].is_number_unsigned() ? none : indices[i].get<std::size_t>();
        if (!name.empty() && (node >= scene.nodes.size() || scene.nodes[node].name != name)) {
            node = static_cast<std::size_t>(std::ranges::find(scene.nodes, name, &Node::name) - scene.nodes.begin());
        }
        const std::string pointer = pointer_to(name.empty() ? "nodes" : "names", i);
        if (node >= scene.nodes.size())
            throw Error(pointer, "the model has no such node" + (name.empty() ? "" : " as " + in_quotes(name)));
        if (std::ranges::count(nodes, node) > 0) throw Error(pointer, scene.nodes[node].label + " is listed twice");
        nodes.push_back(node);
    }
    return nodes;
}

// The nodes of a clip, or else the joints of a skin, if just one such set has the right size.
std::vector<std::size_t> likely_joints(const Scene& scene, std::size_t count) {
    std::array<std::set<std::vector<std::size_t>>, 2> kinds;
    for (const Clip& clip : scene.clips) kinds[0].insert(animated_nodes(scene, clip));
    for (Skin skin : scene.skins) {
        std::ranges::sort(skin.joints);
        kinds[1].insert(skin.joints);
    }
    std::set<std::size_t> sizes;
    for (auto& sets : kinds) {
        for (const auto& nodes : sets) sizes.insert(nodes.size());
        std::erase_if(sets, [&](const auto& nodes) { return nodes.size() != count; });
        if (sets.size() == 1) return *sets.begin();
    }
    std::string have;
    for (const std::size_t size : sizes)
        have += have.size() > 60 ? "" : (have.empty() ? "" : " or ") + std::to_string(size);
    if (sizes.contains(count)) have = "several different sets of that many";
    throw Error("", "it has " + std::to_string(count) + " joints, and the model's clips and skins have " +
                        (have.empty() ? "none" : have) +
                        R"(; say which they are in a .json file beside it, as {"names": [...]})");
}

// These nodes, which are sorted, in the order of each skin that has them all.
std::set<std::vector<std::size_t>> skin_orders(const Scene& scene, const std::vector<std::size_t>& nodes) {
    std::set<std::vector<std::size_t>> orders;
    for (const Skin& skin : scene.skins) {
        std::vector<std::size_t> order = skin.joints;
        std::erase_if(order, [&](std::size_t node) { return !std::ranges::binary_search(nodes, node); });
        if (std::ranges::is_permutation(order, nodes)) orders.insert(order);
    }
    return orders;
}

// A whole skin of the right size comes before the part of one that a clip moves.
std::vector<std::size_t> joints_in_skin_order(const Scene& scene, std::size_t count) {
    std::set<std::vector<std::size_t>> orders;
    for (const Skin& skin : scene.skins) {
        const std::set<std::size_t> distinct(skin.joints.begin(), skin.joints.end());
        if (skin.joints.size() == count && distinct.size() == count) orders.insert(skin.joints);
    }
    if (orders.empty()) orders = skin_orders(scene, likely_joints(scene, count));
    if (orders.size() == 1) return *orders.begin();
    throw Error(
        "", std::string(orders.empty() ? "no skin has its joints" : "the model's skins list its joints differently") +
                R"(; say which they are in a .json file beside it, as {"names": [...]})");
}

// For an array whose sidecar lists no joints.
std::vector<std::size_t> assumed_joints(const Scene& scene, std::size_t count, std::optional<JointOrder> order,
                                        std::vector<std::string>& warnings) {
    if (order == JointOrder::skin) return joints_in_skin_order(scene, count);
    std::vector<std::size_t> nodes = likely_joints(scene, count);
    if (order) return nodes;
    std::size_t moved = 0;
    for (const std::vector<std::size_t>& other : skin_orders(scene, nodes)) {
        moved = std::max(moved, std::inner_product(nodes.begin(), nodes.end(), other.begin(), std::size_t{0},
                                                   std::plus(), std::not_equal_to()));
    }
    if (moved > 0) {
        warnings.push_back("a skin lists " + std::to_string(moved) + " of the " + std::to_string(count) +
                           " joints in other places than the nodes' order does; if the array follows the skin, give "
                           "--joint-order skin");
    }
    return nodes;
}

std::vector<float> import_times(const Json& sidecar, std::size_t frames, std::optional<double> fps) {
    const auto listed = fps ? std::span<const Json>() : list_of(sidecar, "times", frames, "frames (or give --fps)");
    std::vector<float> times(frames);
    for (std::size_t i = 0; i < frames; ++i) {
        times[i] = static_cast<float>(listed.empty()          ? static_cast<double>(i) / fps.value_or(default_fps)
                                      : listed[i].is_number() ? listed[i].get<double>()
                                                              : -1);
        if (!std::isfinite(times[i]) || times[i] < 0 || (i > 0 && times[i] <= times[i - 1]))
            throw Error(pointer_to("times", i), "times must be numbers that rise from 0 or later");
    }
    return times;
}

// One vector stands for every frame.
std::vector<float> import_vectors(const Json& list, std::size_t frames, const std::string& pointer) {
    const auto is_number = [](const Json& number) { return number.is_number() && std::isfinite(number.get<float>()); };
    const auto is_vector = [&](const Json& vector) {
        return vector.is_array() && vector.size() == 3 && std::ranges::all_of(vector, is_number);
    };
    if (!list.is_array() || (list.size() != 1 && list.size() != frames) || !std::ranges::all_of(list, is_vector)) {
        throw Error(pointer, "must be null, or a list of [x, y, z] for one frame or for all " + std::to_string(frames));
    }
    std::vector<float> values;
    for (const Json& vector : list)
        values.insert(values.end(), {vector[0].get<float>(), vector[1].get<float>(), vector[2].get<float>()});
    return values;
}

std::vector<float> import_rotations(const Array& array, std::size_t joint, bool rows, const Node& node) {
    const Form form = form_of(array.shape);
    std::vector<float> keys;
    Vec4 previous{0, 0, 0, 1};
    for (std::size_t frame = 0; frame < array.shape[0]; ++frame) {
        const std::optional<Vec4> q =
            read_form(form, &array.values[(frame * array.shape[1] + joint) * static_cast<std::size_t>(form)]);
        if (!q) {
            const char* cause = form == Form::quaternion ? "the quaternion is zero or not finite"
                                : form == Form::six_d    ? "its two axes are zero, parallel or not finite"
                                                         : "the matrix is singular, a reflection or not finite";
            throw Error("", "frame " + std::to_string(frame) + ", joint " + std::to_string(joint) + " (" + node.label +
                                ") is degenerate: " + cause);
        }
        const Vec4 key = is_transposed(form, rows) ? conjugate(*q) : *q;
        previous = dot(key, previous) < 0 ? negate(key) : key;
        std::ranges::copy(narrow(previous), std::back_inserter(keys));
    }
    return keys;
}

}  // namespace

ArraySummary import_clip(Document& document, const std::filesystem::path& array, const ArrayOptions& options) {
    const Scene scene(document);
    NewClip clip(document, options.clip);
    const Array motion = naming_file(array, [&] { return read_npy(read_file(array)); });
    naming_file(array, [&] { form_of(motion.shape); });
    const std::size_t frames = motion.shape[0];
    const std::size_t count = motion.shape[1];

    const std::filesystem::path side = sidecar_of(array);
    const Json sidecar =
        std::filesystem::exists(side) ? naming_file(side, [&] { return read_sidecar(side, count); }) : Json();
    std::vector<std::size_t> nodes = naming_file(side, [&] { return listed_joints(scene, sidecar, count); });
    ArraySummary summary{frames, count};
    if (nodes.empty()) {
        summary.assumed_order = options.joint_order.value_or(JointOrder::nodes);
        nodes = naming_file(array, [&] { return assumed_joints(scene, count, options.joint_order, summary.warnings); });
    } else if (options.joint_order) {
        summary.warnings.push_back(in_quotes(side.string()) + " lists the joints, so --joint-order has no effect");
    }
    const std::vector<float> times = naming_file(side, [&] { return import_times(sidecar, frames, options.fps); });

    const std::size_t every_frame = clip.add_times(times);
    std::size_t first_frame = none;
    for (std::size_t joint = 0; joint < count; ++joint) {
        const Node& node = scene.nodes[nodes[joint]];
        if (node.has_matrix) {
            split_matrix(document, scene, nodes[joint]);
            summary.split.push_back(node.label);
        }
        const bool rows = options.rows || flag(sidecar, "rows");
        const bool steps = !array_member(sidecar, "steps").empty() && array_member(sidecar, "steps")[joint].get<bool>();
        clip.add_channel(nodes[joint], Path::rotation, every_frame,
                         naming_file(array, [&] { return import_rotations(motion, joint, rows, node); }),
                         steps ? Interpolation::step : Interpolation::linear);
        for (const Path path : {Path::translation, Path::scale}) {
            const std::string key = path == Path::scale ? "scales" : "translations";
            const std::vector<float> values = naming_file(side, [&] {
                const auto lists = list_of(sidecar, key, count, "joints");
                return lists.empty() || lists[joint].is_null()
                           ? std::vector<float>()
                           : import_vectors(lists[joint], frames, pointer_to(key, joint));
            });
            if (values.size() == 3 && first_frame == none) first_frame = clip.add_times({times.data(), 1});
            if (!values.empty())
                clip.add_channel(nodes[joint], path, values.size() == 3 ? first_frame : every_frame, values);
        }
    }
    EncodeOptions coding;
    coding.rotation_error_degrees = options.rotation_error_degrees;
    summary.largest_degrees = clip.finish(coding).degrees;
    return summary;
}

}  // namespace cubewarp::motion
