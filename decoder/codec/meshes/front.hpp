// Grows a surface one triangle at a time, and keeps the loops of edges around what has grown so far.
//
// As in Edgebreaker, a triangle's third point is nearly always new, or the next one along the loop, which takes a bit
// or two to say. Unlike there, any triangles at all can be added: a mesh that is not a manifold only costs more. The
// encoder grows the same surface with the same calls, so it knows what each symbol will mean.
#pragma once

#include <cstdint>

#include "decoder/codec/meshes/surface.hpp"

namespace cubewarp::meshes {

// What happens at a gate.
enum class Step : std::uint8_t {
    fresh,  // A triangle to a new point,
    left,   // to the next point along the loop,
    right,
    far_left,  // to one further along, which a symbol counts,
    far_right,
    named,   // or to any point, which a number names.
    border,  // No triangle.
    later,   // None for now. The gate comes round again when nothing else is open.
};

constexpr unsigned step_count = 8;
constexpr unsigned step_contexts = 8 * 8 + 3 * 4 * 4 + 2;

// In a kept order, a symbol picks the gate from the newest open edges. These say that a number names it, and that there
// is none.
constexpr std::uint8_t named_gate = 14;
constexpr std::uint8_t no_gate = 15;

enum class EdgeState : std::uint8_t { open, postponed, border, joined };

struct Link {
    std::uint32_t next, previous;
};

// Its counts wrap round, which can only cost bits.
struct Fan {
    std::uint32_t edge;       // The newest of its loop that starts here, which may be joined by now; or nothing.
    std::uint16_t loaded_at;  // When it was last loaded.
    std::uint8_t triangles;   // Less one.
    std::uint8_t has_twins;   // 0 or 1.
};

// An edge in a loop, with what is around it.
struct Gate {
    std::uint32_t edge;
    std::uint32_t from, to, left, right;  // Points, as in Neighbours.
    Link around;
};

// No GPU keeps fewer vertices than this.
constexpr std::uint32_t cache_size = 16;

struct FrontMemory {
    Link* links;           // By edge.
    EdgeState* states;     // By edge.
    Fan* fans;             // By point.
    std::uint32_t* cache;  // Points, by the time of their loading, mod cache_size.
};

class Front {
  public:
    // The surface starts empty. The caller must stay within the corners and vertices that it has room for, and a
    // point counts as a vertex from the moment that it is added.
    Front(Surface& surface, const FrontMemory& memory) : surface_(surface), memory_(memory) {}

    // The gate of the next triangle in a free order, or nothing if it starts a new piece.
    std::uint32_t next_gate();
    // Whether that gate came up only because nothing in the cache was open.
    bool is_restarting() const { return focus_ == nothing; }
    // The open edge with this many newer ones, or nothing.
    std::uint32_t recent_gate(unsigned rank) const;

    bool is_open(std::uint32_t edge) const {
        return edge < surface_.corner_count && memory_.states[edge] == EdgeState::open;
    }

    Gate gate_at(std::uint32_t edge) const;
    unsigned step_context(const Gate& gate) const;
    unsigned has_twins(std::uint32_t point) const { return memory_.fans[point].has_twins; }

    // The corner this many edges along the loop from one end of the gate.
    std::uint32_t corner_to_left(std::uint32_t gate, unsigned edges) const;
    std::uint32_t corner_to_right(std::uint32_t gate, unsigned edges) const;

    void skip(std::uint32_t gate, Step step);

    // A corner gets the vertex of the triangle that it joins there, else its point's newest, else nothing.
    void add_fresh_triangle(const Gate& gate);
    void add_triangle(const Gate& gate, std::uint32_t point, std::uint32_t corner_beside);
    void add_loose_corner(std::uint32_t point);
    void close_loose_triangle();
    std::uint32_t add_loose_point();

    // Gives a corner a new vertex. The gate is as Vertex has it.
    void add_vertex(std::uint32_t corner, std::uint32_t gate);
    // It is at a new point, and no face uses it.
    void add_unused_vertex();

  private:
    // NOLINTNEXTLINE(readability-make-member-function-const): the front is the memory that it points to.
    void link(std::uint32_t edge, std::uint32_t next) {
        memory_.links[edge].next = next;
        memory_.links[next].previous = edge;
    }
    bool is_in_loop(std::uint32_t edge) const { return edge != nothing && memory_.states[edge] != EdgeState::joined; }
    std::uint32_t open_edge_at(std::uint32_t point) const;
    std::uint32_t add_point(const Neighbours& around);
    void lay_triangle(const Gate& gate, std::uint32_t point);
    void splice(std::uint32_t edge);
    void join_if_opposed(std::uint32_t edge);
    void join(std::uint32_t edge);
    void load(std::uint32_t point);
    void load_ends(const Gate& gate);
    std::uint32_t oldest_waiting_edge();

    Surface& surface_;
    FrontMemory memory_;
    std::uint32_t loads_ = 0;
    std::uint32_t focus_ = nothing;  // The point whose fan is being filled.
    std::uint32_t next_focus_ = 0;   // The first load whose point may be the next.
    std::uint32_t oldest_edge_ = 0;  // None before it is open or postponed.
};

}  // namespace cubewarp::meshes
