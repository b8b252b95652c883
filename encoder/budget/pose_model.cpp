#include "encoder/budget/pose_model.hpp"

#include <algorithm>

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

Affine linear_part(Affine transform, double factor) {
    for (Vec4& row : transform.rows) row = {row[0] * factor, row[1] * factor, row[2] * factor, 0};
    return transform;
}

// A turn is an axial vector: scale leaves it alone, and a mirror reverses it.
Affine for_turns(const Affine& parent) {
    const double scale = parent.stretch() / std::sqrt(3.0);
    const double sign = dot(cross(parent.column(0), parent.column(1)), parent.column(2)) < 0 ? -1 : 1;
    const double factor = scale > 0 ? sign / scale : 0;
    return linear_part(parent, factor);
}

Effect effect_of(Path path) {
    if (path == Path::rotation) return Effect::turn;
    return path == Path::scale ? Effect::stretch : Effect::shift;
}

// Of the components that are not zero, since a zero stays exact.
double least_size(const Vec3& scale) {
    double least = HUGE_VAL;
    for (const double part : scale) {
        if (part != 0) least = std::min(least, std::abs(part));
    }
    return least;
}

// The axis that is furthest off, for its size, stands for all three.
Vec3 even_stretch(const Vec3& error, const Vec4& scale) {
    double worst = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        if (scale[k] != 0 && std::abs(error[k] / scale[k]) > std::abs(worst)) worst = error[k] / scale[k];
    }
    return {worst, worst, worst};
}

// About what takes a node's vertices to the world. Any joint of a skin has about the same scale.
Affine mesh_transform(const Scene& scene, const Poser& poser, std::size_t node) {
    const std::size_t skin = scene.nodes[node].skin;
    if (skin == none || scene.skins[skin].joints.empty()) return poser.world(node);
    return poser.world(scene.skins[skin].joints.front()) * scene.skins[skin].inverse_binds.front();
}

// The errors of a vertex's targets add up like a random walk.
double morph_reach_of(std::span<const std::vector<Vec3>> vertices) {
    double most = 0;
    for (const std::vector<Vec3>& offsets : vertices) {
        double sum = 0;
        for (const Vec3& offset : offsets) sum += dot(offset, offset);
        most = std::max(most, sum);
    }
    return std::sqrt(most);
}

}  // namespace

PoseModel::PoseModel(const BudgetScene& budget, const Clip& clip, const std::vector<bool>& wanted,
                     const SampleTimes& samples, std::size_t most_times)
    : budget_(budget), clip_(clip) {
    const Scene& scene = budget.scene;
    const std::vector<LocalProbe> local = lay_probes(wanted);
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
    for (Driver& driver : drivers_) {
        driver.origin = empty;
        curves.push_back(scene.curve(clip.samplers[driver.channel.sampler]));
    }
    for (const Poser::Channels way : ways) {
        Poser poser(scene, clip, {}, way);
        for (const double seconds : times) {
            times_.push_back(seconds);
            poser.pose(seconds);
            record(poser, way, local, curves);
        }
    }
}

// Depth first, so that the probes below a node are one range. It lists the drivers too.
std::vector<PoseModel::LocalProbe> PoseModel::lay_probes(const std::vector<bool>& wanted) {
    const BudgetScene& budget = budget_;
    const Poser poser(budget.scene, clip_);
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

    for (const Channel& channel : budget.scene.posing_channels(clip_)) {
        if (!wanted[channel.sampler]) continue;
        const std::size_t slot = poser.slot(channel.node);
        driver_slots_.push_back(slot);
        Driver& driver = drivers_.emplace_back(Driver{channel, firsts[slot], firsts[slot] + counts[slot]});
        if (channel.path != Path::weights) continue;
        driver.morphed = budget.morphed.at(channel.node);
        // The probes of a skinned mesh are on its joints.
        if (budget.scene.nodes[channel.node].skin == none) continue;
        driver.first_probe = 0;
        driver.end_probe = probes.size();
    }
    return probes;
}

// At the last of times_.
void PoseModel::record(const Poser& poser, Poser::Channels way, std::span<const LocalProbe> local,
                       std::span<Curve> curves) {
    const std::size_t time = times_.size() - 1;
    // Floats keep their digits only near the model, wherever in the world that is.
    const Vec3 centre = drivers_.empty() ? Vec3{} : poser.world(drivers_.front().channel.node).origin();
    std::vector<Vec3> points(local.size());
    for (std::size_t p = 0; p < local.size(); ++p) {
        points[p] = poser.world(local[p].node) * local[p].point;
        put(probes_[p].position, time, minus(points[p], centre));
    }
    for (std::size_t j = 0; j < drivers_.size(); ++j) {
        Driver& driver = drivers_[j];
        const auto [sampler, node, path, weight] = driver.channel;
        const Vec3 origin = poser.world(node).origin();
        put(driver.origin, time, minus(origin, centre));
        const std::size_t parent = budget_.scene.nodes[node].parent;
        const Affine above = parent == none ? Affine() : poser.world(parent);
        double furthest = 0;  // Squared.
        for (std::size_t p = driver.first_probe; path != Path::translation && p < driver.end_probe; ++p)
            furthest = std::max(furthest, dot(minus(points[p], origin), minus(points[p], origin)));

        // On the rest pose, translations and scales are not played.
        const bool is_played = way == Poser::Channels::all || path == Path::rotation || path == Path::weights;
        const double per_unit = is_played ? 1 / budget_.pairing.units[node] : 0;
        double reach = std::sqrt(furthest);
        if (path == Path::rotation) {
            driver.truth.push_back(conjugate(curves[j].rotation(times_[time])));
            driver.to_world.push_back(linear_part(for_turns(above), per_unit));
        } else if (path == Path::weights) {
            const Affine placing = mesh_transform(budget_.scene, poser, node);
            driver.to_world.push_back(linear_part(placing, per_unit));
            reach = placing.stretch() / std::sqrt(3.0) * morph_reach_of(driver.morphed);
        } else {
            const Vec3 value = curves[j].vector(times_[time]);
            driver.truth.push_back({value[0], value[1], value[2], 0});
            driver.to_world.push_back(linear_part(path == Path::scale ? Affine() : above, per_unit));
            reach = path == Path::scale ? reach / least_size(value) : above.stretch() / std::sqrt(3.0);
        }
        driver.reach = std::max(driver.reach, reach * per_unit);
    }
}

std::vector<double> PoseModel::heaviest_chains(std::span<const double> weights) const {
    std::vector<double> sums(parent_slots_.size());
    for (std::size_t j = 0; j < drivers_.size(); ++j) sums[driver_slots_[j]] += weights[j];
    for (std::size_t slot = 0; slot < sums.size(); ++slot) {
        if (parent_slots_[slot] != none) sums[slot] += sums[parent_slots_[slot]];
    }
    for (std::size_t slot = sums.size(); slot-- > 0;) {
        if (const std::size_t parent = parent_slots_[slot]; parent != none)
            sums[parent] = std::max(sums[parent], sums[slot]);
    }
    std::vector<double> chains;
    chains.reserve(drivers_.size());
    for (const std::size_t slot : driver_slots_) chains.push_back(sums[slot]);
    return chains;
}

Series PoseModel::error_of(const Driver& driver, const Accessor& output) const {
    Curve other = budget_.scene.curve(clip_.samplers[driver.channel.sampler], output);
    const Path path = driver.channel.path;
    if (path == Path::weights) return weights_error(driver, other);
    Series errors = zeros(times_.size());
    for (std::size_t t = 0; t < times_.size(); ++t) {
        const Vec4& truth = driver.truth[t];
        Vec3 error;
        if (path == Path::rotation) {
            const Vec4 q = scalar::multiply(other.rotation(times_[t]), truth);
            error = scaled({q[0], q[1], q[2]}, 2 / q[3]);
        } else {
            error = minus(other.vector(times_[t]), {truth[0], truth[1], truth[2]});
            if (path == Path::scale) error = even_stretch(error, truth);
        }
        put(errors, t, driver.to_world[t] * error);
    }
    return errors;
}

// The furthest that a vertex moves stands for the whole mesh.
Series PoseModel::weights_error(const Driver& driver, Curve other) const {
    Curve source = budget_.scene.curve(clip_.samplers[driver.channel.sampler]);
    std::vector<double> truth(source.weight_count());
    std::vector<double> weights(truth.size());
    Series errors = zeros(times_.size());
    for (std::size_t t = 0; t < times_.size(); ++t) {
        source.weights(times_[t], truth);
        other.weights(times_[t], weights);
        if (weights == truth) continue;
        Vec3 furthest{};
        for (const std::vector<Vec3>& offsets : driver.morphed) {
            Vec3 moved{};
            for (std::size_t k = 0; k < std::min(offsets.size(), truth.size()); ++k)
                add_scaled(moved, offsets[k], weights[k] - truth[k]);
            if (dot(moved, moved) > dot(furthest, furthest)) furthest = moved;
        }
        put(errors, t, driver.to_world[t] * furthest);
    }
    return errors;
}

Penalty PoseModel::penalty(const Driver& driver, const Series& from, const Series& to, double limit) const {
    return penalty_after_change(probes_of(driver), effect_of(driver.channel.path), driver.origin, difference(from, to),
                                limit);
}

void PoseModel::change(const Driver& driver, const Series& from, const Series& to) {
    const auto probes = std::span(probes_).subspan(driver.first_probe, driver.end_probe - driver.first_probe);
    apply_change(probes, effect_of(driver.channel.path), driver.origin, difference(from, to));
}

double PoseModel::largest_distance() const {
    return largest_error(probes_);
}

}  // namespace cubewarp
