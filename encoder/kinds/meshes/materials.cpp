#include "encoder/kinds/meshes/materials.hpp"

#include <cmath>

namespace cubewarp {
namespace {

// Any extension may add a texture, at any depth.
double largest_texture_scale(const Json& value) {
    double largest = 1;
    if (const Json* transform = extension(value, "KHR_texture_transform")) {
        for (const Json& factor : array_member(*transform, "scale")) {
            if (factor.is_number()) largest = std::max(largest, std::abs(factor.get<double>()));
        }
    }
    if (!value.is_structured()) return largest;
    for (const Json& child : value) largest = std::max(largest, largest_texture_scale(child));
    return largest;
}

// Materials are not checked as a file is read, so any member may be of any type.
std::size_t index_in(const Json& parent, std::string_view key, std::size_t otherwise) {
    const Json* value = member(parent, key);
    return value != nullptr && value->is_number_unsigned() ? value->get<std::size_t>() : otherwise;
}

}  // namespace

MaterialNeeds needs_of_materials(const Json& root, const Json& primitive) {
    std::vector<const Json*> users;
    if (const Json* variants = extension(primitive, "KHR_materials_variants")) {
        for (const Json& mapping : array_member(*variants, "mappings")) users.push_back(&mapping);
    }
    users.push_back(&primitive);

    MaterialNeeds needs;
    const auto materials = array_member(root, "materials");
    for (const Json* user : users) {
        const std::size_t index = index_in(*user, "material", materials.size());
        if (index >= materials.size()) continue;
        needs.is_blended = needs.is_blended || text(materials[index], "alphaMode") == "BLEND";
        needs.uv_magnification = std::max(needs.uv_magnification, largest_texture_scale(materials[index]));
        if (const Json* texture = member(materials[index], "normalTexture"))
            needs.normal_uv_set = index_in(*texture, "texCoord", 0);
    }
    return needs;
}

}  // namespace cubewarp
