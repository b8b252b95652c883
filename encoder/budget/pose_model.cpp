#include "encoder/budget/pose_model.hpp"

#include <algorithm>

#include "decoder/scene/poser.hpp"
#include "encoder/measure/sample_times.hpp"

namespace cubewarp {
namespace {

// Probes times sample times. Each takes 24 bytes, so a model stays within 50 MB.
constexpr std::size_t most_samples = 1 << 21;

void put(Series& series, std::size_t time, const Vec3& v) {
    if (!std::isfinite(dot(v, v))) return;
    for (std::size_t k = 0; k < 3; ++k) series[time / series_group][k][time % series_group] = static_cast<float>(v[k]);
}

Series zeros(std::size_t count) {
    return Series((count + series_group - 1) / series_group);
}

Series difference(const Series& from, const Series& to) {
    Series turn = to;
    for (std::size_t group = 0; group < from.size(); ++group) {
        for (std::size_t k = 0; k < 3; ++k) {
            for (std::size_t i = 0; i < series_group; ++i) turn[group][k][i] -= from[group][k][i];
        }
    }
    return turn;
}

// A turn is an axial vector: scale leaves it alone, and a mirror reverses it.
Affine for_turns(Affine parent) {
    const double scale = parent.stretch() / std::sqrt(3.0);
    const double sign = dot(cross(parent.column(0), parent.column(1)), parent.column(2)) < 0 ? -1 : 1;
    const double factor = scale > 0 ? sign / scale : 0;
    for (Vec4& row : parent.rows) row = {row[0] * factor, row[1] * factor, row[2] * factor, 0};
    return parent;
}

struct LocalProbe {
    std::size_t node;
    Vec3 point;
};

// Depth first, so that the probes below a node are one range.
std::vector<LocalProbe> lay_probes(const Scene& scene, const Poser& poser, std::span<const Body> bodies,
                                   std::vector<std::pair<std::size_t, std::size_t>>& ranges) {
    std::vector<std::vector<Vec3>> vertices(scene.nodes.size());
    for (const Body& body : bodies) {
        for (const Body::Bone& bone : body.bones()) {
            for (const Vec3& point : bone.extremes) vertices[bone.node].push_back(bone.inverse_bind * point);
        }
    }
    std::vector<std::size_t> counts(scene.nodes.size());
    const auto moving = poser.moving();
    for (std::size_t i = moving.size(); i-- > 0;) {
        const std::size_t node = moving[i];
        vertices[node] = outermost(vertices[node]);
        vertices[node].push_back({0, 0, 0});
        counts[node] += vertices[node].size();
        if (scene.nodes[node].parent != none) counts[scene.nodes[node].parent] += counts[node];
    }

    std::vector<LocalProbe> probes;
    std::vector<std::size_t> next_free(scene.nodes.size());
    ranges.resize(scene.nodes.size());
    for (const std::size_t node : moving) {
        const std::size_t parent = scene.nodes[node].parent;
        const bool is_root = parent == none || !poser.moves(parent);
        const std::size_t first = is_root ? probes.size() : next_free[parent];
        if (is_root) {
            probes.resize(first + counts[node]);
        } else {
            next_free[parent] += counts[node];
        }
        ranges[node] = {first, first + counts[node]};
        next_free[node] = first;
        for (const Vec3& point : vertices[node]) probes[next_free[node]++] = {node, point};
    }
    return probes;
}

}  // namespace

PoseModel::PoseModel(const Scene& scene, const Clip& clip, std::span<const Body> bodies, std::size_t most_times) {
    Poser poser(scene, clip);
    std::vector<std::pair<std::size_t, std::size_t>> ranges;
    const std::vector<LocalProbe> local = lay_probes(scene, poser, bodies, ranges);

    const SampleTimes samples(scene, clip);
    for (std::size_t key = 0; key < samples.key_count(); key += SampleTimes::stretch_keys) {
        std::vector<double> stretch = samples.stretch(key);
        keep_evenly(stretch, most_times);
        times_.insert(times_.end(), stretch.begin(), stretch.end());
    }
    keep_evenly(times_, std::clamp<std::size_t>(most_samples / (local.size() + 1), 2, most_times));
    const Series empty = zeros(times_.size());
    probes_.assign(local.size(), {empty, empty});

    std::vector<Curve> curves;
    for (const Channel& channel : clip.channels) {
        if (channel.path != Path::rotation || channel.node == none || !scene.playable(clip, channel)) continue;
        joints_.push_back(
            {channel.node, channel.sampler, ranges[channel.node].first, ranges[channel.node].second, 0, empty, {}, {}});
        curves.push_back(scene.curve(clip.samplers[channel.sampler]));
    }

    std::vector<Vec3> points(local.size());
    for (std::size_t t = 0; t < times_.size(); ++t) {
        poser.pose(times_[t]);
        // Floats keep their digits only near the model, wherever in the world that is.
        const Vec3 centre = joints_.empty() ? Vec3{} : poser.world(joints_.front().node).origin();
        for (std::size_t p = 0; p < local.size(); ++p) {
            points[p] = poser.world(local[p].node) * local[p].point;
            put(probes_[p].position, t, minus(points[p], centre));
        }
        for (std::size_t j = 0; j < joints_.size(); ++j) {
            Joint& joint = joints_[j];
            const Vec3 origin = poser.world(joint.node).origin();
            const std::size_t parent = scene.nodes[joint.node].parent;
            put(joint.origin, t, minus(origin, centre));
            joint.inverse_rotation.push_back(conjugate(curves[j].rotation(times_[t])));
            joint.to_world.push_back(parent == none ? Affine() : for_turns(poser.world(parent)));
            double reach_squared = joint.reach * joint.reach;
            for (std::size_t p = joint.first_probe; p < joint.end_probe; ++p) {
                reach_squared = std::max(reach_squared, dot(minus(points[p], origin), minus(points[p], origin)));
            }
            joint.reach = std::sqrt(reach_squared);
        }
    }
}

Series PoseModel::turn_to(const Joint& joint, Curve rotations) const {
    Series turn = zeros(times_.size());
    for (std::size_t t = 0; t < times_.size(); ++t) {
        const Vec4 q = scalar::multiply(rotations.rotation(times_[t]), joint.inverse_rotation[t]);
        put(turn, t, joint.to_world[t] * scaled({q[0], q[1], q[2]}, 2 / q[3]));
    }
    return turn;
}

Penalty PoseModel::penalty(const Joint& joint, const Series& from, const Series& to, double limit) const {
    return penalty_after_turn(std::span(probes_).subspan(joint.first_probe, joint.end_probe - joint.first_probe),
                              joint.origin, difference(from, to), limit);
}

void PoseModel::change(const Joint& joint, const Series& from, const Series& to) {
    apply_turn(std::span(probes_).subspan(joint.first_probe, joint.end_probe - joint.first_probe), joint.origin,
               difference(from, to));
}

double PoseModel::largest_distance() const {
    return largest_error(probes_);
}

}  // namespace cubewarp
