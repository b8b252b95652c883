#include "encoder/measure/pairing/conversion.hpp"

#include <algorithm>

namespace cubewarp {
namespace {

// Of the scale. It covers matrices that were stored as floats.
constexpr double matrix_noise = 1e-5;

double number_or(const Json* value, double otherwise) {
    return value != nullptr && value->is_number() ? value->get<double>() : otherwise;
}

Affine uv_transform_of(const Json& transform) {
    const auto part = [&](std::string_view key, std::size_t k, double otherwise) {
        const auto values = array_member(transform, key);
        return number_or(k < values.size() ? &values[k] : nullptr, otherwise);
    };
    const double half_turn = -number_or(member(transform, "rotation"), 0) / 2;
    return Affine::from({part("offset", 0, 0), part("offset", 1, 0), 0},
                        {0, 0, std::sin(half_turn), std::cos(half_turn)},
                        {part("scale", 0, 1), part("scale", 1, 1), 1});
}

// Extensions of materials name their textures as the core does, so no list of them is needed.
void gather_uv_transforms(const Json& object, const std::string& path, std::string_view attribute,
                          std::map<std::string, Affine>& found) {
    if (!object.is_object()) return;
    if (!path.ends_with("Texture")) {
        for (const auto& entry : object.items())
            gather_uv_transforms(entry.value(), path + "/" + entry.key(), attribute, found);
        return;
    }
    const Json* transform = extension(object, "KHR_texture_transform");
    const Json* set = transform != nullptr ? member(*transform, "texCoord") : nullptr;
    if (set == nullptr) set = member(object, "texCoord");
    if (attribute == "TEXCOORD_" + (set != nullptr && set->is_number() ? set->dump() : "0"))
        found[path] = transform != nullptr ? uv_transform_of(*transform) : Affine();
}

}  // namespace

Affine mesh_placement(const Scene& scene, std::size_t node) {
    const std::size_t skin = scene.nodes[node].skin;
    if (skin == none || scene.skins[skin].joints.empty()) return scene.rest_world[node];
    return scene.rest_world[scene.skins[skin].joints.front()] * scene.skins[skin].inverse_binds.front();
}

std::map<std::string, Affine> texture_transforms(const Json& root, std::size_t mesh, std::size_t primitive,
                                                 std::string_view attribute) {
    const Json& owner = array_member(array_member(root, "meshes")[mesh], "primitives")[primitive];
    std::map<std::string, Affine> found;
    if (const std::size_t material = uint_member(owner, "material", none); material != none)
        gather_uv_transforms(array_member(root, "materials")[material], "", attribute, found);
    return found;
}

Affine conversion_between(const Affine& source, const Affine& result) {
    return source.rows == result.rows ? Affine() : source.inverse() * result;
}

bool is_identity(const Affine& transform) {
    return transform.rows == Affine().rows;
}

bool keeps_directions(const Affine& transform) {
    const double scale = transform.rows[0][0];
    return (transform - Affine::from({}, {0, 0, 0, 1}, {scale, scale, scale})).stretch() < matrix_noise * scale;
}

std::vector<float> converted(const Accessor& values, const Affine& transform, Quantity quantity) {
    Affine used = transform;
    const Affine inverse = transform.inverse();
    for (std::size_t k = 0; quantity != Quantity::point && k < 3; ++k) {
        used.rows[k][3] = 0;
        if (quantity == Quantity::normal) std::ranges::copy(inverse.column(k), used.rows[k].begin());
    }
    std::vector<float> floats = values.read<float>();
    const std::size_t changing = std::min<std::size_t>(values.width, 3);
    for (std::size_t first = 0; first < floats.size(); first += values.width) {
        Vec3 value{};
        std::copy_n(&floats[first], changing, value.begin());
        value = used * value;
        for (std::size_t k = 0; k < changing; ++k) floats[first + k] = static_cast<float>(value[k]);
    }
    return floats;
}

}  // namespace cubewarp
