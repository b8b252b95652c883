#include "encoder/skin/survey.hpp"

#include <limits>

namespace cubewarp::skin {
namespace {

// Lawson's reweighting goes in short steps and within limits, since jittery keys cost bits.
constexpr float least_change = 0.85F;
constexpr float most_change = 1.5F;
constexpr float most_emphasis = 30;

// What a joint does on the way from each frame to the next. It is zero where nothing is interpolated.
struct Arc {
    Columns bulge{};  // Its matrix half way, less the mean of those at the ends.
    Lanes margin{};   // What may hide between the samples, for each unit of distance from the pivot.
};

std::vector<Arc> arcs_of(const Motion& motion, const Joint& joint) {
    std::vector<Arc> arcs(motion.block_count);
    for (const Take& take : motion.takes) {
        if (take.kind != Take::linear) continue;
        for (std::size_t frame = take.first; frame + 1 < take.first + take.count; ++frame) {
            const Key& from = joint.key(frame);
            const Key& to = joint.key(frame + 1);
            const double side = dot(from.rotation, to.rotation) < 0 ? -1 : 1;
            Key middle;
            double scale = 0;
            double growth = 0;
            for (std::size_t k = 0; k < 4; ++k) middle.rotation[k] = from.rotation[k] + side * to.rotation[k];
            for (std::size_t k = 0; k < 3; ++k) {
                middle.scale[k] = (from.scale[k] + to.scale[k]) / 2;
                scale = std::max({scale, std::abs(from.scale[k]), std::abs(to.scale[k])});
                growth = std::max(growth, std::abs(to.scale[k] - from.scale[k]));
            }
            Arc& arc = arcs[frame / lane_count];
            const std::array ends{from.matrix(), to.matrix()};
            for (std::size_t k = 0; k < 3; ++k) {
                Vec3 bulge = middle.matrix().column(k);
                for (const Affine& end : ends) add_scaled(bulge, end.column(k), -0.5);
                arc.bulge[k].set_lane(frame % lane_count, bulge);
            }
            const double turn = rotation_degrees(from.rotation, to.rotation) / degrees_per_radian;
            arc.margin[frame % lane_count] = static_cast<float>(turn * (turn * scale + 2 * growth) / 32);
        }
    }
    return arcs;
}

// Each frame's successor.
Triple shifted(const Triple& block, const Triple& next) {
    Triple result;
    for (std::size_t k = 0; k < 3; ++k) {
        std::copy(block[k].begin() + 1, block[k].end(), result[k].begin());
        result[k].back() = next[k].front();
    }
    return result;
}

Stray follow(const Motion& motion, const Rig& rig, std::span<const std::vector<Arc>> arcs, std::size_t point,
             Lanes* emphasis, double level) {
    const auto influences = rig.bindings[point].used();
    std::array<Local, most_weights> locals{};
    std::array<float, most_weights> levers{};
    for (std::size_t i = 0; i < influences.size(); ++i) {
        locals[i] = rig.joints[influences[i].joint].local(motion.rest[point]);
        levers[i] = influences[i].weight() * static_cast<float>(std::sqrt(dot(locals[i], locals[i])));
    }
    std::vector<Lanes> bounds(motion.block_count);
    Triple later{};
    for (std::size_t block = motion.block_count; block-- > 0;) {
        Triple moved{};
        Triple bulge{};
        Lanes margin{};
        for (std::size_t i = 0; i < influences.size(); ++i) {
            const Influence& on = influences[i];
            const Arc& arc = arcs[on.joint][block];
            moved = moved + rig.joints[on.joint].move(block, locals[i]) * on.weight();
            bulge = bulge + arc.bulge.times(locals[i]) * on.weight();
            margin = margin + arc.margin * levers[i];
        }
        const Triple miss = moved - motion.path(point)[block];
        const Triple next = shifted(miss, later);
        const Triple middle = (miss + next) * 0.5F + bulge;
        const Lanes squared = inner(miss, miss);
        const Lanes bound = root(larger(larger(inner(next, next), inner(middle, middle)), squared)) + margin;
        bounds[block] = bound;
        later = miss;
        if (emphasis == nullptr) continue;
        const Lanes change = within(squared * static_cast<float>(1 / (level * level)), least_change, most_change);
        emphasis[block] = within(emphasis[block] * change, 1, most_emphasis);
    }
    Stray stray;
    for (std::uint32_t frame = 0; frame < motion.frame_count(); ++frame) {
        const float bound = bounds[frame / lane_count][frame % lane_count];
        if (!(bound <= stray.distance))
            stray = {std::isnan(bound) ? std::numeric_limits<float>::infinity() : bound, frame};
    }
    stray.culprit = static_cast<std::uint16_t>(rig.bindings[point].strongest());
    double widest = stray.distance / 4;
    for (std::size_t i = 0; i < influences.size(); ++i) {
        // The margin is a quarter of the whole arc's bulge.
        const Arc& arc = arcs[influences[i].joint][stray.frame / lane_count];
        const double bulge = 4 * arc.margin[stray.frame % lane_count] * levers[i];
        if (bulge > widest) widest = bulge, stray.culprit = influences[i].joint;
    }
    return stray;
}

}  // namespace

Survey survey(const Motion& motion, const Rig& rig, const Workers& workers, Emphasis* emphasis, double level) {
    std::vector<std::vector<Arc>> arcs(rig.joints.size());
    workers.run("fitting a skin", arcs.size(), [&](std::size_t j) { arcs[j] = arcs_of(motion, rig.joints[j]); });
    Survey result{std::vector<Stray>(motion.point_count())};
    for_each_point(motion, workers, [&](std::size_t point) {
        Lanes* own = emphasis != nullptr ? &(*emphasis)[point * motion.block_count] : nullptr;
        result.strays[point] = follow(motion, rig, arcs, point, own, level);
    });
    result.worst = std::ranges::max(result.strays, {}, &Stray::distance).distance;
    return result;
}

}  // namespace cubewarp::skin
