#include "encoder/codec/meshes/write_faces.hpp"

#include <numeric>
#include <utility>

#include "decoder/codec/meshes/faces.hpp"
#include "encoder/support/equal_items.hpp"

namespace cubewarp::meshes {
namespace {

// Of the triangles at a point, no more are tried for one gate. It keeps a heap of equal triangles linear.
constexpr std::uint32_t most_tried = 64;

// Strips and fans are unrolled as store.cpp rolls them up.
std::vector<std::uint32_t> corners_of(const SourcePart& part, const Welding& welding) {
    std::vector<std::uint32_t> corners;
    const auto add = [&](std::size_t index) { corners.push_back(welding.vertices[part.indices[index]]); };
    if (part.shape == Shape::triangles || part.shape == Shape::list) {
        for (std::size_t i = 0; i < part.indices.size(); ++i) add(i);
        return corners;
    }
    for (std::size_t t = 0; t + 2 < part.indices.size(); ++t) {
        using Three = std::array<std::size_t, 3>;
        for (const std::size_t i :
             part.shape == Shape::fan ? Three{t + 1, t + 2, 0} : Three{t, t + 1 + t % 2, t + 2 - t % 2})
            add(i);
    }
    return corners;
}

class FaceWriter {
  public:
    FaceWriter(SymbolWriter& writer, Workspace& workspace, const SourcePart& part, const Welding& welding,
               std::vector<std::uint32_t> corners, const PartHeader& header)
        : writer_(writer),
          surface_(workspace.surface),
          part_(part),
          point_of_(welding.points),
          corners_(std::move(corners)),
          walk_(workspace.surface, workspace, header),
          coded_vertices_(part.vertex_count(), nothing),
          coded_points_(coded_vertices_) {}

    std::vector<std::uint32_t> write() && {
        if (part_.shape == Shape::list) {
            for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) write_loose_corner(corner);
        } else if (part_.order == Order::free) {
            write_in_free_order();
        } else {
            IndexSet edges(corners_.size());
            for (std::uint32_t first = 0; first < corners_.size(); first += 3) write_in_place(edges, first);
        }
        for (std::uint32_t vertex = 0;
             vertex < coded_vertices_.size() && (part_.order == Order::vertices || corners_.empty()); ++vertex) {
            if (coded_vertices_[vertex] != nothing) continue;
            walk_.front().add_unused_vertex();
            sources_.push_back(vertex);
        }
        return std::move(sources_);
    }

  private:
    // A corner here is the source's, and a gate is the surface's.
    std::uint32_t point_at(std::uint32_t corner) const { return point_of_[corners_[corner]]; }
    std::uint32_t source_at(std::uint32_t edge) const { return sources_[surface_.corner_vertices[edge]]; }

    // Returns its coded vertex, or nothing if it is about to get one.
    std::uint32_t take_vertex(std::uint32_t corner) {
        const std::uint32_t vertex = corners_[corner];
        if (coded_vertices_[vertex] != nothing) return coded_vertices_[vertex];
        coded_vertices_[vertex] = static_cast<std::uint32_t>(sources_.size());
        sources_.push_back(vertex);
        return nothing;
    }

    std::uint32_t take_point(std::uint32_t corner) {
        std::uint32_t& coded = coded_points_[point_at(corner)];
        return coded != nothing ? coded : std::exchange(coded, surface_.point_count);
    }

    void write_loose_corner(std::uint32_t corner) {
        const std::uint32_t point = take_point(corner);
        require(walk_.code_loose_corner(writer_, point, take_vertex(corner)));
    }

    void write_loose_triangle(std::uint32_t first) {
        for (std::uint32_t corner = first; corner < first + 3; ++corner) write_loose_corner(corner);
        walk_.front().close_loose_triangle();
    }

    TriangleChoice step_to(std::uint32_t gate, std::uint32_t point) {
        if (point == nothing) return {Step::fresh};
        for (unsigned edges = 1; edges < symbol_count + 2; ++edges) {
            const auto further = static_cast<std::uint8_t>(edges - 2);
            if (surface_.corner_points[walk_.front().corner_to_left(gate, edges)] == point)
                return edges == 1 ? TriangleChoice{Step::left} : TriangleChoice{Step::far_left, further};
            if (surface_.corner_points[walk_.front().corner_to_right(gate, edges)] == point)
                return edges == 1 ? TriangleChoice{Step::right} : TriangleChoice{Step::far_right, further};
        }
        return {Step::named, 0, point};
    }

    // The corners are those at points that the surface has already.
    bool opens_seam(std::span<const std::uint32_t> corners) {
        bool has_new_vertex = false;
        for (const std::uint32_t corner : corners) {
            if (walk_.front().has_twins(coded_points_[point_at(corner)]) != 0) return false;
            has_new_vertex = has_new_vertex || coded_vertices_[corners_[corner]] == nothing;
        }
        return has_new_vertex;
    }

    // The triangle of a corner whose edge runs against the gate.
    void write_triangle(std::uint32_t gate, std::uint32_t corner) {
        const std::array own{corner, after(corner), before(corner)};
        TriangleChoice choice = step_to(gate, take_point(own[2]));
        choice.opens_seam = opens_seam(std::span(own).first(choice.step == Step::fresh ? 2 : 3));
        require(walk_.code_step(writer_, gate, choice));

        const std::uint32_t first = surface_.corner_count - 3;
        std::uint8_t others = 0;
        for (unsigned k = 0; k < 3; ++k) {
            if (coded_vertices_[corners_[own[k]]] != surface_.corner_vertices[first + k]) others |= 1U << k;
        }
        require(
            walk_.code_seams(writer_, others, [&](std::uint32_t coded) { return take_vertex(own[coded - first]); }));
        if (choice.step == Step::fresh) take_vertex(own[2]);
        if (part_.order >= Order::corners)
            require(walk_.code_first_corner(writer_, static_cast<std::uint8_t>((3 - corner % 3) % 3)));
    }

    std::uint32_t& edge_slot(IndexSet& edges, std::uint32_t from, std::uint32_t to) const {
        return edges.slot_for(mix_hash(0, std::array{from, to}), [&](std::uint32_t edge) {
            return surface_.corner_points[edge] == from && surface_.corner_points[after(edge)] == to;
        });
    }

    // The newest open edge that runs against one of the triangle's is its gate.
    void write_in_place(IndexSet& edges, std::uint32_t first) {
        std::uint32_t gate = nothing;
        std::uint32_t against = 0;
        for (std::uint32_t corner = first; corner < first + 3; ++corner) {
            const std::uint32_t edge =
                edge_slot(edges, coded_points_[point_at(after(corner))], coded_points_[point_at(corner)]);
            if (!walk_.front().is_open(edge) || (gate != nothing && edge < gate)) continue;
            gate = edge;
            against = corner;
        }
        std::uint8_t rank = gate == nothing ? no_gate : 0;
        while (rank < named_gate && walk_.front().recent_gate(rank) != gate) ++rank;
        require(walk_.code_gate(writer_, rank, gate));
        if (gate == nothing) {
            write_loose_triangle(first);
        } else {
            write_triangle(gate, against);
        }
        for (std::uint32_t edge = first; edge < first + 3; ++edge)
            edge_slot(edges, surface_.corner_points[edge], surface_.corner_points[after(edge)]) = edge;
    }

    void list_corners_by_point() {
        first_listed_.assign(point_of_.size() + 1, 0);
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) ++first_listed_[point_at(corner) + 1];
        std::partial_sum(first_listed_.begin(), first_listed_.end(), first_listed_.begin());
        end_listed_ = first_listed_;
        listed_.resize(corners_.size());
        for (std::uint32_t corner = 0; corner < corners_.size(); ++corner)
            listed_[end_listed_[point_at(corner)]++] = corner;
    }

    // A corner of an unwritten triangle whose edge runs against the gate, or nothing. Where there are several, as on a
    // leaf with two sides, one with the gate's own vertices is best.
    std::uint32_t find_across(std::uint32_t gate) {
        const std::uint32_t from = point_of_[source_at(gate)];
        const std::uint32_t to = point_of_[source_at(after(gate))];
        const bool looks_at_to = end_listed_[to] - first_listed_[to] <= end_listed_[from] - first_listed_[from];
        const std::uint32_t point = looks_at_to ? to : from;
        std::uint32_t found = nothing;
        for (std::uint32_t i = first_listed_[point];
             i < std::min(end_listed_[point], first_listed_[point] + most_tried);) {
            if (is_written_[listed_[i] / 3]) {
                listed_[i] = listed_[--end_listed_[point]];
                continue;
            }
            const std::uint32_t corner = looks_at_to ? listed_[i] : before(listed_[i]);
            ++i;
            if (point_at(corner) != to || point_at(after(corner)) != from) continue;
            if (corners_[corner] == source_at(after(gate)) && corners_[after(corner)] == source_at(gate)) return corner;
            if (found == nothing) found = corner;
        }
        return found;
    }

    // UVs are dear where the front enters a chart, so it should enter each only once.
    bool crosses_uv_seam(std::uint32_t gate, std::uint32_t corner) const {
        const auto uvs = std::ranges::find(part_.arrays, Role::uv, &SourceArray::role);
        return uvs != part_.arrays.end() && (uvs->values[corners_[corner]] != uvs->values[source_at(after(gate))] ||
                                             uvs->values[corners_[after(corner)]] != uvs->values[source_at(gate)]);
    }

    void write_in_free_order() {
        list_corners_by_point();
        is_written_.resize(corners_.size() / 3);
        std::uint32_t unwritten = 0;
        while (surface_.corner_count < corners_.size()) {
            const std::uint32_t gate = walk_.front().next_gate();
            if (gate == nothing) {
                while (is_written_[unwritten]) ++unwritten;
                is_written_[unwritten] = true;
                write_loose_triangle(3 * unwritten);
                continue;
            }
            const std::uint32_t corner = find_across(gate);
            if (corner == nothing || (!walk_.front().is_restarting() && crosses_uv_seam(gate, corner))) {
                TriangleChoice skip{corner == nothing ? Step::border : Step::later};
                require(walk_.code_step(writer_, gate, skip));
            } else {
                is_written_[corner / 3] = true;
                write_triangle(gate, corner);
            }
        }
    }

    SymbolWriter& writer_;
    const Surface& surface_;
    const SourcePart& part_;
    const std::vector<std::uint32_t>& point_of_;
    std::vector<std::uint32_t> corners_;
    FaceWalk walk_;
    std::vector<std::uint32_t> coded_vertices_, coded_points_;  // By source vertex, or nothing.
    std::vector<std::uint32_t> sources_;                        // By coded vertex.

    // For a free order: the corners at each point, some of which may be of triangles that are written.
    std::vector<std::uint32_t> listed_, first_listed_, end_listed_;
    std::vector<bool> is_written_;
};

}  // namespace

std::vector<std::uint32_t> write_faces(SymbolWriter& writer, Workspace& workspace, const SourcePart& part,
                                       const Welding& welding, PartHeader& header) {
    std::vector<std::uint32_t> corners = corners_of(part, welding);
    std::vector<bool> is_used(part.vertex_count());
    for (const std::uint32_t vertex : corners) is_used[vertex] = true;
    std::vector<bool> has_vertex(part.vertex_count());
    header = {part.shape, part.order};
    header.index_count = static_cast<std::uint32_t>(part.indices.size());
    for (std::size_t vertex = 0; vertex < is_used.size(); ++vertex) {
        if (is_used[vertex] || part.order == Order::vertices || corners.empty()) ++header.vertex_count;
        if (!is_used[vertex]) continue;
        header.has_twins = header.has_twins || has_vertex[welding.points[vertex]];
        has_vertex[welding.points[vertex]] = true;
    }

    std::vector<std::uint32_t> sources =
        FaceWriter(writer, workspace, part, welding, std::move(corners), header).write();
    assert(sources.size() == header.vertex_count && workspace.surface.vertex_count == header.vertex_count);
    workspace.surface.finish();
    if (part.order == Order::vertices) {
        std::ranges::copy(sources, workspace.places);
        code_places(writer, workspace);
    }
    return sources;
}

}  // namespace cubewarp::meshes
