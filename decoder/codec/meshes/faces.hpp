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
    // None of the triangle's points has twins yet, but one is about to. It is in the step's symbol, so that a triangle
    // away from any seam takes no other.
    bool opens_seam = false;
};

class FaceWalk {
  public:
    // `surface` is the workspace's, or a copy of it.
    FaceWalk(Surface& surface, const Workspace& workspace, const PartHeader& part)
        : part_(part), surface_(surface), models_(workspace.models->faces), front_(surface, workspace.front) {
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
    bool code_step(Coder& coder, std::uint32_t edge, TriangleChoice& choice) {
        const Gate gate = gate_ = front_.gate_at(edge);
        auto symbol =
            static_cast<std::uint8_t>(static_cast<unsigned>(choice.step) + (choice.opens_seam ? step_count : 0));
        coder.symbol(models_.step[front_.step_context(gate)], symbol);
        last_step_ = choice.step = static_cast<Step>(symbol % step_count);
        opens_seam_ = symbol >= step_count;
        if (choice.step == Step::fresh) {
            if (!has_room()) return false;
            front_.add_fresh_triangle(gate);
            return true;
        }

        std::uint32_t beside = nothing;
        if (choice.step <= Step::right) {
            beside = choice.step == Step::left ? gate.around.previous : after(gate.around.next);
        } else if (choice.step <= Step::far_right) {
            const bool is_left = choice.step == Step::far_left;
            coder.symbol(models_.far[is_left ? 0 : 1], choice.further);
            beside = is_left ? front_.corner_to_left(edge, choice.further + 2)
                             : front_.corner_to_right(edge, choice.further + 2);
        } else if (choice.step == Step::named) {
            if (!code_named(coder, 0, choice.point)) return false;
        } else {
            front_.skip(edge, choice.step);
            return part_.order == Order::free;
        }
        front_.add_triangle(gate, beside != nothing ? surface_.corner_points[beside] : choice.point, beside);
        return true;
    }

    // `chosen(corner)` gives its vertex, or nothing for a new one, once those before it have theirs. Bit k of `others`
    // is set if corner k of the triangle does not have the vertex that the front gave it.
    template <class Coder, class Chooser>
    bool code_seams(Coder& coder, std::uint8_t others, Chooser chosen) {
        const std::uint32_t first = surface_.corner_count - 3;
        const std::array has_twins{front_.has_twins(gate_.to), front_.has_twins(gate_.from),
                                   front_.has_twins(surface_.corner_points[first + 2])};
        if ((has_twins[0] | has_twins[1] | has_twins[2]) != 0 || opens_seam_) {
            const unsigned twins = has_twins[0] + 2 * has_twins[1] + 4 * has_twins[2];
            // A seam goes on from where it has reached.
            coder.symbol(models_.seams[16 * step_group() + 2 * twins + (had_seam_ ? 1 : 0)], others);
            if (others >= (last_step_ == Step::fresh ? 4 : 8)) return false;
            for (unsigned k = 0; others >> k != 0; ++k) {
                if ((others >> k & 1) != 0 &&
                    !code_other_vertex(coder, first + k, k == 2 ? gate_.edge : nothing, chosen(first + k)))
                    return false;
            }
        }
        had_seam_ = others != 0;
        if (last_step_ != Step::fresh) return true;
        if (surface_.vertex_count == part_.vertex_count) return false;
        front_.add_vertex(first + 2, gate_.edge);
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
            front_.add_loose_corner(front_.add_loose_point());
            front_.add_vertex(corner, nothing);
            return true;
        }
        if (!code_named(coder, place > 0 ? 1 : 2, point)) return false;
        front_.add_loose_corner(point);
        if (!part_.has_twins) return true;
        std::uint8_t is_other = vertex != surface_.corner_vertices[corner] ? 1 : 0;
        coder.symbol(models_.seams.back(), is_other);
        return is_other == 0 || code_other_vertex(coder, corner, nothing, vertex);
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

    template <class Coder>
    bool code_named(Coder& coder, unsigned context, std::uint32_t& point) {
        coder.number(models_.named[context], last_named_, point);
        last_named_ = point;
        return point < surface_.point_count;
    }

    // The symbol is 0 for a new vertex, or counts back through the point's others. The last says that a number follows.
    template <class Coder>
    bool code_other_vertex(Coder& coder, std::uint32_t corner, std::uint32_t gate, std::uint32_t vertex) {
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
            front_.add_vertex(corner, gate);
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
    Gate gate_{};  // Of the last step.
    Step last_step_ = Step::fresh;
    std::uint8_t last_rank_ = 0, last_loose_ = 0, last_first_corner_ = 0;
    std::uint32_t last_named_ = 0, last_gate_ = 0;
    bool opens_seam_ = false, had_seam_ = false;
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
