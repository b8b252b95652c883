#include "decoder/codec/meshes/front.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "decoder/codec/tuning.hpp"

namespace cubewarp::meshes {
namespace {

// Filling a fan loads up to six more points, and its own must still be in the cache then. From 6 to 14 loads, this gave
// the fewest bits, and within 1% of the fewest loads.
constexpr std::uint32_t oldest_focus = 10;

// A kept order looks for gates among this many of the newest edges, which bounds the time for each triangle.
constexpr std::uint32_t recent_edges = 128;

}  // namespace

std::uint32_t Front::open_edge_at(std::uint32_t point) const {
    const std::uint32_t edge = memory_.fans[point].edge;
    if (!is_in_loop(edge)) return nothing;
    if (memory_.states[edge] == EdgeState::open) return edge;
    const std::uint32_t arriving = memory_.links[edge].previous;
    return memory_.states[arriving] == EdgeState::open ? arriving : nothing;
}

// Fills the fan of the oldest point that is well inside the cache. So the surface grows in bands a few triangles wide,
// where a front that went all the way round would load every vertex twice.
std::uint32_t Front::next_gate() {
    for (;;) {
        if (const std::uint32_t gate = focus_ != nothing ? open_edge_at(focus_) : nothing; gate != nothing) return gate;
        next_focus_ = std::max(next_focus_, loads_ - std::min(loads_, oldest_focus));
        if (next_focus_ == loads_) break;
        focus_ = memory_.cache[next_focus_++ % cache_size];
    }
    focus_ = nothing;
    return oldest_waiting_edge();
}

std::uint32_t Front::oldest_waiting_edge() {
    // Nearly all are joined, and those are passed eight at a time.
    constexpr std::uint64_t eight_joined = 0x0101010101010101 * static_cast<unsigned>(EdgeState::joined);
    for (std::uint64_t eight = 0; oldest_edge_ < surface_.corner_count; ++oldest_edge_) {
        for (; takes_shortcuts && oldest_edge_ + sizeof eight < surface_.corner_count; oldest_edge_ += sizeof eight) {
            std::memcpy(&eight, &memory_.states[oldest_edge_], sizeof eight);
            if (eight != eight_joined) break;
        }
        if (memory_.states[oldest_edge_] <= EdgeState::postponed) return oldest_edge_;
    }
    return nothing;
}

std::uint32_t Front::recent_gate(unsigned rank) const {
    const std::uint32_t oldest = surface_.corner_count - std::min(surface_.corner_count, recent_edges);
    for (std::uint32_t edge = surface_.corner_count; edge-- > oldest;) {
        if (memory_.states[edge] == EdgeState::open && rank-- == 0) return edge;
    }
    return nothing;
}

Gate Front::gate_at(std::uint32_t edge) const {
    const std::uint32_t* at = surface_.corner_points;
    const Link around = memory_.links[edge];
    return {edge, at[edge], at[around.next], at[around.previous], at[memory_.links[around.next].next], around};
}

// A fan closes at about six triangles, and borders come in runs.
unsigned Front::step_context(const Gate& gate) const {
    if (memory_.states[gate.edge] != EdgeState::open) return step_contexts - 1;
    const std::uint32_t at_from = memory_.fans[gate.from].triangles;
    const std::uint32_t at_to = memory_.fans[gate.to].triangles;
    const EdgeState left = memory_.states[gate.around.previous];
    const EdgeState right = memory_.states[gate.around.next];
    if (left != EdgeState::open || right != EdgeState::open) {
        const unsigned sides = (left != EdgeState::open ? 1 : 0) + (right != EdgeState::open ? 2 : 0) - 1;
        return 64 + 16 * sides + 4 * std::min(at_from, 3U) + std::min(at_to, 3U);
    }
    if (gate.left == gate.right) return step_contexts - 2;
    return 8 * std::min(at_from, 7U) + std::min(at_to, 7U);
}

std::uint32_t Front::corner_to_left(std::uint32_t gate, unsigned edges) const {
    for (; edges > 0; --edges) gate = memory_.links[gate].previous;
    return gate;
}

std::uint32_t Front::corner_to_right(std::uint32_t gate, unsigned edges) const {
    for (; edges > 0; --edges) gate = memory_.links[gate].next;
    return after(gate);
}

// NOLINTNEXTLINE(readability-make-member-function-const): as for link().
void Front::skip(std::uint32_t gate, Step step) {
    const bool may_wait = step == Step::later && memory_.states[gate] == EdgeState::open;
    memory_.states[gate] = may_wait ? EdgeState::postponed : EdgeState::border;
}

std::uint32_t Front::add_point(const Neighbours& around) {
    const std::uint32_t point = surface_.point_count++;
    surface_.points[point] = {around, nothing, nothing};
    memory_.fans[point] = {nothing, static_cast<std::uint16_t>(loads_), UINT8_MAX, 0};
    memory_.cache[loads_++ % cache_size] = point;
    return point;
}

std::uint32_t Front::add_loose_point() {
    const bool follows_corner = surface_.corner_count % 3 != 0 && surface_.has_triangles;
    const std::uint32_t other =
        follows_corner ? surface_.corner_points[surface_.corner_count - 1] : std::max(surface_.point_count, 1U) - 1;
    return add_point({other, other, other, other, other});
}

// They are nearly always in the cache, so here a branch is the faster.
void Front::load_ends(const Gate& gate) {
    for (const std::uint32_t point : {gate.to, gate.from}) {
        if (static_cast<std::uint16_t>(loads_ - memory_.fans[point].loaded_at) > cache_size) [[unlikely]]
            load(point);
    }
}

// No processor could predict a miss. So the oldest load, which is never a focus, is overwritten either way.
void Front::load(std::uint32_t point) {
    Fan& fan = memory_.fans[point];
    const auto age = static_cast<std::uint16_t>(loads_ - fan.loaded_at);
    const std::uint32_t misses = age > cache_size ? 1 : 0;
    fan.loaded_at = static_cast<std::uint16_t>(fan.loaded_at + age * misses);
    memory_.cache[loads_ % cache_size] = point;
    loads_ += misses;
}

// Where a new edge starts at a point that is on a loop already, the two loops meet. Swapping their links splits one
// loop in two, or makes one of two.
void Front::splice(std::uint32_t edge) {
    const std::uint32_t other = std::exchange(memory_.fans[surface_.corner_points[edge]].edge, edge);
    if (!is_in_loop(other)) return;
    const std::uint32_t arriving = memory_.links[edge].previous;
    link(memory_.links[other].previous, edge);
    link(arriving, other);
}

// Takes an edge and the next, which runs back along it, out of their loop.
void Front::join(std::uint32_t edge) {
    const std::uint32_t back = memory_.links[edge].next;
    const std::uint32_t onward = memory_.links[back].next;
    link(memory_.links[edge].previous, onward);
    memory_.states[edge] = memory_.states[back] = EdgeState::joined;
    memory_.fans[surface_.corner_points[edge]].edge = onward;
}

void Front::join_if_opposed(std::uint32_t edge) {
    const std::uint32_t next = memory_.links[edge].next;
    if (is_in_loop(edge) && next != edge && surface_.corner_points[after(next)] == surface_.corner_points[edge])
        join(edge);
}

// Puts the triangle's two other edges in the gate's place.
void Front::lay_triangle(const Gate& gate, std::uint32_t point) {
    const std::size_t first = surface_.corner_count;
    const std::uint32_t outward = surface_.corner_count + 1;
    const std::uint32_t homeward = surface_.corner_count + 2;
    surface_.corner_count += 3;

    std::uint32_t* points = surface_.corner_points;
    std::uint32_t* vertices = surface_.corner_vertices;
    points[first] = gate.to;
    points[first + 1] = gate.from;
    points[first + 2] = point;
    vertices[first] = vertices[after(gate.edge)];
    vertices[first + 1] = vertices[gate.edge];
    for (const std::uint32_t used : {gate.to, gate.from, point}) ++memory_.fans[used].triangles;

    memory_.states[gate.edge] = memory_.states[first] = EdgeState::joined;
    memory_.states[first + 1] = memory_.states[first + 2] = EdgeState::open;
    link(outward, homeward);
    if (gate.around.next == gate.edge) [[unlikely]] {
        // A triangle with two corners at one point leaves an edge that is a loop by itself.
        link(homeward, outward);
    } else {
        link(gate.around.previous, outward);
        link(homeward, gate.around.next);
    }
    memory_.fans[gate.from].edge = outward;
}

void Front::add_fresh_triangle(const Gate& gate) {
    load_ends(gate);
    const std::uint32_t point =
        add_point({gate.from, gate.to, surface_.corner_points[before(gate.edge)], gate.left, gate.right});
    lay_triangle(gate, point);
    const std::uint32_t homeward = surface_.corner_count - 1;
    surface_.corner_vertices[homeward] = nothing;
    memory_.fans[point].edge = homeward;
}

void Front::add_triangle(const Gate& gate, std::uint32_t point, std::uint32_t corner_beside) {
    lay_triangle(gate, point);
    load_ends(gate);
    load(point);
    const std::uint32_t homeward = surface_.corner_count - 1;
    surface_.corner_vertices[homeward] =
        corner_beside != nothing ? surface_.corner_vertices[corner_beside] : surface_.points[point].newest_vertex;

    const bool meets_left = gate.left == point;
    const bool meets_right = gate.right == point;
    if (takes_shortcuts && meets_left != meets_right && gate.around.previous != gate.around.next) [[likely]] {
        // This is what the lines below come to for nearly every triangle.
        join(meets_left ? gate.around.previous : homeward);
        return;
    }
    if (!meets_left && !meets_right) splice(homeward);
    join_if_opposed(memory_.links[homeward - 1].previous);
    join_if_opposed(homeward);
}

void Front::add_loose_corner(std::uint32_t point) {
    const std::uint32_t corner = surface_.corner_count++;
    surface_.corner_points[corner] = point;
    surface_.corner_vertices[corner] = surface_.points[point].newest_vertex;
}

void Front::close_loose_triangle() {
    const std::uint32_t first = surface_.corner_count - 3;
    surface_.first_corners[first / 3] = 0;
    for (std::uint32_t edge = first; edge < first + 3; ++edge) {
        memory_.states[edge] = EdgeState::open;
        link(edge, after(edge));
        ++memory_.fans[surface_.corner_points[edge]].triangles;
        load(surface_.corner_points[edge]);
    }
    for (std::uint32_t edge = first; edge < first + 3; ++edge) splice(edge);
    for (std::uint32_t edge = first; edge < first + 3; ++edge) {
        join_if_opposed(edge);
        if (is_in_loop(edge)) join_if_opposed(memory_.links[edge].previous);
    }
}

void Front::add_vertex(std::uint32_t corner, std::uint32_t gate) {
    const std::uint32_t index = surface_.corner_points[corner];
    const std::uint32_t vertex = surface_.corner_vertices[corner] = surface_.vertex_count++;
    Point& point = surface_.points[index];
    const std::uint32_t twin = std::exchange(point.newest_vertex, vertex);
    surface_.vertices[vertex] = {index, corner, twin, gate, 0, 0};
    if (twin == nothing) {
        point.first_corner = corner;
    } else {
        memory_.fans[index].has_twins = 1;
    }
}

void Front::add_unused_vertex() {
    const std::uint32_t point = add_loose_point();
    const std::uint32_t vertex = surface_.points[point].newest_vertex = surface_.vertex_count++;
    surface_.vertices[vertex] = {point, nothing, nothing, nothing, 0, 0};
}

}  // namespace cubewarp::meshes
