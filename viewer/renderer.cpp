#include "viewer/renderer.hpp"

#include <cassert>

#include "viewer/shaders/text.hpp"

namespace cubewarp::viewer {
namespace {

constexpr int palette_unit = material_map_count;
constexpr int errors_unit = material_map_count + 1;

// A long octahedron from the origin to +Z.
std::vector<glm::vec3> bone_corners() {
    constexpr std::array<glm::vec3, 4> waist{{{0.1F, 0, 0.2F}, {0, 0.1F, 0.2F}, {-0.1F, 0, 0.2F}, {0, -0.1F, 0.2F}}};
    std::vector<glm::vec3> corners;
    for (std::size_t k = 0; k < 4; ++k) {
        corners.insert(corners.end(),
                       {waist[k], waist[(k + 1) % 4], {0, 0, 1}, waist[(k + 1) % 4], waist[k], {0, 0, 0}});
    }
    return corners;
}

}  // namespace

template <class Values>
void Renderer::Table::bind(int unit, GLenum format, const Values& values) {
    upload(GL_TEXTURE_BUFFER, buffer, values, GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
}

Renderer::Renderer(const Model& model)
    : model_(model),
      program_({glsl_version, frame_decoder_glsl, model_vertex_glsl}, {glsl_version, model_fragment_glsl}),
      materials_(model.gltf),
      bone_(bone_corners()) {
    for (const Item& item : model.items) parts_.try_emplace({item.mesh, item.primitive}, model, item);
}

std::size_t Renderer::frame_bytes() const {
    std::size_t bytes = 0;
    for (const auto& entry : parts_) bytes += entry.second.frame_bytes();
    return bytes;
}

void Renderer::draw(const Pose& pose, const Shot& shot) {
    assert(pose.world.size() == model_.scene.nodes.size());
    assert(shot.errors == nullptr || shot.errors->by_item.size() == model_.items.size());
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    program_.use();
    program_.set("view", shot.view);
    program_.set("projection", shot.projection);
    program_.set("look", static_cast<int>(shot.look));
    program_.set("heatScale", shot.heat_scale);
    glUniform3fv(program_.location("heatColours"), heat_colours.size(), &heat_colours[0].x);
    program_.set("palette", palette_unit);
    program_.set("errors", errors_unit);

    for (std::size_t i = 0; i < model_.items.size(); ++i) {
        const Item& item = model_.items[i];
        if (pose.hidden[item.node]) continue;
        const std::vector<glm::mat4> palette = palette_of(model_, item, pose);
        const bool skinned = is_skinned(model_, item);
        const std::size_t count = model_.vertex_count(item);
        const std::size_t instances = skinned ? 1 : palette.size();
        palette_.bind(palette_unit, GL_RGBA32F, palette);

        std::vector<float> errors;
        if (shot.errors != nullptr) errors = shot.errors->by_item[i];
        // Frame errors are the same for every instance.
        for (std::size_t k = 0; !errors.empty() && errors.size() < count * instances; ++k) errors.push_back(errors[k]);
        if (!errors.empty()) errors_.bind(errors_unit, GL_R32F, errors);
        program_.set("errorCount", errors.empty() ? 0 : static_cast<int>(count));

        materials_.use(program_, model_.gltf_primitive(item).material);
        glFrontFace(glm::determinant(palette.front()) < 0 ? GL_CW : GL_CCW);
        Part& part = parts_.at({item.mesh, item.primitive});
        part.morph(model_, item, pose.weights[item.node]);
        part.draw(program_, skinned, instances);
    }
    if (model_.items.empty()) draw_skeleton(pose);
}

// Motion capture comes without a mesh.
void Renderer::draw_skeleton(const Pose& pose) {
    std::vector<glm::mat4> bones;
    for (std::size_t node = 0; node < pose.world.size(); ++node) {
        const std::size_t parent = model_.scene.nodes[node].parent;
        if (parent == none || pose.hidden[node]) continue;
        const glm::vec3 along(pose.world[node][3] - pose.world[parent][3]);
        const float size = glm::length(along);
        if (!(size > 0)) continue;
        const glm::mat4& axes = pose.world[parent];
        // A bone rolls with its parent's X axis, or with Y where X lies within 45 degrees of it.
        const bool along_x = std::abs(glm::dot(glm::normalize(glm::vec3(axes[0])), along)) > 0.7F * size;
        const glm::vec3 side = size * glm::normalize(glm::cross(glm::vec3(axes[along_x ? 1 : 0]), along));
        bones.emplace_back(glm::vec4(side, 0), glm::vec4(glm::cross(along, side) / size, 0), glm::vec4(along, 0),
                           axes[3]);
    }
    if (bones.empty()) return;
    palette_.bind(palette_unit, GL_RGBA32F, bones);
    program_.set("errorCount", 0);
    materials_.use(program_, -1);
    bone_.draw(program_, false, bones.size());
}

}  // namespace cubewarp::viewer
