#include "encoder/skin/weights.hpp"

#include <bit>
#include <limits>

#include "encoder/skin/solve.hpp"

namespace cubewarp::skin {
namespace {

constexpr std::size_t most_candidates = 8;

// The mean squared error that one bit must remove, in units of a point's grain.
constexpr double bit_price = 0.003;

struct Steps {
    unsigned count;  // Divides whole_weight.
    double bits;
};
constexpr std::array<Steps, 4> weight_steps{{{5, 2}, {15, 4}, {51, 6}, {255, 8}}};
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
    for (std::size_t k = 0; k < size; ++k) left -= static_cast<int>(floors[k] = std::floor(exact[k] * steps));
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
    return std::clamp(edge / 5, tolerance / 16, tolerance);
}

// The choice of weights for one point. A set of candidates is a bit mask.
class Choice {
  public:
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
            return (rig.joints[joints_[a]].move(block, locals[a]) - motion.paths[first + block]) *
                   (root(emphasis[first + block]) * per_grain);
        });
        if (motion.normals.empty()) return;
        const auto lever = static_cast<float>(normal_lever * tolerance) * per_grain;
        for (std::size_t a = 0; a < count_; ++a) locals[a] = rig.joints[joints_[a]].local_normal(motion, point);
        add_products(motion, [&](std::size_t a, std::size_t block) {
            return (rig.joints[joints_[a]].linear(block).times(locals[a]) - motion.normals[first + block]) * lever;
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
        for (unsigned bit = 0; bit < 1U << count_; bit = std::max(1U, 2 * bit)) {
            const auto size = static_cast<std::size_t>(std::popcount(present_ ^ bit));
            if (size > 1 && size <= most) consider(present_ ^ bit);
        }
        // In order of joint, so that neighbours have the same bytes.
        std::ranges::stable_sort(best_.used(), {}, &Influence::joint);
        return best_.count > 0 ? best_ : Binding::rigid(joints_[0]);
    }

  private:
    void add_candidate(std::size_t joint) {
        if (count_ < most_candidates && std::count(joints_.begin(), joints_.begin() + count_, joint) == 0)
            joints_[count_++] = static_cast<std::uint16_t>(joint);
    }

    // `miss(candidate, block)` is a Triple.
    template <class Miss>
    void add_products(const Motion& motion, Miss miss) {
        std::array<std::array<Lanes, most_candidates>, most_candidates> sums{};
        std::array<Triple, most_candidates> misses;
        for (std::size_t block = 0; block < motion.block_count; ++block) {
            for (std::size_t a = 0; a < count_; ++a) {
                misses[a] = miss(a, block);
                for (std::size_t b = 0; b <= a; ++b) sums[a][b] = sums[a][b] + inner(misses[a], misses[b]);
            }
        }
        for (std::size_t a = 0; a < count_; ++a) {
            for (std::size_t b = 0; b <= a; ++b) {
                gram_[a][b] += total(sums[a][b]) / static_cast<double>(motion.frame_count());
                gram_[b][a] = gram_[a][b];
            }
        }
    }

    // Returns the set's error before its weights are rounded, which is infinite if one would be negative.
    double consider(unsigned set) {
        std::array<std::size_t, most_weights> picks{};
        std::size_t size = 0;
        for (; set != 0; set &= set - 1) picks[size++] = static_cast<std::size_t>(std::countr_zero(set));
        Square4 gram{};
        for (std::size_t k = 0; k < size * size; ++k)
            gram[k / size][k % size] = gram_[picks[k / size]][picks[k % size]];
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
    unsigned present_ = 0;
    std::array<std::array<double, most_candidates>, most_candidates> gram_{};
    Binding best_;
    double best_cost_ = std::numeric_limits<double>::infinity();
};

}  // namespace

void fit_weights(const Motion& motion, double tolerance, const Emphasis& emphasis, std::size_t most, Rig& rig,
                 const Workers& workers) {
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
