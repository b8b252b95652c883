// Lays a result's primitives over its source, so that they can be measured as if `pack` had written them: in the same
// place of the same scene, with the same attributes, and in the same units.
#pragma once

#include <deque>
#include <set>

#include "encoder/measure/match.hpp"
#include "encoder/measure/mesh/vertex_maps.hpp"

namespace cubewarp {

// A scene has no materials, so its JSON goes with it.
struct ComparedModel {
    const Json& json;
    const Scene& scene;

    const Primitive& primitive(PrimitiveId id) const { return scene.meshes[id.mesh].primitives[id.primitive]; }
};

// A primitive of the result that may stand for one of the source.
struct Counterpart {
    PrimitiveId id;
    Affine to_source;  // For its positions.
    bool has_same_joints = false;
};

class MeshOverlay {
  public:
    // Two primitives with the same list of attributes, for the two scenes.
    struct Layers {
        Primitive before, after;
        std::set<std::string> left_out;  // The source's attributes that cannot be compared.
    };

    MeshOverlay(const ComparedModel& source, const ComparedModel& result);

    // Both are the source's scene. At first `after` has no vertices.
    Scene before, after;

    // Both primitives must have positions.
    Layers prepare(PrimitiveId id, const Counterpart& counterpart);
    void lay(PrimitiveId id, Layers layers);

  private:
    std::size_t carry_over(const Attribute& attribute, PrimitiveId id, const Counterpart& counterpart);
    std::optional<Affine> uv_conversion(const Attribute& attribute, PrimitiveId id, PrimitiveId other_id) const;

    ComparedModel source_, result_;
    std::size_t first_of_result_;  // The result's accessors follow the source's in `after`, and then converted ones.
    std::map<std::pair<std::size_t, std::array<Vec4, 3>>, std::size_t> conversions_;
    std::deque<std::vector<float>> converted_;
};

}  // namespace cubewarp
