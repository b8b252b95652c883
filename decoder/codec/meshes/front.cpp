#include "decoder/codec/meshes/front.hpp"

#include <algorithm>
#include <utility>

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
        focus_ = cache_[next_focus_++ % cache_size];
    }
    focus_ = nothing;
    for (; oldest_edge_ < surface_.corner_count; ++oldest_edge_) {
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

// A fan closes at about six triangles, and borders come in runs.
unsigned Front::step_context(std::uint32_t gate) const {
    const Link around = memory_.links[gate];
    const std::uint32_t at_from = memory_.fans[surface_.corner_points[gate]].triangles;
    const std::uint32_t at_to = memory_.fans[surface_.corner_points[around.next]].triangles;
    const bool left_is_shut = memory_.states[around.previous] != EdgeState::open;
    const bool right_is_shut = memory_.states[around.next] != EdgeState::open;
    if (memory_.states[gate] != EdgeState::open) return step_contexts - 1;
    if (left_is_shut || right_is_shut) {
        const unsigned sides = (left_is_shut ? 1 : 0) + (right_is_shut ? 2 : 0) - 1;
        return 64 + 16 * sides + 4 * (std::min(at_from, 4U) - 1) + std::min(at_to, 4U) - 1;
    }
    if (memory_.links[around.next].next == around.previous) return step_contexts - 2;
    return 8 * (std::min(at_from, 8U) - 1) + std::min(at_to, 8U) - 1;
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

std::uint32_t Front::add_point(std::uint32_t gate) {
    const std::uint32_t point = surface_.point_count++;
    const std::uint32_t* at = surface_.corner_points;
    Neighbours around;
    if (gate != nothing) {
        around = {at[gate], at[after(gate)], at[before(gate)], at[corner_to_left(gate, 1)],
                  at[corner_to_right(gate, 1)]};
    } else {
        const bool follows_corner = surface_.corner_count % 3 != 0 && surface_.has_triangles;
        const std::uint32_t other = follows_corner ? at[surface_.corner_count - 1] : point - std::min(point, 1U);
        around = {other, other, other, other, other};
    }
    surface_.points[point] = {around, nothing, nothing};
    memory_.fans[point] = {nothing, loads_ - cache_size - 1, 0};
    return point;
}

void Front::use(std::uint32_t point) {
    Fan& fan = memory_.fans[point];
    ++fan.triangles;
    if (loads_ - fan.loaded_at <= cache_size) return;
    fan.loaded_at = loads_;
    cache_[loads_++ % cache_size] = point;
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

void Front::add_triangle(std::uint32_t gate, std::uint32_t point, std::uint32_t corner_beside) {
    const std::uint32_t first = surface_.corner_count;
    const std::uint32_t outward = first + 1;
    const std::uint32_t homeward = first + 2;
    surface_.corner_count += 3;
    surface_.gates[first / 3] = gate;

    std::uint32_t* points = surface_.corner_points;
    std::uint32_t* vertices = surface_.corner_vertices;
    const std::uint32_t from = points[gate];
    const std::uint32_t to = points[after(gate)];
    points[first] = to;
    points[outward] = from;
    points[homeward] = point;
    vertices[first] = vertices[after(gate)];
    vertices[outward] = vertices[gate];
    vertices[homeward] = corner_beside != nothing ? vertices[corner_beside] : surface_.points[point].newest_vertex;
    use(to);
    use(from);
    use(point);

    const Link around = memory_.links[gate];
    memory_.states[gate] = memory_.states[first] = EdgeState::joined;
    memory_.states[outward] = memory_.states[homeward] = EdgeState::open;
    // A triangle with two corners at one point leaves an edge that is a loop by itself.
    link(around.previous == gate ? homeward : around.previous, outward);
    link(outward, homeward);
    if (around.next != gate) link(homeward, around.next);
    memory_.fans[from].edge = outward;

    if (surface_.points[point].newest_vertex == nothing) {
        memory_.fans[point].edge = homeward;
        return;
    }
    if (points[around.previous] != point && points[after(around.next)] != point) splice(homeward);
    join_if_opposed(memory_.links[outward].previous);
    join_if_opposed(homeward);
}

void Front::add_loose_corner(std::uint32_t point) {
    const std::uint32_t corner = surface_.corner_count++;
    surface_.corner_points[corner] = point;
    surface_.corner_vertices[corner] = surface_.points[point].newest_vertex;
}

void Front::close_loose_triangle() {
    const std::uint32_t first = surface_.corner_count - 3;
    surface_.gates[first / 3] = nothing;
    surface_.first_corners[first / 3] = 0;
    for (std::uint32_t edge = first; edge < first + 3; ++edge) {
        memory_.states[edge] = EdgeState::open;
        link(edge, after(edge));
        use(surface_.corner_points[edge]);
    }
    for (std::uint32_t edge = first; edge < first + 3; ++edge) splice(edge);
    for (std::uint32_t edge = first; edge < first + 3; ++edge) {
        join_if_opposed(edge);
        if (is_in_loop(edge)) join_if_opposed(memory_.links[edge].previous);
    }
}

void Front::add_vertex(std::uint32_t corner) {
    const std::uint32_t index = corner != nothing ? surface_.corner_points[corner] : add_point(nothing);
    const std::uint32_t vertex = surface_.vertex_count++;
    Point& point = surface_.points[index];
    surface_.vertices[vertex] = {index, corner, point.newest_vertex};
    if (point.newest_vertex == nothing) point.first_corner = corner;
    point.newest_vertex = vertex;
    if (corner != nothing) surface_.corner_vertices[corner] = vertex;
}

}  // namespace cubewarp::meshes
