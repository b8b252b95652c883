// Suggests which primitives of a result may stand for each of its source's. Pairing their vertices then decides.
#pragma once

#include <optional>

#include "decoder/pairing/point_tree.hpp"
#include "encoder/measure/pairing/overlay.hpp"

namespace cubewarp {

// Whether its vertices can be read.
bool has_vertices(const Scene& scene, const Primitive& primitive);

class Counterparts {
  public:
    Counterparts(const Scene& source, const Scene& result);

    // The primitive with the same indices, if there is one.
    std::optional<Counterpart> at_same_index(PrimitiveId id) const;

    // That one, if the nodes and their meshes are the source's too.
    std::optional<Counterpart> in_same_place(PrimitiveId id) const;

    // Those that are drawn where it is, with about as many faces. It is empty if they are too many to try.
    std::vector<Counterpart> drawn_nearby(PrimitiveId id, double mesh_size);

    bool has_same_nodes() const { return match_.same_nodes; }

  private:
    struct Drawn {
        PrimitiveId id;
        std::size_t node, faces;
    };

    bool has_same_joints(std::size_t source_node, std::size_t result_node) const;
    void list_drawn();

    const Scene &source_, &result_;
    Match match_;
    bool has_same_meshes_;
    std::vector<std::size_t> nodes_;  // By the source's mesh: the first that has it.

    // The result's primitives on each of their nodes, listed when first needed.
    std::vector<Drawn> drawn_;
    std::vector<Vec3> centres_;
    std::optional<PointTree> tree_;
};

}  // namespace cubewarp
