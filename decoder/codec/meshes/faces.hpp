// The symbols that say how a part's faces join up, and which of its point's vertices each corner has.
//
// Like the other walks here, it is written once for both directions. Its functions take the coder, and a choice that a
// SymbolReader fills in and a SymbolWriter writes out. They return false where a payload asks for what cannot be.
#pragma once

#include "decoder/codec/meshes/workspace.hpp"

namespace cubewarp::meshes {

struct TriangleChoice {
    Step step = Step::fresh;
    std::uint8_t further = 0;  // For a far step: the edges along the loop, less two.
    std::uint32_t point = 0;   // For a named one.
};

class FaceWalk {
  public:
    FaceWalk(Workspace& workspace, const PartHeader& part)
        : part_(part),
          surface_(workspace.surface),
          models_(workspace.models->faces),
          front_(surface_, workspace.front) {
        surface_.corner_count = surface_.vertex_count = surface_.point_count = 0;
        surface_.has_triangles = part.shape != Shape::list;
    }

    Front& front() { return front_; }

    // In a kept order. It sets the gate, to nothing if the triangle has none.
    template <class Coder>
    bool code_gate(Coder& coder, std::uint8_t rank, std::uint32_t& gate) {
        coder.symbol(models_.gate[last_rank_], rank);
        last_rank_ = rank;
        if (rank == named_gate) {
            coder.number(models_.named_gate, last_gate_, gate);
            last_gate_ = gate;
        } else {
            gate = rank == no_gate ? nothing : front_.recent_gate(rank);
        }
        return rank == no_gate || front_.is_open(gate);
    }

    // Adds a triangle, unless the step skips the gate. code_seams() must follow a triangle.
    template <class Coder>
    bool code_step(Coder& coder, std::uint32_t gate, TriangleChoice& choice) {
        auto symbol = static_cast<std::uint8_t>(choice.step);
        coder.symbol(models_.step[front_.step_context(gate)], symbol);
        last_step_ = choice.step = static_cast<Step>(symbol);
        std::uint32_t beside = nothing;
        switch (choice.step) {
            case Step::fresh:
                if (!has_room()) return false;
                choice.point = front_.add_point(gate);
                break;
            case Step::left: beside = front_.corner_to_left(gate, 1); break;
            case Step::right: beside = front_.corner_to_right(gate, 1); break;
            case Step::far_left:
                coder.symbol(models_.far[0], choice.further);
                beside = front_.corner_to_left(gate, choice.further + 2);
                break;
            case Step::far_right:
                coder.symbol(models_.far[1], choice.further);
                beside = front_.corner_to_right(gate, choice.further + 2);
                break;
            case Step::named:
                if (!code_named(coder, 0, choice.point)) return false;
                break;
            case Step::border:
            case Step::later: front_.skip(gate, choice.step); return part_.order == Order::free;
            default: return false;
        }
        if (beside != nothing) choice.point = surface_.corner_points[beside];
        front_.add_triangle(gate, choice.point, beside);
        return true;
    }

    // `chosen(corner)` gives its vertex, or nothing for a new one, once those before it have theirs. Bit k of `others`
    // is set if corner k of the triangle does not have the vertex that the front gave it.
    template <class Coder, class Chooser>
    bool code_seams(Coder& coder, std::uint8_t others, Chooser chosen) {
        const std::uint32_t first = surface_.corner_count - 3;
        if (part_.has_twins) {
            coder.symbol(models_.seams[seam_context(first)], others);
            if (others >= (last_step_ == Step::fresh ? 4 : 8)) return false;
            had_seam_ = others != 0;
            for (unsigned k = 0; others >> k != 0; ++k) {
                if ((others >> k & 1) != 0 && !code_other_vertex(coder, first + k, chosen(first + k))) return false;
            }
        }
        if (last_step_ != Step::fresh) return true;
        if (surface_.vertex_count == part_.vertex_count) return false;
        front_.add_vertex(first + 2);
        return true;
    }

    // For a corner of a triangle that has no gate, or of a list. `point` is nothing for a fresh one, and `vertex` for
    // a new one.
    template <class Coder>
    bool code_loose_corner(Coder& coder, std::uint32_t point, std::uint32_t vertex) {
        const std::uint32_t corner = surface_.corner_count;
        const unsigned place = surface_.has_triangles ? corner % 3 : corner % 2;
        std::uint8_t is_old = point != nothing ? 1 : 0;
        coder.symbol(models_.loose[2 * place + last_loose_], is_old);
        if (is_old > 1) return false;
        last_loose_ = is_old;
        if (is_old == 0) {
            if (!has_room()) return false;
            front_.add_loose_corner(front_.add_point(nothing));
            front_.add_vertex(corner);
            return true;
        }
        if (!code_named(coder, place > 0 ? 1 : 2, point)) return false;
        front_.add_loose_corner(point);
        if (!part_.has_twins) return true;
        std::uint8_t is_other = vertex != surface_.corner_vertices[corner] ? 1 : 0;
        coder.symbol(models_.seams.back(), is_other);
        return is_other == 0 || code_other_vertex(coder, corner, vertex);
    }

    // After a triangle with a gate, where the part keeps its corners.
    template <class Coder>
    bool code_first_corner(Coder& coder, std::uint8_t corner) {
        coder.symbol(models_.first_corner[3 * last_first_corner_ + step_group()], corner);
        surface_.first_corners[surface_.corner_count / 3 - 1] = last_first_corner_ = corner;
        return corner < 3;
    }

  private:
    bool has_room() const { return surface_.vertex_count < part_.vertex_count; }
    unsigned step_group() const { return std::min(static_cast<unsigned>(last_step_), 2U); }

    bool has_twins_at(std::uint32_t corner) const {
        const std::uint32_t newest = surface_.points[surface_.corner_points[corner]].newest_vertex;
        return newest != nothing && surface_.vertices[newest].twin != nothing;
    }

    // A seam goes on from where it has reached.
    unsigned seam_context(std::uint32_t first) const {
        const unsigned twins =
            (has_twins_at(first) ? 1 : 0) + (has_twins_at(first + 1) ? 2 : 0) + (has_twins_at(first + 2) ? 4 : 0);
        return 16 * step_group() + 2 * twins + (had_seam_ ? 1 : 0);
    }

    template <class Coder>
    bool code_named(Coder& coder, unsigned context, std::uint32_t& point) {
        coder.number(models_.named[context], last_named_, point);
        last_named_ = point;
        return point < surface_.point_count;
    }

    // The symbol is 0 for a new vertex, or counts back through the point's others. The last says that a number follows.
    template <class Coder>
    bool code_other_vertex(Coder& coder, std::uint32_t corner, std::uint32_t vertex) {
        constexpr std::uint8_t far = symbol_count - 1;
        const std::uint32_t point = surface_.corner_points[corner];
        const auto skip_given = [&](std::uint32_t twin) {
            return twin == surface_.corner_vertices[corner] ? surface_.vertices[twin].twin : twin;
        };
        const auto next_other = [&](std::uint32_t twin) { return skip_given(surface_.vertices[twin].twin); };
        const std::uint32_t first_other = skip_given(surface_.points[point].newest_vertex);

        std::uint8_t rank = 0;
        if (vertex != nothing) {
            rank = 1;
            for (std::uint32_t twin = first_other; twin != vertex && rank < far; twin = next_other(twin)) ++rank;
        }
        if (first_other != nothing) coder.symbol(models_.other_vertex[corner % 3], rank);
        if (rank == 0) {
            if (!has_room()) return false;
            front_.add_vertex(corner);
            return true;
        }
        if (rank == far) {
            coder.number(models_.far_vertex, surface_.vertex_count - 1, vertex);
        } else {
            for (vertex = first_other; vertex != nothing && --rank > 0;) vertex = next_other(vertex);
        }
        if (vertex >= surface_.vertex_count || surface_.vertices[vertex].point != point) return false;
        surface_.corner_vertices[corner] = vertex;
        return true;
    }

    const PartHeader& part_;
    Surface& surface_;
    FaceModels& models_;
    Front front_;
    Step last_step_ = Step::fresh;
    std::uint8_t last_rank_ = 0, last_loose_ = 0, last_first_corner_ = 0;
    std::uint32_t last_named_ = 0, last_gate_ = 0;
    bool had_seam_ = false;
};

// Where a part keeps the order of its vertices, each one's index follows the faces.
template <class Coder>
void code_places(Coder& coder, Workspace& workspace) {
    std::uint32_t last = nothing;
    unsigned size = 0;
    for (std::uint32_t vertex = 0; vertex < workspace.surface.vertex_count; ++vertex) {
        size = coder.number(workspace.models->faces.place[size], last + 1, workspace.places[vertex]);
        last = workspace.places[vertex];
    }
}

}  // namespace cubewarp::meshes
