#include "encoder/measure/flipbook/vertex_errors.hpp"

#include <algorithm>
#include <cmath>

#include "decoder/scene/poser.hpp"

namespace cubewarp::flipbook {
namespace {

constexpr std::size_t keys_in_a_job = 8;

struct Placed {
    std::vector<Vec3> positions, normals;
};

// Through the cofactors, which are the inverse transpose but for their length.
Vec3 turn_normal(const Affine& matrix, const Point& normal) {
    Vec3 turned{};
    for (std::size_t k = 0; k < 3; ++k)
        add_scaled(turned, cross(matrix.column((k + 1) % 3), matrix.column((k + 2) % 3)), normal[k]);
    return turned;
}

// One file's version of the mesh.
class Player {
  public:
    Player(const Scene& scene, const Shape& shape, std::size_t mesh) : scene_(scene), shape_(shape) {
        for (const Primitive& primitive : scene.meshes[mesh].primitives) {
            if (primitive.joints.empty()) continue;
            std::ranges::copy(scene.accessors[primitive.joints[0]].read<Quat>(), std::back_inserter(joints_));
            std::ranges::copy(scene.accessors[primitive.weights[0]].read<Quat>(), std::back_inserter(weights_));
        }
    }

    void place(const Poser& poser, std::size_t node, bool with_normals, Placed& placed) const {
        const Blend blend = blend_of(poser.weights(node));
        const std::vector<Point> positions = shape_.read_positions(scene_, blend);
        const std::vector<Point> normals = with_normals ? shape_.read_normals(scene_, blend) : std::vector<Point>();
        std::vector<Affine> palette;
        if (const std::size_t index = scene_.nodes[node].skin; index != none) {
            const Skin& skin = scene_.skins[index];
            for (std::size_t i = 0; i < skin.joints.size(); ++i)
                palette.push_back(poser.world(skin.joints[i]) * skin.inverse_binds[i]);
        }
        placed.positions.resize(positions.size());
        placed.normals.resize(normals.size());
        Affine matrix = poser.world(node);
        for (std::size_t v = 0; v < positions.size(); ++v) {
            if (!palette.empty()) matrix = blended(palette, v);
            placed.positions[v] = matrix * to_vec3(positions[v]);
            if (with_normals) placed.normals[v] = turn_normal(matrix, normals[v]);
        }
    }

  private:
    Affine blended(std::span<const Affine> palette, std::size_t v) const {
        Affine sum{{}};
        for (std::size_t i = 0; i < 4; ++i) {
            if (weights_[v][i] == 0) continue;
            const Affine& joint = palette[static_cast<std::size_t>(joints_[v][i])];
            for (std::size_t k = 0; k < 3; ++k) sum.rows[k] = mix(sum.rows[k], 1, joint.rows[k], weights_[v][i]);
        }
        return sum;
    }

    const Scene& scene_;
    const Shape& shape_;
    std::vector<Quat> joints_, weights_;
};

struct Sums {
    VertexErrors strays;
    double error = 0, spread = 0;  // Squared.
    double degrees = 0, normals = 0;

    void add_between(const Placed& source, const Placed& result) {
        strays.between_frames = std::max(strays.between_frames, compare(source, result).first);
    }

    void add_frame(const Placed& source, const Placed& result, bool counts_for_kg) {
        const auto [largest, squares] = compare(source, result);
        strays.at_frames = std::max(strays.at_frames, largest);
        for (std::size_t v = 0; v < source.normals.size(); ++v) {
            if (dot(source.normals[v], source.normals[v]) == 0) continue;
            const double angle = vector_degrees(source.normals[v], result.normals[v]);
            strays.normal_degrees = std::max(strays.normal_degrees, angle);
            degrees += angle;
            ++normals;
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

struct Stretch {
    const Playback* playback;  // Null for the node at rest.
    std::size_t node, first_key;
};

}  // namespace

VertexErrors measure_vertices(const Scene& source, const Flipbook& book, const Document& result,
                              const Workers& workers) {
    const Scene scene(result);
    const Shape shape(result, scene, book.mesh);
    const Player before(source, book.shape, book.mesh);
    const Player after(scene, shape, book.mesh);
    const bool has_normals = std::ranges::any_of(shape.normals, [](const Morphed& n) { return n.base != none; });

    std::vector<Stretch> stretches;
    for (const std::size_t node : book.nodes) stretches.push_back({nullptr, node, 0});
    for (const Playback& playback : book.playbacks) {
        for (std::size_t key = 0; key < playback.keys.size(); key += keys_in_a_job)
            stretches.push_back({&playback, playback.node, key});
    }

    std::vector<Sums> sums(stretches.size());
    workers.run("measuring vertices", stretches.size(), [&](std::size_t i) {
        const Playback* playback = stretches[i].playback;
        const std::size_t node = stretches[i].node;
        const Clip still;
        Poser source_poser(source, playback != nullptr ? source.clips[playback->clip] : still);
        Poser result_poser(scene, playback != nullptr ? scene.clips[playback->clip] : still);
        Placed a;
        Placed b;
        const auto show = [&](double seconds, bool with_normals) {
            source_poser.pose(seconds);
            result_poser.pose(seconds);
            before.place(source_poser, node, with_normals, a);
            after.place(result_poser, node, with_normals, b);
        };
        if (playback == nullptr) {
            show(0, has_normals);
            return sums[i].add_frame(a, b, false);
        }
        // A morph's error is linear between keys. A skin's bends, as its joints turn.
        const int steps = playback->step || scene.nodes[node].skin == none ? 2 : 4;
        const std::vector<float>& times = playback->times;
        const std::size_t end = std::min(times.size(), stretches[i].first_key + keys_in_a_job);
        for (std::size_t key = stretches[i].first_key; key < end; ++key) {
            show(times[key], has_normals);
            sums[i].add_frame(a, b, true);
            for (int step = 1; step < steps && key + 1 < times.size(); ++step) {
                show(times[key] + (static_cast<double>(times[key + 1]) - times[key]) * step / steps, false);
                sums[i].add_between(a, b);
            }
        }
    });

    Sums all;
    VertexErrors& strays = all.strays;
    for (const Sums& part : sums) {
        strays.at_frames = std::max(strays.at_frames, part.strays.at_frames);
        strays.between_frames = std::max(strays.between_frames, part.strays.between_frames);
        strays.normal_degrees = std::max(strays.normal_degrees, part.strays.normal_degrees);
        all.error += part.error, all.spread += part.spread;
        all.degrees += part.degrees, all.normals += part.normals;
    }
    if (all.spread > 0) strays.kg_percent = 100 * std::sqrt(all.error / all.spread);
    if (all.normals > 0) strays.mean_normal_degrees = all.degrees / all.normals;
    return strays;
}

}  // namespace cubewarp::flipbook
