#include "encoder/skin/survey.hpp"

#include <limits>

namespace cubewarp::skin {
namespace {

// Lawson's reweighting goes in short steps and within limits, since jittery keys cost bits.
constexpr float least_change = 0.85F;
constexpr float most_change = 1.5F;
constexpr float most_emphasis = 30;

// A curve leaves its chord by at most an eighth of its second derivative. Sampling half way quarters that.
constexpr int margins_in_a_bulge = 4;
constexpr int margin_divisor = 8 * margins_in_a_bulge;

// What a joint does on the way from each frame to the next. It is zero where nothing is interpolated.
struct Arc {
    // Its matrix half way, less the mean of those at the ends.
    BlockMatrices bulge = zero_matrices();

    // What may hide between the samples, for each unit of distance from the pivot.
    BlockFloats margin = BlockFloats::Zero();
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
            Arc& arc = arcs[block_of(frame)];
            const std::array ends{from.matrix(), to.matrix()};
            for (std::size_t k = 0; k < 3; ++k) {
                Vec3 bulge = middle.matrix().column(k);
                for (const Affine& end : ends) add_scaled(bulge, end.column(k), -0.5);
                set_vector(arc.bulge[k], row_of(frame), bulge);
            }
            const double turn = rotation_degrees(from.rotation, to.rotation) / degrees_per_radian;
            arc.margin[row_of(frame)] = static_cast<float>(turn * (turn * scale + 2 * growth) / margin_divisor);
        }
    }
    return arcs;
}

// Each frame's successor.
BlockVectors shifted(const BlockVectors& block, const BlockVectors& next) {
    BlockVectors result;
    result.topRows<frames_per_block - 1>() = block.bottomRows<frames_per_block - 1>();
    result.bottomRows<1>() = next.topRows<1>();
    return result;
}

// A NaN becomes `low`. What Eigen's max() makes of one depends on the processor.
BlockFloats clamped(const BlockFloats& values, float low, float high) {
    return values.unaryExpr([=](float value) { return std::min(high, std::max(low, value)); });
}

// The squared distance between the unit normals of the skin and the flipbook, for the worst of a point's vertices.
BlockFloats squared_chords(const Motion& motion, const Rig& rig, std::size_t point, std::size_t block) {
    constexpr double opposite = 4;  // Also for a normal that the skin flattens to nothing.
    const NormalBound& bound = *motion.normal_bound;
    BlockMatrices blend = zero_matrices();
    for (const Influence& on : rig.bindings[point].used()) {
        const Joint& joint = rig.joints[on.joint];
        for (std::size_t k = 0; k < 3; ++k) {
            const Local axis = to_floats({joint.axes[0][k], joint.axes[1][k], joint.axes[2][k]});
            blend[k] += transformed(joint.linear(block), axis) * on.weight();
        }
    }
    BlockFloats worst = BlockFloats::Zero();
    for (int row = 0; row < frames_per_block; ++row) {
        // They are the inverse transpose, but for their length.
        Matrix cofactors;
        for (std::size_t k = 0; k < 3; ++k)
            cofactors[k] = cross(vector_in(blend[(k + 1) % 3], row), vector_in(blend[(k + 2) % 3], row));
        for (const std::uint32_t vertex : bound.vertices[point]) {
            const Vec3 wanted = vector_in(bound.normals[vertex * motion.block_count + block], row);
            if (dot(wanted, wanted) == 0) continue;
            Vec3 turned{};
            for (std::size_t k = 0; k < 3; ++k) add_scaled(turned, cofactors[k], bound.rest[vertex][k]);
            const Vec3 miss = minus(unit_or_zero(turned), wanted);
            worst[row] = std::max(worst[row], static_cast<float>(dot(turned, turned) > 0 ? dot(miss, miss) : opposite));
        }
    }
    return worst;
}

// `emphasis` is the point's own, by block, or null.
PointError survey_point(const Motion& motion, const Rig& rig, std::span<const std::vector<Arc>> arcs, std::size_t point,
                        double tolerance, BlockFloats* emphasis, double level) {
    const auto influences = rig.bindings[point].used();
    std::array<Local, most_weights> locals{};
    std::array<float, most_weights> levers{};
    for (std::size_t i = 0; i < influences.size(); ++i) {
        locals[i] = rig.joints[influences[i].joint].local(motion.rest[point]);
        levers[i] = influences[i].weight() * static_cast<float>(length(to_vec3(locals[i])));
    }
    // Backwards, since a block's last frame needs the miss in the first frame of the block after it.
    std::vector<BlockFloats> bounds(motion.block_count);
    BlockVectors later = BlockVectors::Zero();
    for (std::size_t block = motion.block_count; block-- > 0;) {
        BlockVectors moved = BlockVectors::Zero();
        BlockVectors bulge = BlockVectors::Zero();
        BlockFloats margin = BlockFloats::Zero();
        for (std::size_t i = 0; i < influences.size(); ++i) {
            const Influence& on = influences[i];
            const Arc& arc = arcs[on.joint][block];
            moved += rig.joints[on.joint].move(block, locals[i]) * on.weight();
            bulge += transformed(arc.bulge, locals[i]) * on.weight();
            margin += arc.margin * levers[i];
        }
        const BlockVectors miss = moved - motion.path(point)[block];
        const BlockVectors next = shifted(miss, later);
        const BlockVectors middle = (miss + next) * 0.5F + bulge;
        BlockFloats squared = squared_lengths(miss);
        bounds[block] = squared.max(squared_lengths(middle).max(squared_lengths(next))).sqrt() + margin;
        later = miss;
        if (motion.normal_bound) {
            const auto lever = static_cast<float>(tolerance / motion.normal_bound->chord);
            const BlockFloats tips = squared_chords(motion, rig, point, block).sqrt() * lever;
            bounds[block] = bounds[block].max(tips);
            squared = squared.max(tips.square());
        }
        if (emphasis == nullptr) continue;
        const BlockFloats change =
            clamped(squared * static_cast<float>(1 / (level * level)), least_change, most_change);
        emphasis[block] = clamped(emphasis[block] * change, 1, most_emphasis);
    }
    PointError worst;
    for (std::uint32_t frame = 0; frame < motion.frame_count(); ++frame) {
        const float bound = bounds[block_of(frame)][row_of(frame)];
        if (bound <= worst.distance) continue;
        worst = {std::isnan(bound) ? std::numeric_limits<float>::infinity() : bound, frame};
    }

    // A joint that turns fast can be to blame however light its weight, if its arc is a quarter of the error.
    worst.culprit = static_cast<std::uint16_t>(rig.bindings[point].strongest());
    double widest = worst.distance / 4;
    for (std::size_t i = 0; i < influences.size(); ++i) {
        const Arc& arc = arcs[influences[i].joint][block_of(worst.frame)];
        const double bulge = margins_in_a_bulge * arc.margin[row_of(worst.frame)] * levers[i];
        if (bulge > widest) {
            widest = bulge;
            worst.culprit = influences[i].joint;
        }
    }
    return worst;
}

}  // namespace

Survey survey(const Motion& motion, const Rig& rig, double tolerance, const Workers& workers, Emphasis* emphasis,
              double level) {
    assert(emphasis == nullptr || emphasis->size() == motion.paths.size());
    std::vector<std::vector<Arc>> arcs(rig.joints.size());
    workers.run("fitting a skin", arcs.size(), [&](std::size_t j) { arcs[j] = arcs_of(motion, rig.joints[j]); });
    Survey result{std::vector<PointError>(motion.point_count())};
    for_each_point(motion, workers, [&](std::size_t point) {
        BlockFloats* own = emphasis != nullptr ? &(*emphasis)[point * motion.block_count] : nullptr;
        result.by_point[point] = survey_point(motion, rig, arcs, point, tolerance, own, level);
    });
    result.worst = std::ranges::max(result.by_point, {}, &PointError::distance).distance;
    return result;
}

}  // namespace cubewarp::skin
