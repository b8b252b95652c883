// Each point is fitted by itself. It measures how a few nearby joints would each miss it, and keeps the products of
// those misses as a Gram matrix. The error of any blend of them is then a quadratic form, so many sets of joints and
// many roundings of their weights can be tried without another pass over the frames.
#include "encoder/skin/weights.hpp"

#include <bit>
#include <limits>

#include "encoder/skin/solve.hpp"

namespace cubewarp::skin {
namespace {

// Twice the weights that a point can have. The cost of measuring grows with the square of this.
constexpr std::size_t most_candidates = 8;

// The mean squared error that one bit must remove, in units of a point's grain.
constexpr double bit_price = 0.003;

// A point's grain is a share of its mean edge, but no finer than a share of the tolerance, since slivers would cost
// bits.
constexpr double grains_per_edge = 5;
constexpr double most_grains_per_tolerance = 16;

// Coarser weights take fewer distinct bytes, and so compress better. The bits are estimates of what one then costs.
struct Steps {
    unsigned count;  // Divides whole_weight.
    double bits;
};
constexpr std::array<Steps, 4> weight_steps{{{5, 2}, {15, 4}, {51, 6}, {255, 8}}};
// An estimate too, and low because neighbours mostly repeat each other's joints.
constexpr double joint_index_bits = 2;

// By joint: the joints that move the points it leads, or their neighbours.
std::vector<std::vector<std::uint16_t>> adjacent_joints(const Motion& motion, const Rig& rig) {
    const std::size_t count = rig.joints.size();
    std::vector<std::vector<std::uint16_t>> adjacent(count);
    std::vector<bool> listed(count * count);
    for (std::size_t point = 0; point < motion.point_count(); ++point) {
        const std::size_t leader = rig.bindings[point].strongest();
        for (const std::uint32_t other : motion.neighbours[point]) {
            for (const Influence& on : rig.bindings[other].used()) {
                if (!listed[leader * count + on.joint]) adjacent[leader].push_back(on.joint);
                listed[leader * count + on.joint] = true;
            }
        }
    }
    return adjacent;
}

double error_of(const Square4& gram, const Vec4& w) {
    return dot(w, Vec4{dot(gram[0], w), dot(gram[1], w), dot(gram[2], w), dot(gram[3], w)});
}

// Joints' errors cancel in some ratios and not in others, so the best way to round is seldom to the nearest.
Vec4 round_weights(const Square4& gram, const Vec4& exact, std::size_t size, unsigned steps) {
    std::pair best(std::numeric_limits<double>::infinity(), Vec4{1, 0, 0, 0});
    Vec4 floors{};
    int left = static_cast<int>(steps);
    for (std::size_t k = 0; k < size; ++k) {
        floors[k] = std::floor(exact[k] * steps);
        left -= static_cast<int>(floors[k]);
    }
    // Each bit of `raised` rounds one weight up, and together they must use the steps that are left.
    for (unsigned raised = 0; raised < 1U << size; ++raised) {
        if (std::popcount(raised) != left) continue;
        Vec4 rounded{};
        for (std::size_t k = 0; k < size; ++k) rounded[k] = (floors[k] + (raised >> k & 1)) / steps;
        best = std::min(best, {error_of(gram, rounded), rounded});
    }
    return best.second;
}

// What counts as a large error here. On a fine mesh, steps well within the tolerance would still crumple the surface.
double grain_of(const Motion& motion, std::size_t point, double tolerance) {
    double edge = 0;
    for (const std::uint32_t other : motion.neighbours[point]) {
        edge += length(minus(motion.rest[other], motion.rest[point])) /
                static_cast<double>(motion.neighbours[point].size());
    }
    return std::clamp(edge / grains_per_edge, tolerance / most_grains_per_tolerance, tolerance);
}

// The choice of weights for one point. A set of candidates is a bit mask.
class Choice {
  public:
    // The candidates are its present joints, then its neighbours' strongest, then the nearest of `nearby`.
    Choice(const Motion& motion, const Rig& rig, std::size_t point, std::vector<std::uint16_t> nearby) {
        for (const Influence& on : rig.bindings[point].used()) add_candidate(on.joint);
        present_ = (1U << count_) - 1;
        const auto offer = [&](std::size_t joint) {
            if (!rig.joints[joint].reserved) add_candidate(joint);
        };
        for (const std::uint32_t other : motion.neighbours[point]) offer(rig.bindings[other].strongest());
        std::ranges::sort(nearby, {}, [&](std::uint16_t joint) {
            const Vec3 offset = minus(rig.joints[joint].pivot, motion.rest[point]);
            return std::pair(dot(offset, offset), joint);
        });
        for (const std::uint16_t joint : nearby) offer(joint);
    }

    // Since weights add up to 1, a blend's error is the blend of its joints' errors, and their products say it all.
    void measure(const Motion& motion, const Rig& rig, std::size_t point, const Emphasis& emphasis, double tolerance) {
        const auto per_grain = static_cast<float>(1 / grain_of(motion, point, tolerance));
        const std::size_t first = point * motion.block_count;
        std::array<Local, most_candidates> locals;
        for (std::size_t a = 0; a < count_; ++a) locals[a] = rig.joints[joints_[a]].local(motion.rest[point]);
        add_products(motion, [&](std::size_t a, std::size_t block) {
            const BlockVectors miss = rig.joints[joints_[a]].move(block, locals[a]) - motion.paths[first + block];
            return scaled_by(miss, emphasis[first + block].sqrt() * per_grain);
        });
        if (motion.normals.empty()) return;
        const auto lever = static_cast<float>(motion.normal_lever() * tolerance) * per_grain;
        for (std::size_t a = 0; a < count_; ++a) locals[a] = rig.joints[joints_[a]].local_normal(motion, point);
        add_products(motion, [&](std::size_t a, std::size_t block) -> BlockVectors {
            const BlockMatrices& linear = rig.joints[joints_[a]].linear(block);
            return (transformed(linear, locals[a]) - motion.normals[first + block]) * lever;
        });
    }

    // Adds joints greedily, and then tries the present set with each one taken out or put in.
    Binding choose(std::size_t most) {
        unsigned chosen = 0;
        for (std::size_t size = 1; size <= std::min(most, count_); ++size) {
            std::pair best(std::numeric_limits<double>::infinity(), 0U);
            for (unsigned bit = 1; bit < 1U << count_; bit *= 2) {
                if ((chosen & bit) == 0) best = std::min(best, {consider(chosen | bit), chosen | bit});
            }
            if (best.second == 0) break;
            chosen = best.second;
        }
        const auto consider_blend = [&](unsigned set) {
            const auto size = static_cast<std::size_t>(std::popcount(set));
            if (size > 1 && size <= most) consider(set);
        };
        consider_blend(present_);
        for (std::size_t a = 0; a < count_; ++a) consider_blend(present_ ^ (1U << a));
        // In order of joint, so that neighbours have the same bytes.
        std::ranges::stable_sort(best_.used(), {}, &Influence::joint);
        return best_.count > 0 ? best_ : Binding::rigid(joints_[0]);
    }

  private:
    void add_candidate(std::size_t joint) {
        if (count_ < most_candidates && std::count(joints_.begin(), joints_.begin() + count_, joint) == 0)
            joints_[count_++] = static_cast<std::uint16_t>(joint);
    }

    // Adds to the Gram matrix. `miss(candidate, block)` returns BlockVectors.
    template <class Miss>
    void add_products(const Motion& motion, Miss miss) {
        std::array<std::array<BlockFloats, most_candidates>, most_candidates> sums;
        for (auto& row : sums) row.fill(BlockFloats::Zero());
        std::array<BlockVectors, most_candidates> misses;
        for (std::size_t block = 0; block < motion.block_count; ++block) {
            for (std::size_t a = 0; a < count_; ++a) {
                misses[a] = miss(a, block);
                for (std::size_t b = 0; b <= a; ++b) sums[a][b] += dot_products(misses[a], misses[b]);
            }
        }
        for (std::size_t a = 0; a < count_; ++a) {
            for (std::size_t b = 0; b <= a; ++b) {
                gram_[a][b] += sum_of_frames(sums[a][b]) / static_cast<double>(motion.frame_count());
                gram_[b][a] = gram_[a][b];
            }
        }
    }

    // Keeps the set as the best if some rounding of its weights is the cheapest so far. Returns its error before
    // rounding, which is infinite if a weight would be negative.
    double consider(unsigned set) {
        assert(set != 0 && static_cast<std::size_t>(std::popcount(set)) <= most_weights);
        std::array<std::size_t, most_weights> picks{};
        std::size_t size = 0;
        for (; set != 0; set &= set - 1) picks[size++] = static_cast<std::size_t>(std::countr_zero(set));
        Square4 gram{};
        for (std::size_t a = 0; a < size; ++a) {
            for (std::size_t b = 0; b < size; ++b) gram[a][b] = gram_[picks[a]][picks[b]];
        }
        const Vec4 exact = size == 1 ? Vec4{1, 0, 0, 0} : best_weights(gram, size);
        if (!std::ranges::all_of(exact, [](double w) { return w >= 0; }))
            return std::numeric_limits<double>::infinity();

        const double least = error_of(gram, exact);
        for (const Steps& steps : weight_steps) {
            const double price = bit_price * static_cast<double>(size - 1) * (joint_index_bits + steps.bits);
            if (least + price >= best_cost_) break;
            const Vec4 rounded = round_weights(gram, exact, size, steps.count);
            const double cost = error_of(gram, rounded) + price;
            if (cost >= best_cost_) continue;
            best_cost_ = cost;
            best_ = {};
            for (std::size_t k = 0; k < size; ++k) {
                const auto parts = static_cast<std::uint8_t>(std::lround(rounded[k] * whole_weight));
                if (parts > 0) best_.slots[best_.count++] = {joints_[picks[k]], parts};
            }
        }
        return least;
    }

    std::array<std::uint16_t, most_candidates> joints_{};
    std::size_t count_ = 0;
    unsigned present_ = 0;  // The set that the point has now.
    std::array<std::array<double, most_candidates>, most_candidates> gram_{};
    Binding best_;
    double best_cost_ = std::numeric_limits<double>::infinity();
};

}  // namespace

void fit_weights(const Motion& motion, double tolerance, const Emphasis& emphasis, std::size_t most, Rig& rig,
                 const Workers& workers) {
    assert(most >= 1 && most <= most_weights);
    const auto adjacent = adjacent_joints(motion, rig);
    std::vector<Binding> bindings = rig.bindings;
    for_each_point(motion, workers, [&](std::size_t point) {
        if (rig.joints[bindings[point].strongest()].reserved) return;
        Choice choice(motion, rig, point, adjacent[rig.bindings[point].strongest()]);
        choice.measure(motion, rig, point, emphasis, tolerance);
        bindings[point] = choice.choose(most);
    });
    rig.bindings = std::move(bindings);
}

}  // namespace cubewarp::skin
