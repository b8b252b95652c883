// With the weights and the other joints held, a joint's best key in a frame is a weighted Procrustes problem: carry its
// points onto what the other joints leave over. The rotation comes from an SVD of their covariance, each scale from a
// ratio of sums, and the translation from the two centres. Joints take turns, as in Gauss-Seidel iteration.
#include "encoder/skin/transforms.hpp"

#include "encoder/skin/solve.hpp"

namespace cubewarp::skin {
namespace {

// A flat patch says nothing of the scale across it. This share of its spread holds every scale near 1.
constexpr double scale_stiffness = 0.002;

// A joint that scales costs about half as much again, so it must do about half of what a second joint would.
constexpr double least_scale_gain = 0.55;

// Normals need a matrix that can be inverted.
constexpr double least_scale = 0.01;

// Left to its points, a thin or lightly weighted joint spins between frames. So the edges around one of its points pull
// on it: as if its points lay a little way from the centre, and with a small share of their real leverage.
constexpr double edge_pull_distance_squared = 0.05;  // In tolerances, squared.
constexpr double edge_pull_leverage = 0.002;

// The hub of a fan may have hundreds, and a few fix a rotation as well.
constexpr std::size_t most_edges = 8;

// Where even the edges leave an axis free, this share of their pull settles it towards no rotation.
constexpr double identity_pull = 0.01;

// The step of the pivots' lattice, as a share of the power of two below the tolerance.
constexpr double pivot_step = 0.25;

// From where the rig puts the point to where it should be.
BlockVectors residual_of(const Motion& motion, const Rig& rig, std::size_t point, std::size_t block) {
    BlockVectors residual = motion.path(point)[block];
    for (const Influence& on : rig.bindings[point].used()) {
        const Joint& joint = rig.joints[on.joint];
        residual -= joint.move(block, joint.local(motion.rest[point])) * on.weight();
    }
    return residual;
}

// On a lattice, so that the bind matrices hold short numbers, which compress.
void centre_pivot(const Motion& motion, double tolerance, std::span<const Member> members, Joint& joint) {
    assert(!members.empty());
    Vec3 sum{};
    double mass = 0;
    for (const Member& member : members) {
        const double share = member.weight * member.weight;
        add_scaled(sum, motion.rest[member.point], share);
        mass += share;
    }
    const double step = std::ldexp(pivot_step, std::ilogb(tolerance));
    for (double& part : sum) part = static_cast<float>(std::round(part / mass / step) * step);
    joint.move_pivot(sum);
}

Matrix symmetric_part(const Matrix& matrix) {
    Matrix result;
    for (std::size_t a = 0; a < 3; ++a) {
        for (std::size_t b = 0; b < 3; ++b) result[a][b] = (matrix[a][b] + matrix[b][a]) / 2;
    }
    return result;
}

// What the joints have not accounted for in one block of frames. It is small enough to stay in the cache.
class Leftovers {
  public:
    Leftovers(const Motion& motion, const Emphasis& emphasis, std::size_t block) {
        for (std::size_t i = block; i < motion.paths.size(); i += motion.block_count) {
            positions_.push_back(motion.paths[i]);
            emphasis_.push_back(emphasis[i]);
            if (!motion.normals.empty()) normals_.push_back(motion.normals[i]);
        }
    }

    // Subtracts what a joint does to its members.
    void take(std::span<const Member> members, const BlockMatrices& linear, const BlockVectors& shift) {
        for (const Member& member : members) {
            positions_[member.point] -= (transformed(linear, member.local) + shift) * member.weight;
            if (!normals_.empty()) normals_[member.point] -= transformed(linear, member.normal) * member.weight;
        }
    }

    // Undoes take(), all but the shift, and sums up what the joint is then asked for.
    Moments give_back(std::span<const Member> members, const BlockMatrices& linear) {
        Moments moments;
        for (const Member& member : members) {
            BlockVectors& position = positions_[member.point];
            position += transformed(linear, member.local) * member.weight;
            moments.add(member, emphasis_[member.point], position);
            if (normals_.empty()) continue;
            BlockVectors& normal = normals_[member.point];
            normal += transformed(linear, member.normal) * member.weight;
            for (std::size_t k = 0; k < 3; ++k)
                moments.normal_covariance[k] += normal * (member.weight * member.normal[k]);
        }
        return moments;
    }

  private:
    std::vector<BlockVectors> positions_, normals_;
    std::vector<BlockFloats> emphasis_;
};

}  // namespace

void solve_keys(const Motion& motion, double tolerance, std::size_t anchor, const Moments& moments, std::size_t block,
                Joint& joint) {
    assert(block < motion.block_count);
    const std::span neighbours(motion.neighbours[anchor]);
    const std::span ring = neighbours.first(std::min(most_edges, neighbours.size()));
    std::array<Vec3, most_edges> edges;
    for (std::size_t n = 0; n < ring.size(); ++n)
        edges[n] = unit_or_zero(joint.direction(minus(motion.rest[ring[n]], motion.rest[anchor])));

    for (int i = 0; i < frames_per_block; ++i) {
        const std::size_t frame = block * frames_per_block + i;
        const double mass = moments.mass[i];
        const Vec3 centre = scaled(vector_in(moments.source, i), 1 / mass);
        const Vec3 goal = vector_in(moments.goal, i);
        Matrix covariance;
        Vec3 spread;
        for (int k = 0; k < 3; ++k) {
            covariance[k] = minus(vector_in(moments.covariance[k], i), scaled(goal, centre[k]));
            spread[k] = std::max(0.0, moments.squares(i, k) - mass * centre[k] * centre[k]);
        }

        // The rotation follows the points, their normals and the anchor's edges together.
        const double leverage = spread[0] + spread[1] + spread[2];
        const double pull =
            edge_pull_distance_squared * tolerance * tolerance * std::max(mass, 1.0) + edge_pull_leverage * leverage;
        Key key = joint.key(frame);
        Matrix steered;
        for (std::size_t k = 0; k < 3; ++k) {
            steered[k] = scaled(covariance[k], key.scale[k]);
            add_scaled(steered[k], vector_in(moments.normal_covariance[k], i),
                       std::pow(motion.normal_lever() * tolerance, 2));
            steered[k][k] += identity_pull * pull;
        }
        for (std::size_t n = 0; n < ring.size(); ++n) {
            const Vec3 edge = unit_or_zero(minus(motion.at(ring[n], frame), motion.at(anchor, frame)));
            for (std::size_t k = 0; k < 3; ++k) add_scaled(steered[k], edge, pull * edges[n][k]);
        }
        key.rotation = best_rotation(steered);

        if (joint.scales) {
            const Affine turn = Affine::from({}, key.rotation, {1, 1, 1});
            const double stiffness = scale_stiffness * leverage + pull;
            for (std::size_t k = 0; k < 3; ++k) {
                const double wanted = dot(turn.column(k), covariance[k]);
                key.scale[k] = std::max(least_scale, (wanted + stiffness) / (spread[k] + stiffness));
            }
        }
        const Vec3 moved_centre = Affine::from({}, key.rotation, key.scale) * centre;
        add_scaled(key.translation, minus(scaled(goal, 1 / mass), moved_centre), 1);
        joint.set_key(frame, key);
    }
}

void fit_transforms(const Motion& motion, double tolerance, const Emphasis& emphasis, Rig& rig,
                    const Workers& workers) {
    rig.drop_idle_joints();
    auto members = rig.members(motion);
    for (std::size_t j = 0; j < members.size(); ++j) centre_pivot(motion, tolerance, members[j], rig.joints[j]);
    members = rig.members(motion);
    std::vector<std::size_t> anchors;
    anchors.reserve(members.size());
    for (const auto& list : members) anchors.push_back(std::ranges::max(list, {}, &Member::weight).point);

    // Frames do not depend on each other, so each block is a job.
    workers.run("fitting a skin", motion.block_count, [&](std::size_t block) {
        Leftovers leftovers(motion, emphasis, block);
        for (std::size_t j = 0; j < members.size(); ++j)
            leftovers.take(members[j], rig.joints[j].linear(block), rig.joints[j].origin(block));
        // Neighbouring joints share points, so one sweep does not settle them.
        constexpr std::size_t sweeps = 2;
        for (std::size_t turn = 0; turn < sweeps * members.size(); ++turn) {
            const std::size_t j = turn % members.size();
            Joint& joint = rig.joints[j];
            const BlockVectors before = joint.origin(block);
            solve_keys(motion, tolerance, anchors[j], leftovers.give_back(members[j], joint.linear(block)), block,
                       joint);
            leftovers.take(members[j], joint.linear(block), joint.origin(block) - before);
        }
    });
}

bool try_scale(const Motion& motion, const Emphasis& emphasis, std::span<const Member> members, std::size_t joint,
               Rig& rig) {
    Joint& rigid = rig.joints[joint];
    if (rigid.scales) return false;

    // The strain of a frame is the symmetric part of how the residuals, turned back, vary with position.
    std::vector<Matrix> strains;
    std::vector<double> masses;
    Matrix squared{};
    double error = 0;
    for (std::size_t block = 0; block < motion.block_count; ++block) {
        Moments moments;
        for (const Member& member : members) {
            const BlockVectors residual = residual_of(motion, rig, member.point, block);
            const BlockFloats& point_emphasis = emphasis[member.point * motion.block_count + block];
            moments.add(member, point_emphasis, residual);
            error += member.weight * sum_of_frames(squared_lengths(residual) * point_emphasis);
        }
        for (int i = 0; i < frames_per_block; ++i) {
            Matrix turned_back;
            for (std::size_t a = 0; a < 3; ++a) {
                const Vec3 axis = vector_in(rigid.linear(block)[a], i);
                for (std::size_t b = 0; b < 3; ++b) turned_back[a][b] = dot(axis, vector_in(moments.covariance[b], i));
            }
            const Matrix& strain = strains.emplace_back(symmetric_part(turned_back));
            for (std::size_t a = 0; a < 3; ++a) {
                for (std::size_t b = 0; b < 3; ++b) squared[a][b] += dot(strain[a], strain[b]);
            }
            masses.push_back(moments.squares(i, 0) + moments.squares(i, 1) + moments.squares(i, 2));
        }
    }

    // The axes that are strained most over all frames, and the error that scaling along them would remove.
    const Matrix axes = principal_axes(squared);
    Vec3 spread{};
    for (const Member& member : members) {
        const Vec3 v = to_vec3(member.local);
        for (std::size_t k = 0; k < 3; ++k) spread[k] += std::pow(member.weight * dot(axes[k], v), 2);
    }
    double gain = 0;
    for (std::size_t k = 0; k < 3; ++k) {
        const double share = spread[k] / (spread[0] + spread[1] + spread[2]) + scale_stiffness;
        for (std::size_t frame = 0; frame < strains.size(); ++frame) {
            const Matrix& strain = strains[frame];
            const Vec3 image{dot(strain[0], axes[k]), dot(strain[1], axes[k]), dot(strain[2], axes[k])};
            gain += std::pow(dot(image, axes[k]), 2) / (share * masses[frame]);
        }
    }
    if (!(gain > least_scale_gain * error)) return false;

    // The keys undo the turn that the bind matrix gains.
    const Vec4 turn = best_rotation(axes);
    rigid.axes = axes;
    rigid.scales = true;
    for (std::size_t frame = 0; frame < motion.frame_count(); ++frame) {
        const Key& key = rigid.key(frame);
        rigid.set_key(frame, {key.translation, scalar::multiply(key.rotation, turn)});
    }
    return true;
}

}  // namespace cubewarp::skin
