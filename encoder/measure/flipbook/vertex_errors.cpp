#include "encoder/measure/flipbook/vertex_errors.hpp"

#include <algorithm>
#include <cmath>

#include "decoder/scene/skinning.hpp"

namespace cubewarp::flipbook {
namespace {

// Enough to pay for setting up two branches, and few enough that a short clip still uses every thread.
constexpr std::size_t keys_in_a_job = 8;

struct Placed {
    std::vector<Vec3> positions, normals;
};

// Through the cofactors, which are the inverse transpose but for their length.
Vec3 turn_normal(const Affine& matrix, const Float3& normal) {
    Vec3 turned{};
    for (std::size_t k = 0; k < 3; ++k)
        add_scaled(turned, cross(matrix.column((k + 1) % 3), matrix.column((k + 2) % 3)), normal[k]);
    return turned;
}

// One file's version of the mesh.
class MeshPlayer {
  public:
    MeshPlayer(const Scene& scene, const Shape& shape, std::size_t mesh)
        : scene_(scene), shape_(shape), mesh_(scene.meshes[mesh]) {}

    void place(const Branch& branch, std::size_t node, bool with_normals, Placed& placed) const {
        const Blend blend = blend_of(branch.weights(node));
        const std::vector<Float3> positions = shape_.read_positions(scene_, blend);
        const std::vector<Float3> normals = with_normals ? shape_.read_normals(scene_, blend) : std::vector<Float3>();
        std::vector<Affine> matrices;
        if (const std::size_t skin = scene_.nodes[node].skin; skin != none)
            matrices = skin_matrices(scene_.skins[skin], [&](std::size_t joint) { return branch.world(joint); });

        placed.positions.resize(positions.size());
        placed.normals.resize(normals.size());
        Affine matrix = branch.world(node);
        std::vector<JointShare> shares;
        for (std::size_t i = 0; i < mesh_.primitives.size(); ++i) {
            const std::size_t first = shape_.first_vertex[i];
            const std::size_t end = shape_.first_vertex[i + 1];
            const SkinWeights weights(scene_, mesh_.primitives[i], matrices.size(), end - first);
            for (std::size_t v = first; v < end; ++v) {
                if (!matrices.empty()) {
                    weights.read(v - first, shares);
                    matrix = blend_matrices(matrices, shares);
                }
                placed.positions[v] = matrix * to_vec3(positions[v]);
                if (with_normals) placed.normals[v] = turn_normal(matrix, normals[v]);
            }
        }
    }

  private:
    const Scene& scene_;
    const Shape& shape_;
    const Mesh& mesh_;
};

struct Sums {
    VertexErrors errors;
    double error = 0, spread = 0;  // Squared.

    void add_between(const Placed& source, const Placed& result) {
        errors.between_frames = std::max(errors.between_frames, compare(source, result).first);
    }

    void add_frame(const Placed& source, const Placed& result, bool counts_for_kg) {
        const auto [largest, squares] = compare(source, result);
        errors.at_frames = std::max(errors.at_frames, largest);
        for (std::size_t v = 0; v < source.normals.size(); ++v) {
            if (dot(source.normals[v], source.normals[v]) == 0) continue;
            const double angle = vector_degrees(source.normals[v], result.normals[v]);
            errors.normal_degrees = std::max(errors.normal_degrees, angle);
            errors.normal_degrees_sum += angle;
            ++errors.normal_count;
        }
        if (!counts_for_kg) return;
        Vec3 mean{};
        for (const Vec3& p : source.positions) add_scaled(mean, p, 1 / static_cast<double>(source.positions.size()));
        for (const Vec3& p : source.positions) spread += dot(minus(p, mean), minus(p, mean));
        error += squares;
    }

    // The largest distance, and the sum of the squares.
    static std::pair<double, double> compare(const Placed& source, const Placed& result) {
        double largest = 0;
        double sum = 0;
        for (std::size_t v = 0; v < source.positions.size(); ++v) {
            const Vec3 miss = minus(source.positions[v], result.positions[v]);
            largest = std::max(largest, dot(miss, miss));
            sum += dot(miss, miss);
        }
        return {std::isnan(sum) ? HUGE_VAL : std::sqrt(largest), sum};
    }
};

struct KeyRun {
    const Playback* playback;  // Null for the node at rest.
    std::size_t node, first_key;
};

}  // namespace

VertexMeter::VertexMeter(const Scene& source, const Scene& result) : source_(source), result_(result) {
    for (std::size_t i = 0; i < result.nodes.size(); ++i) {
        const Node& node = result.nodes[i];
        if (node.skin != none) skinned_children_.emplace(std::pair(node.parent, node.mesh), i);
    }
}

std::size_t VertexMeter::result_node(std::size_t node) const {
    const std::size_t mesh = source_.scene.nodes[node].mesh;
    if (node < result_.scene.nodes.size() && result_.scene.nodes[node].mesh == mesh) return node;
    const auto child = skinned_children_.find({node, mesh});
    return child != skinned_children_.end() ? child->second : none;
}

VertexErrors VertexMeter::measure(const Flipbook& book, const Workers& workers) const {
    const Scene& source = source_.scene;
    const Scene& result = result_.scene;
    const Shape shape(result, book.mesh);
    const MeshPlayer before(source, book.shape, book.mesh);
    const MeshPlayer after(result, shape, book.mesh);
    const bool has_normals = std::ranges::any_of(shape.normals, [](const Morphed& n) { return n.base != none; });

    std::vector<KeyRun> runs;
    for (const std::size_t node : book.nodes) runs.push_back({nullptr, node, 0});
    for (const Playback& playback : book.playbacks) {
        for (std::size_t key = 0; key < playback.keys.size(); key += keys_in_a_job)
            runs.push_back({&playback, playback.node, key});
    }

    std::vector<Sums> sums(runs.size());
    workers.run("measuring vertices", runs.size(), [&](std::size_t i) {
        const Playback* playback = runs[i].playback;
        const std::size_t node = runs[i].node;
        const std::size_t shown = result_node(node);
        const std::size_t clip = playback != nullptr ? playback->clip : none;
        Branch source_branch(source_, clip, node);
        Branch result_branch(result_, clip, shown);
        Placed a;
        Placed b;
        const auto show = [&](double seconds, bool with_normals) {
            source_branch.pose(seconds);
            result_branch.pose(seconds);
            before.place(source_branch, node, with_normals, a);
            after.place(result_branch, shown, with_normals, b);
        };
        if (playback == nullptr) {
            show(0, has_normals);
            return sums[i].add_frame(a, b, false);
        }
        // A morph's error is linear between keys. A skin's bends, as its joints turn.
        const int steps = playback->step || result.nodes[shown].skin == none ? 2 : 4;
        const std::vector<float>& times = playback->times;
        const std::size_t end = std::min(times.size(), runs[i].first_key + keys_in_a_job);
        for (std::size_t key = runs[i].first_key; key < end; ++key) {
            show(times[key], has_normals);
            sums[i].add_frame(a, b, true);
            for (int step = 1; step < steps && key + 1 < times.size(); ++step) {
                show(times[key] + (static_cast<double>(times[key + 1]) - times[key]) * step / steps, false);
                sums[i].add_between(a, b);
            }
        }
    });

    Sums all;
    VertexErrors& errors = all.errors;
    for (const Sums& part : sums) {
        errors.at_frames = std::max(errors.at_frames, part.errors.at_frames);
        errors.between_frames = std::max(errors.between_frames, part.errors.between_frames);
        errors.normal_degrees = std::max(errors.normal_degrees, part.errors.normal_degrees);
        errors.normal_degrees_sum += part.errors.normal_degrees_sum;
        errors.normal_count += part.errors.normal_count;
        all.error += part.error;
        all.spread += part.spread;
    }
    if (all.spread > 0) errors.kg_percent = 100 * std::sqrt(all.error / all.spread);

    return errors;
}

}  // namespace cubewarp::flipbook
