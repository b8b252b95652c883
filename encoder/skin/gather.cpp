// Plays every key of a flipbook to get each vertex's path, welds the vertices whose paths coincide, and links the
// resulting points into one connected graph, over which clusters can grow.
#include "encoder/skin/gather.hpp"

#include <numeric>

#include "encoder/measure/extent.hpp"
#include "encoder/skin/rig.hpp"

namespace cubewarp::skin {
namespace {

using flipbook::Blend;

// Exporters compute the two sides of a seam apart, so they may differ by this share of the mesh's size.
constexpr double seam_width = 1e-5;

// The fit squares and sums distances in floats.
constexpr double largest_coordinate = 1e12;

// At 16 bytes each, or 28 with normals.
constexpr std::size_t most_samples = std::size_t{1} << 28;

// A few steps of a float, as a share of the largest coordinate, for the rounding in a player's skinning.
constexpr double player_rounding = 5e-7;

// So that a mesh with every vertex at the origin has some slack too.
constexpr double least_slack = 1e-12;

// The indices of the keys, in rising order of key.
std::vector<std::uint32_t> sorted_by(const auto& keys) {
    std::vector<std::uint32_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return keys[i]; });
    return order;
}

// Returns the index of the take with these keys, which is added if it is new.
std::size_t add_take(Motion& motion, std::vector<Blend>& frames, Take::Kind kind, std::span<const Blend> keys) {
    for (std::size_t t = 0; t < motion.takes.size(); ++t) {
        const Take& take = motion.takes[t];
        if (take.kind == kind && std::ranges::equal(std::span(frames).subspan(take.first, take.count), keys)) return t;
    }
    motion.takes.push_back({kind, frames.size(), keys.size()});
    frames.insert(frames.end(), keys.begin(), keys.end());
    return motion.takes.size() - 1;
}

// The furthest that two paths come apart, or something above `limit`.
double gap_between(const Motion& motion, std::size_t a, std::size_t b, double limit) {
    double gap = length(minus(motion.rest[a], motion.rest[b]));
    for (std::size_t block = 0; block < motion.block_count && gap <= limit; ++block) {
        const BlockVectors apart = motion.path(a)[block] - motion.path(b)[block];
        gap = std::max<double>(gap, std::sqrt(squared_lengths(apart).maxCoeff()));
    }
    return gap;
}

// Merges the points that always coincide, and returns the widest gap that it closed.
double weld(Motion& motion, std::vector<std::uint32_t>& point_of_vertex) {
    // Paths that are near have mean positions that are near along any direction, so only those are compared. This
    // one is of unit length and askew, so that the rows of a regular grid do not share a height.
    constexpr Vec3 direction{0.4451, 0.5893, 0.6742};
    const double limit = seam_width * Box(motion.rest).diagonal();
    std::vector<double> heights(motion.point_count());
    for (std::size_t v = 0; v < heights.size(); ++v) {
        for (const BlockVectors& block : motion.path(v)) {
            const Vec3 sum{sum_of_frames(block.col(0)), sum_of_frames(block.col(1)), sum_of_frames(block.col(2))};
            heights[v] += dot(direction, sum);
        }
        heights[v] /= static_cast<double>(motion.frame_count());
    }

    // A leader is the first vertex of a point. They are found in order of height.
    double widest = 0;
    std::vector<std::uint32_t> leaders;
    std::vector<std::uint32_t> leader_of(heights.size());
    for (const std::uint32_t v : sorted_by(heights)) {
        leader_of[v] = v;
        for (std::size_t i = leaders.size(); i-- > 0 && heights[v] - heights[leaders[i]] <= limit;) {
            const double gap = gap_between(motion, v, leaders[i], limit);
            if (gap > limit) continue;
            leader_of[v] = leaders[i];
            widest = std::max(widest, gap);
            break;
        }
        if (leader_of[v] == v) leaders.push_back(v);
    }

    std::ranges::sort(leaders);
    point_of_vertex.resize(heights.size());
    for (std::uint32_t point = 0; point < leaders.size(); ++point) {
        point_of_vertex[leaders[point]] = point;
        motion.rest[point] = motion.rest[leaders[point]];
        for (std::size_t block = 0; block < motion.block_count; ++block)
            motion.paths[point * motion.block_count + block] = motion.path(leaders[point])[block];
    }
    for (std::size_t v = 0; v < heights.size(); ++v) point_of_vertex[v] = point_of_vertex[leader_of[v]];
    motion.rest.resize(leaders.size());
    motion.paths.resize(leaders.size() * motion.block_count);
    return widest;
}

void link(Motion& motion, std::uint32_t a, std::uint32_t b) {
    if (a == b) return;
    motion.neighbours[a].push_back(b);
    motion.neighbours[b].push_back(a);
}

// `points` has the point of each of the primitive's vertices.
void link_edges(const Scene& scene, const Json& primitive, std::span<const std::uint32_t> points, Motion& motion) {
    enum Topology : std::uint8_t { dots, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };
    const Json* stated = member(primitive, "mode");
    const int mode = stated != nullptr && stated->is_number_integer() ? stated->get<int>() : int{triangles};
    std::vector<std::uint32_t> corners(points.begin(), points.end());
    if (const std::size_t indices = uint_member(primitive, "indices", none); indices != none) {
        corners.clear();
        if (!scene.has(indices, 1)) return;
        for (const float index : scene.accessors[indices].read<float>()) {
            if (index >= 0 && index < static_cast<float>(points.size()))
                corners.push_back(points[static_cast<std::size_t>(index)]);
        }
    }
    // Corners join up within a group. A strip, a loop or a fan is all one group.
    std::size_t group = corners.size();
    if (mode == dots) group = 1;
    if (mode == lines) group = 2;
    if (mode == triangles) group = 3;
    for (std::size_t i = 1; i < corners.size(); ++i) {
        if (i % group >= 1) link(motion, corners[i], corners[i - 1]);
        if (i % group >= 2 && mode >= triangles) link(motion, corners[i], corners[mode == triangle_fan ? 0 : i - 2]);
    }
}

// Links separate pieces where they follow each other on a Morton curve, so that one joint can move many of them.
void link_pieces(Motion& motion) {
    std::vector<std::size_t> piece(motion.point_count(), none);
    for (std::uint32_t first = 0; first < piece.size(); ++first) {
        for (std::vector<std::uint32_t> pending{first}; !pending.empty();) {
            const std::uint32_t point = pending.back();
            pending.pop_back();
            if (piece[point] != none) continue;
            piece[point] = first;
            std::ranges::copy(motion.neighbours[point], std::back_inserter(pending));
        }
    }
    constexpr unsigned bits = 10;  // For each axis, so that a code fits in 32.
    const Box box(motion.rest);
    std::vector<std::uint32_t> codes(piece.size());
    for (std::size_t point = 0; point < codes.size() && box.diagonal() > 0; ++point) {
        const Vec3 cell = scaled(minus(motion.rest[point], box.low()), ((1 << bits) - 1) / box.diagonal());
        for (unsigned bit = 0; bit < 3 * bits; ++bit)
            codes[point] |= (static_cast<std::uint32_t>(cell[bit % 3]) >> (bit / 3) & 1) << bit;
    }
    const std::vector<std::uint32_t> order = sorted_by(codes);
    for (std::size_t i = 1; i < order.size(); ++i) {
        if (piece[order[i]] != piece[order[i - 1]]) link(motion, order[i], order[i - 1]);
    }
}

// Whether the point's normal keeps its angles to the edges around it. One that does not would only mislead the fit.
bool follows_surface(const Motion& motion, std::size_t point) {
    // The mean change in the cosine between the normal and an edge. Near a right angle, this is about 11 degrees.
    constexpr double most_drift = 0.2;
    double drift = 0;
    for (const std::uint32_t other : motion.neighbours[point]) {
        const double lean =
            dot(motion.rest_normals[point], unit_or_zero(minus(motion.rest[other], motion.rest[point])));
        for (std::size_t frame = 0; frame < motion.frame_count(); ++frame) {
            const Vec3 normal = vector_in(motion.normals[point * motion.block_count + block_of(frame)], row_of(frame));
            const Vec3 edge = unit_or_zero(minus(motion.at(other, frame), motion.at(point, frame)));
            drift += std::abs(dot(normal, edge) - lean);
        }
    }
    return drift < most_drift * static_cast<double>(motion.neighbours[point].size() * motion.frame_count());
}

// A point's normal is the mean of its vertices', unless those cancel, as on the two sides of a sheet.
void gather_normals(const Scene& scene, const flipbook::Shape& shape, std::span<const Blend> frames, Gathered& gathered,
                    const Workers& workers) {
    Motion& motion = gathered.motion;
    const auto read = [&](const Blend& blend) {
        const std::vector<Float3> normals = shape.read_normals(scene, blend);
        std::vector<Vec3> sums(motion.point_count());
        for (std::size_t v = 0; v < normals.size(); ++v)
            add_scaled(sums[gathered.point_of_vertex[v]], unit_or_zero(to_vec3(normals[v])), 1);
        for (Vec3& sum : sums) sum = length(sum) > 0.5 ? unit_or_zero(sum) : Vec3{};
        return sums;
    };
    motion.rest_normals = read({});
    motion.normals.resize(motion.paths.size());
    workers.run("reading normals", motion.block_count, [&](std::size_t block) {
        for (int i = 0; i < frames_per_block; ++i) {
            const std::vector<Vec3> normals = read(frames[std::min(block * frames_per_block + i, frames.size() - 1)]);
            for (std::size_t point = 0; point < normals.size(); ++point)
                set_vector(motion.normals[point * motion.block_count + block], i, normals[point]);
        }
    });
    // Under a bound, even a normal that misleads must be followed.
    if (motion.normal_bound) return;
    for_each_point(motion, workers, [&](std::size_t point) {
        if (follows_surface(motion, point)) return;
        motion.rest_normals[point] = {};
        std::fill_n(&motion.normals[point * motion.block_count], motion.block_count, BlockVectors::Zero());
    });
}

NormalBound bound_normals(const Scene& scene, const flipbook::Flipbook& book, std::span<const Blend> frames,
                          const Gathered& gathered, double degrees, const Workers& workers) {
    // The fit's floats give a unit vector to about this, after a few sums and products.
    constexpr double rounding = 1e-6;
    // The tangent of half the angle is at least half the angle, and this needs no maths library.
    const double half = degrees / degrees_per_radian / 2 / book.unevenness;
    NormalBound bound;
    bound.chord = std::max(2 * half / std::sqrt(1 + half * half) - rounding, rounding * rounding);

    bound.vertices.resize(gathered.motion.point_count());
    for (std::uint32_t v = 0; v < gathered.point_of_vertex.size(); ++v)
        bound.vertices[gathered.point_of_vertex[v]].push_back(v);
    for (const Float3& normal : book.shape.read_normals(scene, {})) bound.rest.push_back(unit_or_zero(to_vec3(normal)));
    const std::size_t blocks = gathered.motion.block_count;
    bound.normals.resize(bound.rest.size() * blocks);
    workers.run("reading normals", blocks, [&](std::size_t block) {
        for (int i = 0; i < frames_per_block; ++i) {
            const Blend& blend = frames[std::min(block * frames_per_block + i, frames.size() - 1)];
            const std::vector<Float3> normals = book.shape.read_normals(scene, blend);
            for (std::size_t v = 0; v < normals.size(); ++v)
                set_vector(bound.normals[v * blocks + block], i, unit_or_zero(to_vec3(normals[v])));
        }
    });
    return bound;
}

}  // namespace

Gathered gather(const Document& document, const Scene& scene, const flipbook::Flipbook& book,
                std::optional<double> normal_degrees, const Workers& workers) {
    Gathered gathered;
    Motion& motion = gathered.motion;
    std::vector<Blend> frames;
    for (const std::size_t node : book.nodes) {
        const Blend blend = flipbook::blend_of(scene.nodes[node].weights);
        gathered.take_of_node.push_back(add_take(motion, frames, Take::still, {&blend, 1}));
    }
    for (const flipbook::Playback& playback : book.playbacks) {
        gathered.take_of_playback.push_back(
            add_take(motion, frames, playback.step ? Take::step : Take::linear, playback.keys));
    }

    const std::size_t vertices = book.shape.vertex_count();
    const std::string place = pointer_to("meshes", book.mesh);
    if (vertices > most_samples / frames.size())
        throw Error(place, "has too many vertices and keys to fit a skin to; use encode --vertex-error");
    motion.has_normals =
        std::ranges::any_of(book.shape.normals, [](const flipbook::Morphed& normals) { return normals.base != none; });
    motion.block_count = (frames.size() + frames_per_block - 1) / frames_per_block;
    motion.paths.resize(vertices * motion.block_count);
    for (const Float3& point : book.shape.read_positions(scene, {})) motion.rest.push_back(to_vec3(point));
    const Box box(motion.rest);
    std::vector<double> reach(motion.block_count, std::max(length(box.low()), length(box.high())));
    workers.run("reading frames", motion.block_count, [&](std::size_t block) {
        for (int i = 0; i < frames_per_block; ++i) {
            const Blend& blend = frames[std::min(block * frames_per_block + i, frames.size() - 1)];
            const std::vector<Float3> points = book.shape.read_positions(scene, blend);
            for (std::size_t v = 0; v < vertices; ++v) {
                set_vector(motion.paths[v * motion.block_count + block], i, to_vec3(points[v]));
                reach[block] = std::max(reach[block], length(to_vec3(points[v])));
            }
        }
    });
    const double farthest = std::ranges::max(reach);
    if (farthest > largest_coordinate) throw Error(place, "has a vertex more than 10¹² from its origin");

    // A merged vertex is off by the gap twice: in its path, and in the position that its joints move. The third
    // gap is a margin.
    const double gap = weld(motion, gathered.point_of_vertex);
    gathered.slack = 3 * gap + player_rounding * farthest + least_slack;

    motion.neighbours.resize(motion.point_count());
    const auto primitives = array_member(array_member(document.json, "meshes")[book.mesh], "primitives");
    const std::vector<std::size_t>& first = book.shape.first_vertex;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
        link_edges(scene, primitives[i], std::span(gathered.point_of_vertex).subspan(first[i], first[i + 1] - first[i]),
                   motion);
    }
    for (std::vector<std::uint32_t>& ring : motion.neighbours) {
        std::ranges::sort(ring);
        ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
    }
    if (normal_degrees && motion.has_normals)
        motion.normal_bound = bound_normals(scene, book, frames, gathered, *normal_degrees, workers);
    if (book.shape.morphs_normals() || motion.normal_bound)
        gather_normals(scene, book.shape, frames, gathered, workers);
    link_pieces(motion);
    return gathered;
}

}  // namespace cubewarp::skin
