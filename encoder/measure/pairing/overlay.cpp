#include "encoder/measure/pairing/overlay.hpp"

#include "decoder/pairing/likeness.hpp"
#include "encoder/measure/pairing/conversion.hpp"

namespace cubewarp {
namespace {

// Sets the members that repeat the list of attributes.
void index_attributes(Primitive& primitive) {
    const auto find = [&](const std::string& name, std::size_t target = none) {
        const auto found =
            std::lower_bound(primitive.attributes.begin(), primitive.attributes.end(), Attribute{name, target, 0});
        const bool exists = found != primitive.attributes.end() && found->name == name && found->target == target;
        return exists ? found->accessor : none;
    };
    primitive.position = find("POSITION");
    primitive.normal = find("NORMAL");
    if (primitive.tangent != none) primitive.tangent = find("TANGENT");
    primitive.splat_rotation = find(std::string(splat_rotation));
    for (std::size_t target = 0; target < primitive.target_positions.size(); ++target) {
        primitive.target_positions[target] = find("POSITION", target);
        primitive.target_normals[target] = find("NORMAL", target);
    }
    for (std::size_t set = 0; set < primitive.joints.size(); ++set) {
        primitive.joints[set] = find("JOINTS_" + std::to_string(set));
        primitive.weights[set] = find("WEIGHTS_" + std::to_string(set));
    }
}

}  // namespace

MeshOverlay::MeshOverlay(const ComparedModel& source, const ComparedModel& result)
    : before(source.scene),
      after(source.scene),
      source_(source),
      result_(result),
      first_of_result_(source.scene.accessors.size()) {
    after.accessors.insert(after.accessors.end(), result.scene.accessors.begin(), result.scene.accessors.end());
    for (Mesh& mesh : after.meshes) {
        for (Primitive& primitive : mesh.primitives) primitive.position = none;
    }
}

MeshOverlay::Layers MeshOverlay::prepare(PrimitiveId id, const Counterpart& counterpart) {
    const Primitive& own = source_.primitive(id);
    const Primitive& other = result_.primitive(counterpart.id);
    Layers layers{own, own, {}};
    layers.before.attributes.clear();
    layers.after.attributes.clear();
    layers.after.topology = other.topology;
    layers.after.indices = other.indices == none ? none : first_of_result_ + other.indices;
    for (const Attribute& attribute : own.attributes) {
        const std::size_t accessor = carry_over(attribute, id, counterpart);
        if (accessor == none) {
            layers.left_out.insert((attribute.target == none ? "" : "morphed ") + attribute.name);
            continue;
        }
        layers.before.attributes.push_back(attribute);
        layers.after.attributes.push_back({attribute.name, attribute.target, accessor});
    }
    index_attributes(layers.before);
    index_attributes(layers.after);
    return layers;
}

void MeshOverlay::lay(PrimitiveId id, Layers layers) {
    before.meshes[id.mesh].primitives[id.primitive] = std::move(layers.before);
    after.meshes[id.mesh].primitives[id.primitive] = std::move(layers.after);
}

// Returns the accessor in `after`, or none.
std::size_t MeshOverlay::carry_over(const Attribute& attribute, PrimitiveId id, const Counterpart& counterpart) {
    const Primitive& own = source_.primitive(id);
    const Primitive& other = result_.primitive(counterpart.id);
    const Accessor* from = PrimitiveOf{source_.scene, own}.find(attribute);
    const Accessor* to = PrimitiveOf{result_.scene, other}.find(attribute);
    const std::string& name = attribute.name;
    const bool is_morphed = attribute.target != none;
    if (from == nullptr || to == nullptr || from->width != to->width) return none;
    if (is_morphed && own.target_positions.size() != other.target_positions.size()) return none;
    if ((name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")) &&
        !(counterpart.has_same_joints && own.joints.size() == other.joints.size()))
        return none;

    std::optional<Affine> conversion = Affine();
    Quantity quantity = is_morphed ? Quantity::offset : Quantity::point;
    if (name == "POSITION") conversion = counterpart.to_source;
    if (name.starts_with("TEXCOORD_")) conversion = uv_conversion(attribute, id, counterpart.id);
    if ((name == "NORMAL" || name == "TANGENT") && !keeps_directions(counterpart.to_source)) {
        conversion = is_morphed ? std::nullopt : std::optional(counterpart.to_source);
        quantity = name == "NORMAL" ? Quantity::normal : Quantity::offset;
    }
    // An offset is measured with the value that it is added to.
    const Accessor* base = PrimitiveOf{result_.scene, other}.find({name, none, 0});
    if (!conversion || (is_morphed && base == nullptr) || !std::isfinite(conversion->stretch())) return none;

    const auto index = static_cast<std::size_t>(to - result_.scene.accessors.data());
    if (is_identity(*conversion)) return first_of_result_ + index;
    const auto [known, is_new] = conversions_.try_emplace({index, conversion->rows}, after.accessors.size());
    if (is_new) after.accessors.emplace_back(converted_.emplace_back(converted(*to, *conversion, quantity)), to->width);
    return known->second;
}

std::optional<Affine> MeshOverlay::uv_conversion(const Attribute& attribute, PrimitiveId id,
                                                 PrimitiveId other_id) const {
    const auto own = texture_transforms(source_.json, id.mesh, id.primitive, attribute.name);
    const auto other = texture_transforms(result_.json, other_id.mesh, other_id.primitive, attribute.name);
    for (const auto& [texture, transform] : own) {
        if (other.contains(texture)) return conversion_between(transform, other.at(texture));
    }
    // With no texture to hold their scale, UVs that have been made integers may be on any.
    const Component from = source_.scene.accessors[attribute.accessor].component;
    const Component to = PrimitiveOf{result_.scene, result_.primitive(other_id)}.find(attribute)->component;
    return to == from || to == Component::float32 ? std::optional(Affine()) : std::nullopt;
}

}  // namespace cubewarp
