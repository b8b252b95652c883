#include <algorithm>
#include <cmath>
#include <set>

#include "decoder/gltf/readable.hpp"
#include "decoder/gltf/resources.hpp"
#include "decoder/scene/clip_names.hpp"
#include "encoder/files/save.hpp"
#include "encoder/motion/arrays.hpp"
#include "encoder/motion/npy.hpp"

namespace cubewarp::motion {
namespace {

// As matrices these take 3.6 GB, so more is surely a slip in --fps.
constexpr double most_exported_rotations = 1e8;

bool moves_transform(const Scene& scene, const Clip& clip, const Channel& channel) {
    return channel.moves_node() && scene.playable(clip, channel);
}

// Two keys at one time are a jump. An array's times must rise, so the first of them gets the float just before.
void add_jumps(const Curve& curve, Path path, std::set<float>& times) {
    for (std::size_t key = 1; key < curve.key_count(); ++key) {
        const auto time = static_cast<float>(curve.time(key));
        if (time != curve.time(key - 1) || !std::isfinite(time) || time <= 0) continue;
        const bool jumps = path == Path::rotation ? curve.key_rotation(key) != curve.key_rotation(key - 1)
                                                  : curve.key_vector(key) != curve.key_vector(key - 1);
        if (jumps) times.insert(std::nextafter(time, 0.0F));
    }
}

std::vector<float> export_times(const Scene& scene, const Clip& clip, std::optional<double> fps, std::size_t joints) {
    std::set<float> keys;
    for (const Channel& channel : clip.channels) {
        if (!moves_transform(scene, clip, channel)) continue;
        for (const float time : scene.accessors[clip.samplers[channel.sampler].input].read<float>()) {
            if (std::isfinite(time)) keys.insert(time);
        }
        if (!fps) add_jumps(scene.curve(clip.samplers[channel.sampler]), channel.path, keys);
    }
    if (keys.empty()) throw Error("/animations", clip.label + " moves no node");
    // A thousandth of a frame allows for the rounding of the last key's time.
    const double count =
        fps ? std::floor((*keys.rbegin() - *keys.begin()) * *fps + 1e-3) + 1 : static_cast<double>(keys.size());
    if (count * static_cast<double>(joints) > most_exported_rotations)
        throw Error("", "the array would hold over 100 million rotations; lower --fps");
    if (!fps) return {keys.begin(), keys.end()};
    std::vector<float> times(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < times.size(); ++i)
        times[i] = static_cast<float>(*keys.begin() + static_cast<double>(i) / *fps);
    return times;
}

// One vector if it never changes, and null if that is the rest value.
Json export_vectors(Curve curve, std::span<const float> times, const Vec3& rest) {
    std::vector<std::array<float, 3>> vectors(times.size());
    for (std::size_t i = 0; i < times.size(); ++i) std::ranges::copy(curve.vector(times[i]), vectors[i].begin());
    if (std::ranges::count(vectors, vectors.front()) < std::ssize(vectors)) return vectors;
    const auto at_rest = [](float value, double other) { return value == static_cast<float>(other); };
    return std::ranges::equal(vectors.front(), rest, at_rest) ? Json() : Json::array({vectors.front()});
}

Json describe_joints(const Scene& scene, std::span<const std::size_t> nodes) {
    Json names = Json::array();
    Json parents = Json::array();
    for (const std::size_t node : nodes) {
        std::size_t above = scene.nodes[node].parent;
        while (above != none && !std::ranges::binary_search(nodes, above)) above = scene.nodes[above].parent;
        names.push_back(scene.nodes[node].name);
        parents.push_back(above == none ? -1 : std::ranges::lower_bound(nodes, above) - nodes.begin());
    }
    return {{"names", std::move(names)},
            {"nodes", std::vector(nodes.begin(), nodes.end())},
            {"parents", std::move(parents)}};
}

// The user named only the array, so the file beside it may be replaced only if an export wrote it.
void check_replaceable(const std::filesystem::path& path, const Json& sidecar) {
    if (!std::filesystem::exists(path)) return;
    if (std::filesystem::is_regular_file(path)) {
        const Bytes bytes = read_file(path);
        const Json old = Json::parse(bytes.begin(), bytes.end(), nullptr, false);
        const auto is_there = [&](const auto& entry) { return old.contains(entry.first); };
        if (old.size() == sidecar.size() && std::ranges::all_of(sidecar.get_ref<const Json::object_t&>(), is_there))
            return;
    }
    throw Error("", "the joints' names and times would replace " + in_quotes(path.string()) +
                        ", which no export wrote; move it, or give the array another name");
}

}  // namespace

std::vector<std::size_t> animated_nodes(const Scene& scene, const Clip& clip) {
    std::set<std::size_t> nodes;
    for (const Channel& channel : clip.channels) {
        if (moves_transform(scene, clip, channel)) nodes.insert(channel.node);
    }
    return {nodes.begin(), nodes.end()};
}

ArraySummary export_clip(const Document& document, const std::filesystem::path& array, const ArrayOptions& options) {
    require_readable(document, Needs::motion);
    const Scene scene(document);
    const Clip& clip = scene.clips[scene.find_clip(options.clip)];
    const std::vector<std::size_t> nodes = animated_nodes(scene, clip);
    const std::vector<float> times = export_times(scene, clip, options.fps, nodes.size());

    Json sidecar = describe_joints(scene, nodes);
    set(sidecar, "times", times);
    set(sidecar, "rows", options.rows);
    for (const char* key : {"translations", "scales"}) set(sidecar, key, Json::array_t(nodes.size()));
    set(sidecar, "steps", Json::array_t(nodes.size(), false));
    ArraySummary summary{times.size(), nodes.size()};
    summary.warnings = clip_name_warnings(scene.clips, options.clip);
    std::vector<std::optional<Curve>> curves(nodes.size());
    for (const Channel& channel : clip.channels) {
        if (!moves_transform(scene, clip, channel)) continue;
        const auto joint = static_cast<std::size_t>(std::ranges::lower_bound(nodes, channel.node) - nodes.begin());
        const Curve curve = scene.curve(clip.samplers[channel.sampler]);
        const Node& node = scene.nodes[channel.node];
        const bool steps = curve.interpolation() == Interpolation::step;
        if (channel.path == Path::rotation) {
            curves[joint] = curve;
            sidecar["steps"][joint] = steps;
        }
        const bool jumps = steps && channel.path != Path::rotation && !curve.is_constant<3>();
        summary.loses_curves |= jumps || curve.interpolation() == Interpolation::cubic;
        if (channel.path == Path::translation)
            sidecar["translations"][joint] = export_vectors(curve, times, node.translation);
        if (channel.path == Path::scale) sidecar["scales"][joint] = export_vectors(curve, times, node.scale);
    }

    const auto size = static_cast<std::size_t>(options.form);
    std::vector<float> values(times.size() * nodes.size() * size);
    for (std::size_t joint = 0; joint < nodes.size(); ++joint) {
        Vec4 previous{};
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            const Vec4 q = curves[joint] ? curves[joint]->rotation(times[frame]) : scene.nodes[nodes[joint]].rotation;
            const bool glides = frame > 0 && curves[joint] && curves[joint]->interpolation() != Interpolation::step;
            summary.loses_half_turns |= glides && options.form != Form::quaternion && std::abs(dot(q, previous)) < 1e-4;
            previous = scalar::normalise(dot(q, previous) < 0 ? negate(q) : q);
            const Quat written = narrow(is_transposed(options.form, options.rows) ? conjugate(previous) : previous);
            if (convert_rotations(written, Form::quaternion,
                                  std::span(values).subspan((frame * nodes.size() + joint) * size, size),
                                  options.form) == 1)
                continue;
            throw Error(pointer_to("nodes", nodes[joint]),
                        scene.nodes[nodes[joint]].label + " has no valid rotation in frame " + std::to_string(frame));
        }
    }

    std::vector shape{times.size(), nodes.size(), size};
    if (options.form == Form::matrix) shape = {times.size(), nodes.size(), 3, 3};
    Output output;
    output.add_text(array, write_npy(shape, values), document.files);
    output.add_text(sidecar_of(array), print_json(sidecar) + "\n", document.files);
    check_replaceable(sidecar_of(array), sidecar);
    write_files(output);
    return summary;
}

}  // namespace cubewarp::motion
