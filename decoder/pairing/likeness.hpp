// How unlike two vertices are in all that they carry. It tells apart faces that lie in the same place.
#pragma once

#include <cstdint>
#include <vector>

#include "decoder/scene/skinning.hpp"

namespace cubewarp {

struct PrimitiveOf {
    const Scene& scene;
    const Primitive& primitive;

    const Accessor& positions() const { return scene.accessors[primitive.position]; }

    // The accessor of the attribute with this name and target, if it has a readable value for each vertex.
    const Accessor* find(const Attribute& like) const;
};

class Likeness {
  public:
    // Only attributes that both have count. `size` is the diagonal of their mesh.
    Likeness(const PrimitiveOf& source, const PrimitiveOf& result, double size);

    // A sum of squares, in which an error that is usual for its attribute counts as 1.
    double misfit(std::uint32_t source, std::uint32_t result);

  private:
    struct Shared {
        const Accessor *source, *result;
        double usual_error;
        bool is_direction;
    };

    double weights_misfit(std::uint32_t source, std::uint32_t result);

    std::vector<Shared> attributes_;
    SkinWeights source_weights_, result_weights_;
    std::vector<JointShare> source_shares_, result_shares_;
};

}  // namespace cubewarp
