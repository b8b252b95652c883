#include "decoder/pairing/likeness.hpp"

#include <algorithm>
#include <cmath>

namespace cubewarp {
namespace {

// What `pack` allows by default. Other tools are within a small factor of these.
constexpr double usual_position_share = 5e-5;
constexpr double usual_direction_error = 0.02;
constexpr double usual_uv_error = 1.0 / 8192;
constexpr double usual_byte_error = 1.0 / 255;

// Joint indices are shorts at most.
constexpr std::size_t every_joint = 1 << 16;

Vec4 value_of_vertex(const Accessor& accessor, std::size_t vertex, bool is_direction) {
    std::array<float, 4> stored{};
    accessor.read_floats(vertex, std::span(stored).first(accessor.width));
    Vec4 value{};
    for (std::size_t k = 0; k < value.size(); ++k) value[k] = std::isfinite(stored[k]) ? stored[k] : 0;
    const double size = is_direction ? length({value[0], value[1], value[2]}) : 0;
    for (std::size_t k = 0; size > 0 && k < 3; ++k) value[k] /= size;
    return value;
}

}  // namespace

const Accessor* PrimitiveOf::find(const Attribute& like) const {
    const auto found = std::lower_bound(primitive.attributes.begin(), primitive.attributes.end(),
                                        Attribute{like.name, like.target, 0});
    if (found == primitive.attributes.end() || found->name != like.name || found->target != like.target) return nullptr;
    const Accessor& accessor = scene.accessors[found->accessor];
    return accessor.readable() && accessor.width <= 4 && accessor.count >= positions().count ? &accessor : nullptr;
}

Likeness::Likeness(const PrimitiveOf& source, const PrimitiveOf& result, double size)
    : source_weights_(source.scene, source.primitive, every_joint, source.positions().count),
      result_weights_(result.scene, result.primitive, every_joint, result.positions().count) {
    for (const Attribute& attribute : source.primitive.attributes) {
        const std::string& name = attribute.name;
        Shared shared{source.find(attribute), result.find(attribute), usual_byte_error, false};
        if (shared.source == nullptr || shared.result == nullptr || shared.source->width != shared.result->width ||
            name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_"))
            continue;
        if (name == "POSITION" && size > 0) shared.usual_error = usual_position_share * size;
        if (name.starts_with("TEXCOORD_")) shared.usual_error = usual_uv_error;
        if (name == "NORMAL" || name == "TANGENT") {
            shared.usual_error = usual_direction_error;
            shared.is_direction = attribute.target == none;
        }
        attributes_.push_back(shared);
    }
}

double Likeness::misfit(std::uint32_t source, std::uint32_t result) {
    double sum = weights_misfit(source, result);
    for (const Shared& shared : attributes_) {
        const Vec4 gap = mix(value_of_vertex(*shared.source, source, shared.is_direction), 1 / shared.usual_error,
                             value_of_vertex(*shared.result, result, shared.is_direction), -1 / shared.usual_error);
        sum += dot(gap, gap);
    }
    return sum;
}

// By joint, since a tool may list a vertex's joints in another order.
double Likeness::weights_misfit(std::uint32_t source, std::uint32_t result) {
    if (source_weights_.empty() || result_weights_.empty()) return 0;
    source_weights_.read_normalised(source, source_shares_);
    result_weights_.read_normalised(result, result_shares_);
    for (const JointShare& share : result_shares_) {
        const auto same = std::ranges::find(source_shares_, share.joint, &JointShare::joint);
        if (same != source_shares_.end()) {
            same->weight -= share.weight;
        } else {
            source_shares_.push_back(share);
        }
    }
    double sum = 0;
    for (const JointShare& gap : source_shares_) sum += std::isfinite(gap.weight) ? gap.weight * gap.weight : 0;
    return sum / (usual_byte_error * usual_byte_error);
}

}  // namespace cubewarp
