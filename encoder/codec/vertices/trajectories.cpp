// The wavelet runs across trajectories, so it gains only where neighbours in the list move alike. Vertices that move
// exactly alike are welded by a hash. Each trajectory is then summed up by a sketch of a few frames, and the sketches
// are chained greedily, each followed by its cheapest successor.
#include "encoder/codec/vertices/trajectories.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <unordered_map>

#include "encoder/codec/stream/write_residuals.hpp"

namespace cubewarp::wavelet {
namespace {

// A chain takes time by the square of its length.
constexpr std::size_t longest_chain = 4096;

// Trajectories are compared in this many frames, in units of the bound.
constexpr std::size_t sketch_frames = 8;

// Keeps the squares of a sketch's differences finite.
constexpr float largest_sketch_value = 1e9F;
// A jump between vertex numbers takes two bits for each doubling. The differences below are logarithms of squares, and
// so in half bits, which makes that four.
constexpr float jump_cost_per_doubling = 4;

struct Sketch {
    std::array<float, 3 * sketch_frames> values;
    std::uint32_t vertex, trajectory;
};

bool move_alike(const Motion& motion, std::size_t a, std::size_t b) {
    for (std::size_t frame = 0; frame < motion.frame_count; ++frame) {
        if (motion.at(frame, a) != motion.at(frame, b)) return false;
    }
    return true;
}

std::vector<Trajectory> weld(const Motion& motion) {
    std::vector<std::uint64_t> hashes(motion.vertex_count);
    std::vector<char> moves(motion.vertex_count);
    for (std::size_t frame = 0; frame < motion.frame_count; ++frame) {
        for (std::size_t vertex = 0; vertex < motion.vertex_count; ++vertex) {
            for (const float value : motion.at(frame, vertex)) {
                // Adding zero makes the two zeros one.
                const std::uint64_t mixed = std::rotl(hashes[vertex], 23) ^ std::bit_cast<std::uint32_t>(value + 0.0F);
                hashes[vertex] = mixed * 0x9E3779B97F4A7C15U;  // 2^64 over the golden ratio.
                moves[vertex] = static_cast<char>(moves[vertex] | (value != 0 ? 1 : 0));
            }
        }
    }
    std::vector<Trajectory> trajectories;
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_hash;
    for (std::uint32_t vertex = 0; vertex < motion.vertex_count; ++vertex) {
        if (moves[vertex] == 0) continue;
        std::vector<std::size_t>& known = by_hash[hashes[vertex]];
        const auto twin = std::ranges::find_if(
            known, [&](std::size_t i) { return move_alike(motion, trajectories[i].front(), vertex); });
        if (twin != known.end()) {
            trajectories[*twin].push_back(vertex);
        } else {
            known.push_back(trajectories.size());
            trajectories.push_back({vertex});
        }
    }
    return trajectories;
}

// Halves the sketches along their widest spread, until each part is short enough for a chain.
std::vector<std::span<Sketch>> split(std::span<Sketch> all) {
    std::vector<std::span<Sketch>> parts{all};
    for (std::size_t i = 0; i < parts.size();) {
        const std::span<Sketch> part = parts[i];
        if (part.size() <= longest_chain) {
            ++i;
            continue;
        }
        std::pair<float, std::size_t> widest;
        for (std::size_t k = 0; k < 3 * sketch_frames; ++k) {
            const auto ends = std::ranges::minmax(part, {}, [k](const Sketch& sketch) { return sketch.values[k]; });
            widest = std::max(widest, {ends.max.values[k] - ends.min.values[k], k});
        }
        std::ranges::sort(part, {},
                          [&](const Sketch& sketch) { return std::pair(sketch.values[widest.second], sketch.vertex); });
        parts[i] = part.first(part.size() / 2);
        parts.push_back(part.subspan(part.size() / 2));
    }
    return parts;
}

// Four sums, so that the compiler may keep them in one vector without changing the result.
float mean_square_between(const Sketch& a, const Sketch& b) {
    std::array<float, 4> sums{};
    for (std::size_t k = 0; k < a.values.size(); k += sums.size()) {
        for (std::size_t lane = 0; lane < sums.size(); ++lane) {
            const float gap = a.values[k + lane] - b.values[k + lane];
            sums[lane] += gap * gap;
        }
    }
    return (sums[0] + sums[1] + sums[2] + sums[3]) / sketch_frames;
}

// Each trajectory is followed by the cheapest of the rest: for how it differs in every frame, and for naming its
// vertex once. Exporters number a mesh's neighbours closely, so those are tried for less.
void chain(std::span<Sketch> sketches, std::size_t frame_count) {
    std::ranges::sort(sketches, {}, &Sketch::vertex);
    for (std::size_t i = 1; i < sketches.size(); ++i) {
        const Sketch last = sketches[i - 1];
        std::pair best{std::numeric_limits<float>::infinity(), i};
        for (std::size_t k = i; k < sketches.size(); ++k) {
            const std::uint32_t jump = stream::zigzag(static_cast<std::int32_t>(sketches[k].vertex - last.vertex - 1));
            const float cost =
                static_cast<float>(frame_count) * stream::rough_log2(1 + mean_square_between(last, sketches[k])) +
                jump_cost_per_doubling * static_cast<float>(stream::bit_length(jump + 2));
            if (cost < best.first) best = {cost, k};
        }
        std::swap(sketches[i], sketches[best.second]);
    }
}

}  // namespace

std::vector<Trajectory> order_trajectories(const Motion& motion, const Workers& workers) {
    workers.announce("ordering vertices");
    std::vector<Trajectory> welded = weld(motion);
    std::vector<Sketch> sketches(welded.size());
    for (std::uint32_t i = 0; i < sketches.size(); ++i) {
        sketches[i] = {{}, welded[i].front(), i};
        for (std::size_t k = 0; k < sketches[i].values.size(); ++k) {
            // The middle of each of sketch_frames equal parts of the motion.
            const std::size_t frame = (2 * (k / 3) + 1) * motion.frame_count / (2 * sketch_frames);
            sketches[i].values[k] = std::clamp(motion.at(frame, welded[i].front())[k % 3] / motion.bound,
                                               -largest_sketch_value, largest_sketch_value);
        }
    }
    const std::vector<std::span<Sketch>> parts = split(sketches);
    workers.run("ordering vertices", parts.size(), [&](std::size_t i) { chain(parts[i], motion.frame_count); });

    std::vector<Trajectory> ordered;
    ordered.reserve(welded.size());
    for (const Sketch& sketch : sketches) ordered.push_back(std::move(welded[sketch.trajectory]));
    return ordered;
}

}  // namespace cubewarp::wavelet
