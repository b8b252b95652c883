#include "encoder/measure/flipbook/flipbook.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "decoder/scene/hierarchy.hpp"
#include "encoder/measure/extent.hpp"
#include "encoder/measure/flipbook/branch.hpp"

namespace cubewarp::flipbook {
namespace {

// Exporters leave weights a little off 0 and 1, and a byte rounds them by a fifth of this.
constexpr double weight_noise = 0.01;

// Two targets in turn are as likely a blink as a sequence.
constexpr std::size_t fewest_frames = 3;

// A flipbook may fade in or skip about now and then: at up to one key or frame in this many. Blend shapes do so all the
// time.
constexpr std::size_t regular_for_each_exception = 4;

// What refers to one mesh.
struct MeshUses {
    std::vector<std::size_t> nodes;
    std::vector<std::pair<std::size_t, std::size_t>> weight_channels;  // Each a clip, and a channel of it.
};

std::vector<MeshUses> uses_by_mesh(const Scene& scene) {
    std::vector<MeshUses> uses(scene.meshes.size());
    for (std::size_t node = 0; node < scene.nodes.size(); ++node) {
        if (scene.nodes[node].mesh != none) uses[scene.nodes[node].mesh].nodes.push_back(node);
    }
    for (std::size_t clip = 0; clip < scene.clips.size(); ++clip) {
        for (std::size_t i = 0; i < scene.clips[clip].channels.size(); ++i) {
            const Channel& channel = scene.clips[clip].channels[i];
            if (channel.path == Path::weights && channel.node != none && scene.nodes[channel.node].mesh != none)
                uses[scene.nodes[channel.node].mesh].weight_channels.emplace_back(clip, i);
        }
    }
    return uses;
}

double unevenness_of(const Vec3& scale) {
    const auto ends = std::minmax({std::abs(scale[0]), std::abs(scale[1]), std::abs(scale[2])});
    return ends.second > 0 ? ends.second / ends.first : 1;
}

// By node, with its ancestors, and whichever clip plays.
std::vector<double> largest_unevenness(const Scene& scene) {
    std::vector<double> ratios;
    ratios.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) ratios.push_back(unevenness_of(node.scale));
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.path != Path::scale || channel.node == none || !scene.playable(clip, channel)) continue;
            const Curve curve = scene.curve(clip.samplers[channel.sampler]);
            for (std::size_t key = 0; key < curve.key_count(); ++key)
                ratios[channel.node] = std::max(ratios[channel.node], unevenness_of(curve.key_vector(key)));
        }
    }
    return fold_down(scene, std::move(ratios), std::multiplies());
}

// A model that grows from nothing goes by the first frame that has a size.
double first_diagonal(const ChannelIndex& index, const Flipbook& book) {
    for (const Playback& playback : book.playbacks) {
        Branch branch(index, playback.clip, playback.node);
        for (std::size_t key = 0; key < playback.keys.size(); ++key) {
            branch.pose(playback.times[key]);
            Box box;
            for (const Float3& point : book.shape.read_positions(index.scene, playback.keys[key]))
                box.add(branch.world(playback.node) * to_vec3(point));
            if (!box.empty() && box.diagonal() > 0) return box.diagonal();
        }
    }
    return 0;
}

// Says how each flipbook's own space relates to the world's.
void place_in_world(const Scene& scene, std::span<Flipbook> books) {
    const std::vector<double> scales = largest_scales(scene);
    const std::vector<double> unevenness = largest_unevenness(scene);
    const ChannelIndex index(scene);
    for (Flipbook& book : books) {
        book.largest_scale = std::numeric_limits<float>::min();
        for (const std::size_t node : book.nodes) {
            book.largest_scale = std::max(book.largest_scale, scales[node]);
            book.unevenness = std::max(book.unevenness, unevenness[node]);
        }
        book.diagonal = first_diagonal(index, book);
    }
}

double sum_of(const Blend& blend) {
    double sum = 0;
    for (const Share& share : blend) sum += std::abs(share.weight);
    return sum;
}

// Each `gather` function fills in part of the flipbook, or returns why the mesh is not one.

std::string gather_nodes(const Scene& scene, const MeshUses& uses, Flipbook& book) {
    for (const std::size_t i : uses.nodes) {
        const Node& node = scene.nodes[i];
        if (node.skin != none) return node.label + " skins it too";
        if (node.has_instancing) return node.label + " instances it";
        book.nodes.push_back(i);
        book.largest_sum = std::max(book.largest_sum, sum_of(blend_of(node.weights)));
    }
    for (const Primitive& primitive : scene.meshes[book.mesh].primitives) {
        if (!primitive.compressed_by.empty()) return "it is compressed by " + std::string(primitive.compressed_by);
    }
    return book.shape.readable(scene) ? "" : "its vertices cannot be read, or its targets do not match them";
}

std::string gather_playbacks(const Scene& scene, const MeshUses& uses, Flipbook& book) {
    for (const auto& [c, i] : uses.weight_channels) {
        const Clip& clip = scene.clips[c];
        const Channel& channel = clip.channels[i];
        const Sampler& sampler = clip.samplers[channel.sampler];
        if (sampler.interpolation == Interpolation::cubic) return clip.label + " eases its weights by CUBICSPLINE";
        const Accessor& times = scene.accessors[sampler.input];
        const Accessor& weights = scene.accessors[sampler.output];
        if (!scene.playable(clip, channel) || weights.count != times.count * book.target_count)
            return clip.label + " does not hold a weight for each target at each key";

        Playback playback{c, i, channel.node, sampler.interpolation == Interpolation::step, times.read<float>(), {}};
        std::vector<float> row(book.target_count);
        for (std::size_t key = 0; key < times.count; ++key) {
            if (!std::isfinite(playback.times[key]) || (key > 0 && playback.times[key] < playback.times[key - 1]))
                return "the key times of " + clip.label + " do not rise";
            weights.read_floats(key * row.size(), row);
            playback.keys.push_back(blend_of(std::vector<double>(row.begin(), row.end())));
        }
        book.playbacks.push_back(std::move(playback));
    }
    return book.playbacks.empty() ? "no clip animates its weights" : "";
}

// Frames follow one another, in either direction and at any steady stride, and a clip may loop back once. A face that
// is keyed one shape at a time jumps about, or returns to its base mesh in between.
std::size_t count_jumps(const Flipbook& book) {
    std::map<std::size_t, std::ptrdiff_t> ranks;  // In the order of first showing, with `none` for the base mesh.
    std::size_t count = 0;
    for (const Playback& playback : book.playbacks) {
        std::set<std::pair<std::ptrdiff_t, std::ptrdiff_t>> jumps;
        std::ptrdiff_t last = -1;
        std::ptrdiff_t stride = 1;
        for (const Blend& key : playback.keys) {
            const auto most = std::ranges::max_element(key, {}, &Share::weight);
            const bool base = most == key.end() || most->weight < 1 - sum_of(key);
            const std::ptrdiff_t rank = ranks.emplace(base ? none : most->target, std::ssize(ranks)).first->second;
            if (last >= 0 && rank != last) {
                const std::ptrdiff_t step = rank - last;
                if (step != stride && std::abs(step) > 1) jumps.emplace(last, rank);
                stride = step;
            }
            last = rank;
        }
        count += std::max<std::size_t>(jumps.size(), 1) - 1;
    }
    return count;
}

// A key shows the base mesh or one target. If the clip was resampled, it may be fading from one to the next.
std::string gather_shown(const Scene& scene, Flipbook& book) {
    std::vector<bool> seen(book.target_count);
    for (const Playback& playback : book.playbacks) {
        const std::string& clip = scene.clips[playback.clip].label;
        std::size_t partial = 0;
        for (const Blend& key : playback.keys) {
            std::size_t active = 0;
            for (const Share& share : key) {
                if (std::abs(share.weight) <= weight_noise) continue;
                if (++active > 2 || share.weight < 0) return clip + " mixes its targets, like blend shapes";
                if (!seen[share.target]) book.shown.push_back(share.target);
                seen[share.target] = true;
            }
            const double sum = sum_of(key);
            if (!(sum <= 1 + 2 * weight_noise)) return clip + " mixes its targets, like blend shapes";
            book.largest_sum = std::max(book.largest_sum, sum);
            partial += active > 0 && sum < 1 - 2 * weight_noise ? 1 : 0;
        }
        if (regular_for_each_exception * partial > playback.keys.size())
            return clip + " eases its targets in and out, like blend shapes";
    }
    if (count_jumps(book) > std::max<std::size_t>(1, book.shown.size() / regular_for_each_exception))
        return "its clips jump between its targets, like blend shapes";
    if (book.shown.size() >= fewest_frames && 2 * book.shown.size() > book.target_count) return "";
    return "its clips show only " + std::to_string(book.shown.size()) + " of its " + std::to_string(book.target_count) +
           " targets, like blend shapes";
}

}  // namespace

Flipbooks find_flipbooks(const Scene& scene) {
    Flipbooks books;
    const std::vector<MeshUses> uses = uses_by_mesh(scene);
    for (std::size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
        Flipbook book;
        for (const Primitive& primitive : scene.meshes[mesh].primitives)
            book.target_count = std::max(book.target_count, primitive.target_positions.size());
        if (book.target_count == 0) continue;
        book.mesh = mesh;
        book.shape = Shape(scene, mesh);
        std::string reason = gather_playbacks(scene, uses[mesh], book);
        if (reason.empty()) reason = gather_shown(scene, book);
        if (reason.empty()) reason = gather_nodes(scene, uses[mesh], book);
        if (!reason.empty()) {
            books.passed.push_back({mesh, reason});
            continue;
        }
        books.found.push_back(std::move(book));
    }
    if (!books.found.empty()) place_in_world(scene, books.found);
    return books;
}

}  // namespace cubewarp::flipbook
