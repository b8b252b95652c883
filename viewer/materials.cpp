#include "viewer/materials.hpp"

#include <array>

namespace cubewarp::viewer {
namespace {

// Each map's texture unit, and its place in the arrays of model.frag.
enum MapUnit : std::uint8_t { base_map, metal_rough_map, normal_map, occlusion_map, emissive_map };
static_assert(emissive_map + 1 == material_map_count);

// The number at the key, or in the array there.
float number_at(const tinygltf::Value& object, const char* key, int index, float otherwise) {
    if (!object.Has(key)) return otherwise;
    const tinygltf::Value& found = object.Get(key);
    const tinygltf::Value& value = found.IsArray() ? found.Get(index) : found;
    return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : otherwise;
}

// A material's use of one texture.
struct Map {
    int texture, uv_set;
    glm::mat3 transform{1};

    // gltfpack puts the scale of its quantised UVs in KHR_texture_transform.
    template <class Info>
    explicit Map(const Info& info) : texture(info.index), uv_set(info.texCoord) {
        const auto found = info.extensions.find("KHR_texture_transform");
        if (found == info.extensions.end()) return;
        const auto number = [&](const char* key, int index, float otherwise) {
            return number_at(found->second, key, index, otherwise);
        };
        const float angle = number("rotation", 0, 0);
        transform[0] = number("scale", 0, 1) * glm::vec3(std::cos(angle), -std::sin(angle), 0);
        transform[1] = number("scale", 1, 1) * glm::vec3(std::sin(angle), std::cos(angle), 0);
        transform[2] = {number("offset", 0, 0), number("offset", 1, 0), 1};
        uv_set = static_cast<int>(number("texCoord", 0, static_cast<float>(uv_set)));
    }
};

glm::vec4 to_colour(const std::vector<double>& factors, float otherwise) {
    glm::vec4 colour(otherwise);
    for (int k = 0; k < std::min(4, static_cast<int>(factors.size())); ++k) colour[k] = static_cast<float>(factors[k]);
    return colour;
}

// Fragments with less alpha are discarded. A blended surface loses its clear parts, which would hide what is behind
// them in the depth buffer.
float alpha_cutoff(const tinygltf::Material& material) {
    if (material.alphaMode == "MASK") return static_cast<float>(material.alphaCutoff);
    return material.alphaMode == "BLEND" ? 0.01F : -1.0F;
}

tinygltf::Material plain_grey() {
    tinygltf::Material material;
    material.doubleSided = true;
    material.pbrMetallicRoughness.baseColorFactor = {0.6, 0.6, 0.62, 1};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = 0.4;
    return material;
}

}  // namespace

bool Materials::bind(int texture, bool is_colour) {
    if (texture < 0 || gltf_.textures.at(texture).source < 0) return false;
    const tinygltf::Image& image = gltf_.images.at(gltf_.textures[texture].source);
    GLint largest = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (image.image.empty() || std::max(image.width, image.height) > largest) return false;
    const auto [entry, is_new] = textures_.try_emplace({texture, is_colour});
    glBindTexture(GL_TEXTURE_2D, entry->second);
    if (!is_new) return true;

    glTexImage2D(GL_TEXTURE_2D, 0, is_colour ? GL_SRGB8_ALPHA8 : GL_RGBA8, image.width, image.height, 0, GL_RGBA,
                 image.bits == 16 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, image.image.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    const int index = gltf_.textures[texture].sampler;
    const tinygltf::Sampler sampler = index < 0 ? tinygltf::Sampler() : gltf_.samplers.at(index);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    sampler.minFilter < 0 ? GL_LINEAR_MIPMAP_LINEAR : sampler.minFilter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, sampler.magFilter < 0 ? GL_LINEAR : sampler.magFilter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, sampler.wrapS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, sampler.wrapT);
    return true;
}

void Materials::use(const Program& program, int index) {
    static const tinygltf::Material grey = plain_grey();
    const tinygltf::Material& material = index < 0 ? grey : gltf_.materials.at(index);
    const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    const std::array maps{Map(pbr.baseColorTexture), Map(pbr.metallicRoughnessTexture), Map(material.normalTexture),
                          Map(material.occlusionTexture), Map(material.emissiveTexture)};
    constexpr std::array names{"baseMap", "metalRoughMap", "normalMap", "occlusionMap", "emissiveMap"};
    std::array<GLint, material_map_count> uv_sets{};
    std::array<glm::mat3, material_map_count> transforms{};
    for (int k = 0; k < material_map_count; ++k) {
        glActiveTexture(GL_TEXTURE0 + k);
        program.set(names[k], k);
        const bool is_colour = k == base_map || k == emissive_map;
        uv_sets[k] = bind(maps[k].texture, is_colour) ? maps[k].uv_set : -1;
        transforms[k] = maps[k].transform;
    }
    glUniform1iv(program.location("uvSets"), material_map_count, uv_sets.data());
    glUniformMatrix3fv(program.location("uvTransforms"), material_map_count, GL_FALSE, &transforms[0][0].x);

    // Without its map a surface would glow all over.
    const bool lost_glow = maps[emissive_map].texture >= 0 && uv_sets[emissive_map] < 0;
    program.set("emissiveFactor", lost_glow ? glm::vec3(0) : glm::vec3(to_colour(material.emissiveFactor, 0)));
    program.set("baseFactor", to_colour(pbr.baseColorFactor, 1));
    program.set("metallicFactor", static_cast<float>(pbr.metallicFactor));
    program.set("roughnessFactor", static_cast<float>(pbr.roughnessFactor));
    program.set("normalScale", static_cast<float>(material.normalTexture.scale));
    program.set("occlusionStrength", static_cast<float>(material.occlusionTexture.strength));
    program.set("alphaCutoff", alpha_cutoff(material));
    program.set("blended", material.alphaMode == "BLEND" ? 1 : 0);
    program.set("unlit", material.extensions.contains("KHR_materials_unlit") ? 1 : 0);
    if (material.doubleSided) {
        glDisable(GL_CULL_FACE);
    } else {
        glEnable(GL_CULL_FACE);
    }
}

}  // namespace cubewarp::viewer
