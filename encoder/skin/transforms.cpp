#include "encoder/skin/transforms.hpp"

#include "encoder/skin/solve.hpp"

namespace cubewarp::skin {
namespace {

// A flat patch says nothing of the scale across it. This share of its spread holds every scale near 1.
constexpr double scale_stiffness = 0.002;

// A joint that scales costs about half as much again, so it must do about half of what a second joint would.
constexpr double least_scale_gain = 0.55;

Triple residual_of(const Motion& motion, const Rig& rig, std::size_t point, std::size_t block) {
    Triple residual = motion.path(point)[block];
    for (const Influence& on : rig.bindings[point].used()) {
        const Joint& joint = rig.joints[on.joint];
        residual = residual - joint.move(block, joint.local(motion.rest[point])) * on.weight();
    }
    return residual;
}

// On a lattice, so that the bind matrices hold short numbers, which compress.
void centre_pivot(const Motion& motion, double tolerance, std::span<const Member> members, Joint& joint) {
    Vec3 sum{};
    double mass = 0;
    for (const Member& member : members) {
        const double share = member.weight * member.weight;
        add_scaled(sum, motion.rest[member.point], share);
        mass += share;
    }
    const double step = std::ldexp(0.25, std::ilogb(tolerance));
    for (double& part : sum) part = static_cast<float>(std::round(part / mass / step) * step);
    joint.move_pivot(sum);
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

    void take(std::span<const Member> members, const Columns& linear, const Triple& shift) {
        for (const Member& member : members) {
            positions_[member.point] = positions_[member.point] - (linear.times(member.local) + shift) * member.weight;
            if (normals_.empty()) continue;
            normals_[member.point] = normals_[member.point] - linear.times(member.normal) * member.weight;
        }
    }

    // Undoes take(), all but the shift, and sums up what the joint is then asked for.
    Moments give_back(std::span<const Member> members, const Columns& linear) {
        Moments moments;
        for (const Member& member : members) {
            Triple& position = positions_[member.point];
            position = position + linear.times(member.local) * member.weight;
            moments.add(member, emphasis_[member.point], position);
            if (normals_.empty()) continue;
            Triple& normal = normals_[member.point];
            normal = normal + linear.times(member.normal) * member.weight;
            for (std::size_t k = 0; k < 3; ++k)
                moments.normal_covariance[k] =
                    moments.normal_covariance[k] + normal * (member.weight * member.normal[k]);
        }
        return moments;
    }

  private:
    std::vector<Triple> positions_, normals_;
    std::vector<Lanes> emphasis_;
};

}  // namespace

void solve_keys(const Motion& motion, double tolerance, std::size_t anchor, const Moments& moments, std::size_t block,
                Joint& joint) {
    constexpr std::size_t most_edges = 8;
    const std::span ring = std::span(motion.neighbours[anchor])
                               .first(  //
                                   std::min(most_edges, motion.neighbours[anchor].size()));
    std::array<Vec3, most_edges> edges;
    for (std::size_t n = 0; n < ring.size(); ++n)
        edges[n] = unit_or_zero(joint.direction(minus(motion.rest[ring[n]], motion.rest[anchor])));

    for (std::size_t i = 0; i < lane_count; ++i) {
        const std::size_t frame = block * lane_count + i;
        const double mass = moments.mass[i];
        const Vec3 centre = scaled(moments.source.lane(i), 1 / mass);
        const Vec3 goal = moments.goal.lane(i);
        Matrix covariance;
        Vec3 spread;
        for (std::size_t k = 0; k < 3; ++k) {
            covariance[k] = minus(moments.covariance[k].lane(i), scaled(goal, centre[k]));
            spread[k] = std::max(0.0, moments.squares[k][i] - mass * centre[k] * centre[k]);
        }

        // Left to its points, a thin or lightly weighted joint spins between frames. The edges hold it as if its
        // points lay a little way from the centre, and with a small share of their real leverage.
        const double leverage = spread[0] + spread[1] + spread[2];
        const double pull = 0.05 * tolerance * tolerance * std::max(mass, 1.0) + 0.002 * leverage;
        Key key = joint.key(frame);
        Matrix steered;
        for (std::size_t k = 0; k < 3; ++k) {
            steered[k] = scaled(covariance[k], key.scale[k]);
            add_scaled(steered[k], moments.normal_covariance[k].lane(i), std::pow(normal_lever * tolerance, 2));
            steered[k][k] += 0.01 * pull;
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
                // Normals need a matrix that can be inverted.
                key.scale[k] =
                    std::max(0.01, (dot(turn.column(k), covariance[k]) + stiffness) / (spread[k] + stiffness));
            }
        }
        add_scaled(key.translation, minus(scaled(goal, 1 / mass), Affine::from({}, key.rotation, key.scale) * centre),
                   1);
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
            const Triple before = joint.origin(block);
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
            const Triple residual = residual_of(motion, rig, member.point, block);
            const Lanes& stress = emphasis[member.point * motion.block_count + block];
            moments.add(member, stress, residual);
            error += member.weight * total(inner(residual, residual) * stress);
        }
        for (std::size_t i = 0; i < lane_count; ++i) {
            const auto turned_back = [&](std::size_t row, std::size_t column) {
                return dot(rigid.linear(block)[row].lane(i), moments.covariance[column].lane(i));
            };
            Matrix& strain = strains.emplace_back();
            for (std::size_t k = 0; k < 9; ++k)
                strain[k / 3][k % 3] = (turned_back(k / 3, k % 3) + turned_back(k % 3, k / 3)) / 2;
            for (std::size_t k = 0; k < 9; ++k) squared[k / 3][k % 3] += dot(strain[k / 3], strain[k % 3]);
            masses.push_back(moments.squares[0][i] + moments.squares[1][i] + moments.squares[2][i]);
        }
    }

    const Matrix axes = principal_axes(squared);
    Vec3 spread{};
    for (const Member& member : members) {
        const Vec3 v{member.local[0], member.local[1], member.local[2]};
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
