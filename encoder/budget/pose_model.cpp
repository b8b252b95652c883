#include "encoder/budget/pose_model.hpp"

#include <algorithm>
#include <numeric>

#include "encoder/measure/reach.hpp"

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

// The axes and diagonals of a ball. A turn's largest move falls between them, so they lie a little outside it.
void add_ball(double radius, std::vector<Vec3>& points) {
    constexpr double outside = 1.03;
    const double axis = outside * radius;
    const double corner = axis / std::sqrt(3.0);
    for (const double sign : {-1.0, 1.0}) {
        points.insert(points.end(), {{sign * axis, 0, 0}, {0, sign * axis, 0}, {0, 0, sign * axis}});
        for (const double y : {-corner, corner}) {
            for (const double z : {-corner, corner}) points.push_back({sign * corner, y, z});
        }
    }
}

}  // namespace

BudgetScene::BudgetScene(const Scene& source, const Tolerance& min_reach)
    : scene(source), pairing(source, source, match_scenes(source, source), min_reach), probes(source.nodes.size()) {
    for (const Body& body : pairing.bodies) {
        for (const Body::Bone& bone : body.bones()) {
            for (const Vec3& point : bone.extremes) probes[bone.node].push_back(bone.inverse_bind * point);
        }
    }
    for (std::size_t node = 0; node < probes.size(); ++node) {
        probes[node] = outermost(probes[node]);
        if (pairing.local_bare_reach[node] > 0) {
            add_ball(pairing.local_bare_reach[node], probes[node]);
        } else {
            probes[node].push_back({0, 0, 0});
        }
    }
}

std::vector<Poser::Channels> ways_to_play(const Scene& scene, const Clip& clip) {
    if (!shortens_reach(scene, clip)) return {Poser::Channels::all};
    return {Poser::Channels::all, Poser::Channels::rotations_and_weights};
}

PoseModel::PoseModel(const BudgetScene& budget, const Clip& clip, const SampleTimes& samples, std::size_t most_times) {
    const Scene& scene = budget.scene;
    const std::vector<LocalProbe> local = lay_probes(budget, clip);
    const std::vector<Poser::Channels> ways = ways_to_play(scene, clip);

    std::vector<double> times;
    std::size_t all_times = 0;
    for (std::size_t key = 0; key < samples.key_count(); key += SampleTimes::stretch_keys) {
        std::vector<SampleTime> stretch = samples.stretch(key);
        all_times += stretch.size();
        keep_evenly(stretch, most_times);
        for (const SampleTime& time : stretch) times.push_back(time.seconds);
    }
    keep_evenly(times, std::clamp<std::size_t>(most_samples / (ways.size() * local.size() + 1), 2, most_times));
    if (all_times > 0) share_of_times_ = static_cast<double>(times.size()) / static_cast<double>(all_times);
    const Series empty = zeros(ways.size() * times.size());
    probes_.assign(local.size(), {empty, empty});

    std::vector<Curve> curves;
    for (Joint& joint : joints_) {
        joint.origin = empty;
        curves.push_back(scene.curve(clip.samplers[joint.sampler]));
    }
    for (const Poser::Channels way : ways) {
        Poser poser(scene, clip, {}, way);
        for (const double seconds : times) {
            times_.push_back(seconds);
            poser.pose(seconds);
            record(scene, poser, local, curves, times_.size() - 1);
        }
    }
}

// Depth first, so that the probes below a node are one range. It lists the joints too.
std::vector<PoseModel::LocalProbe> PoseModel::lay_probes(const BudgetScene& budget, const Clip& clip) {
    const Poser poser(budget.scene, clip);
    const auto moving = poser.moving();
    for (const std::size_t node : moving) {
        const std::size_t parent = budget.scene.nodes[node].parent;
        parent_slots_.push_back(parent != none && poser.moves(parent) ? poser.slot(parent) : none);
    }
    std::vector<std::size_t> counts(moving.size());
    for (std::size_t slot = moving.size(); slot-- > 0;) {
        counts[slot] += budget.probes[moving[slot]].size();
        if (parent_slots_[slot] != none) counts[parent_slots_[slot]] += counts[slot];
    }

    std::vector<LocalProbe> probes;
    std::vector<std::size_t> firsts(moving.size());
    std::vector<std::size_t> next_free(moving.size());
    for (std::size_t slot = 0; slot < moving.size(); ++slot) {
        if (const std::size_t parent = parent_slots_[slot]; parent != none) {
            firsts[slot] = next_free[parent];
            next_free[parent] += counts[slot];
        } else {
            firsts[slot] = probes.size();
            probes.resize(probes.size() + counts[slot]);
        }
        next_free[slot] = firsts[slot];
        for (const Vec3& point : budget.probes[moving[slot]]) probes[next_free[slot]++] = {moving[slot], point};
    }

    for (const Channel& channel : budget.scene.posing_channels(clip)) {
        if (channel.path != Path::rotation) continue;
        const std::size_t slot = poser.slot(channel.node);
        joint_slots_.push_back(slot);
        joints_.push_back({channel.node, channel.sampler, firsts[slot], firsts[slot] + counts[slot], 0, {}, {}, {}});
    }
    return probes;
}

void PoseModel::record(const Scene& scene, const Poser& poser, std::span<const LocalProbe> local,
                       std::span<Curve> curves, std::size_t time) {
    // Floats keep their digits only near the model, wherever in the world that is.
    const Vec3 centre = joints_.empty() ? Vec3{} : poser.world(joints_.front().node).origin();
    std::vector<Vec3> points(local.size());
    for (std::size_t p = 0; p < local.size(); ++p) {
        points[p] = poser.world(local[p].node) * local[p].point;
        put(probes_[p].position, time, minus(points[p], centre));
    }
    for (std::size_t j = 0; j < joints_.size(); ++j) {
        Joint& joint = joints_[j];
        const Vec3 origin = poser.world(joint.node).origin();
        const std::size_t parent = scene.nodes[joint.node].parent;
        put(joint.origin, time, minus(origin, centre));
        joint.inverse_rotation.push_back(conjugate(curves[j].rotation(times_[time])));
        joint.to_world.push_back(parent == none ? Affine() : for_turns(poser.world(parent)));
        double reach_squared = joint.reach * joint.reach;
        for (std::size_t p = joint.first_probe; p < joint.end_probe; ++p)
            reach_squared = std::max(reach_squared, dot(minus(points[p], origin), minus(points[p], origin)));
        joint.reach = std::sqrt(reach_squared);
    }
}

std::vector<double> PoseModel::heaviest_chains(std::span<const double> weights) const {
    std::vector<double> sums(parent_slots_.size());
    for (std::size_t j = 0; j < joints_.size(); ++j) sums[joint_slots_[j]] += weights[j];
    for (std::size_t slot = 0; slot < sums.size(); ++slot) {
        if (parent_slots_[slot] != none) sums[slot] += sums[parent_slots_[slot]];
    }
    for (std::size_t slot = sums.size(); slot-- > 0;) {
        if (const std::size_t parent = parent_slots_[slot]; parent != none)
            sums[parent] = std::max(sums[parent], sums[slot]);
    }
    std::vector<double> chains;
    chains.reserve(joints_.size());
    for (const std::size_t slot : joint_slots_) chains.push_back(sums[slot]);
    return chains;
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
