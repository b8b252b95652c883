#include "viewer/part.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "decoder/codec/digits.hpp"
#include "decoder/codec/modes.hpp"
#include "viewer/pose.hpp"

namespace cubewarp::viewer {
namespace {

// The attribute locations of model.vert.
enum Location : GLuint {
    position_location,
    code_location,
    normal_location,
    tangent_location,
    uv_location,
    colour_location = uv_location + 2,
    skin_location,  // Joints and weights, twice.
    delta_location = skin_location + 4,
    location_count = delta_location + 3,
};

GLenum unsigned_type_of(std::size_t size) {
    if (size == 1) return GL_UNSIGNED_BYTE;
    return size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
}

void enable_attribute(GLuint location, bool enabled) {
    if (enabled) {
        glEnableVertexAttribArray(location);
    } else {
        glDisableVertexAttribArray(location);
    }
}

}  // namespace

void set_grid(const Program& program, const Grid& grid) {
    program.set("grid.levels", glm::uvec3(grid.levels[0], grid.levels[1], grid.levels[2]));
    program.set("grid.origin", glm::vec3(grid.origin[0], grid.origin[1], grid.origin[2]));
    program.set("grid.resolution", static_cast<float>(grid.resolution));
}

void bind_codes(GLuint location, std::size_t code_size) {
    assert(code_size >= 2 && code_size <= 4);
    if (code_size == 3) {
        // OpenGL has no integer of three bytes, so the shader joins them.
        glVertexAttribIPointer(location, 3, GL_UNSIGNED_BYTE, 0, nullptr);
    } else {
        glVertexAttribIPointer(location, 1, unsigned_type_of(code_size), 0, nullptr);
    }
    glEnableVertexAttribArray(location);
}

Part::Part(const Model& model, const Item& item) : count_(model.vertex_count(item)) {
    const tinygltf::Primitive& primitive = model.gltf_primitive(item);
    const auto add = [&](GLuint location, const std::string& semantic, std::size_t width) {
        return add_floats(location, model.attribute(item, primitive.attributes, semantic, width));
    };
    mode_ = static_cast<GLenum>(std::clamp(primitive.mode, GL_POINTS, GL_TRIANGLE_FAN));
    glBindVertexArray(vertices_);
    add(position_location, "POSITION", 3);
    add(colour_location, "COLOR_0", 0);
    if (!add_codes(model, item)) frame_bytes_ = add(normal_location, "NORMAL", 3) + add(tangent_location, "TANGENT", 4);
    for (GLuint set = 0; set < 2; ++set) {
        add(uv_location + set, "TEXCOORD_" + std::to_string(set), 2);
        const GLuint joints = skin_location + 2 * set;
        const GLuint weights = joints + 1;
        if (add(joints, "JOINTS_" + std::to_string(set), 4) > 0) skin_locations_.push_back(joints);
        if (add(weights, "WEIGHTS_" + std::to_string(set), 4) > 0) skin_locations_.push_back(weights);
    }
    if (primitive.indices >= 0) add_indices(model.scene.accessors[primitive.indices], primitive.indices);
}

Part::Part(std::span<const glm::vec3> corners) : count_(corners.size()) {
    glBindVertexArray(vertices_);
    upload(GL_ARRAY_BUFFER, buffers_.emplace_back(), corners);
    glVertexAttribPointer(position_location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(position_location);
}

std::size_t Part::add_floats(GLuint location, const Accessor* accessor) {
    if (accessor == nullptr) return 0;
    const std::vector<float> values = accessor->read<float>();
    upload(GL_ARRAY_BUFFER, buffers_.emplace_back(), values);
    glVertexAttribPointer(location, static_cast<GLint>(accessor->width), GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(location);
    return values.size() * sizeof(float);
}

// A packed payload could be uploaded as it lies. Going through digits serves the stream layout too.
bool Part::add_codes(const Model& model, const Item& item) {
    const Primitive& primitive = model.primitive(item);
    if (primitive.normal == none || primitive.tangent == none) return false;
    const Accessor& normals = model.scene.accessors[primitive.normal];
    const Accessor& tangents = model.scene.accessors[primitive.tangent];
    if (!normals.has_view() || normals.dense.view != tangents.dense.view || normals.count != count_) return false;
    const View& view = model.views[normals.dense.view];
    PayloadInfo info;
    if (view.compression != cubewarp_extension || inspect_payload(view.payload, info) != Status::ok) return false;

    const std::size_t stride = element_size(info.mode, info.format);
    const std::size_t first = normals.dense.offset / stride;
    const bool same_frames = normals.dense.stride == stride && tangents.dense.offset / stride == first;
    if (info.mode != Mode::frames || !same_frames || normals.is_sparse() || tangents.is_sparse()) return false;
    std::vector<DigitTrack> tracks;
    if (read_digits(view.payload, tracks) != Status::ok || code_bits(tracks.front().grid) > 32) return false;

    grid_ = tracks.front().grid;
    const std::size_t size = std::max(2U, (code_bits(*grid_) + 7) / 8);
    std::vector<std::uint8_t> codes(size * count_);
    for (std::size_t i = 0; i < count_; ++i) {
        const std::uint64_t code = join_digits(*grid_, tracks.front().digits[first + i]);
        std::memcpy(&codes[size * i], &code, size);
    }
    upload(GL_ARRAY_BUFFER, buffers_.emplace_back(), codes);
    bind_codes(code_location, size);
    frame_bytes_ = codes.size();
    return true;
}

void Part::add_indices(const Accessor& indices, std::size_t index) {
    const std::size_t size = indices.dense.element_size;
    std::vector<std::uint8_t> bytes(indices.count * size);
    indices.read_bytes(0, bytes);
    for (std::size_t i = 0; i < indices.count; ++i) {
        std::uint32_t vertex = 0;
        if (indices.width == 1) std::memcpy(&vertex, &bytes[i * size], size);
        if (indices.width == 1 && vertex < count_) continue;
        throw Error(pointer_to("accessors", index), "index " + std::to_string(i) + " names no vertex of its primitive");
    }
    upload(GL_ELEMENT_ARRAY_BUFFER, buffers_.emplace_back(), bytes);
    index_type_ = unsigned_type_of(size);
    count_ = indices.count;
}

// The CPU sums the targets, since a flipbook has hundreds and few of them count at once.
void Part::morph(const Model& model, const Item& item, std::span<const float> weights) {
    if (std::ranges::equal(weights, weights_)) return;
    weights_.assign(weights.begin(), weights.end());
    glBindVertexArray(vertices_);
    constexpr std::array semantics{"POSITION", "NORMAL", "TANGENT"};
    for (GLuint k = 0; k < semantics.size(); ++k) {
        const std::vector<glm::vec3> deltas = morph_deltas(model, item, semantics[k], weights);
        upload(GL_ARRAY_BUFFER, deltas_[k], deltas, GL_STREAM_DRAW);
        glVertexAttribPointer(delta_location + k, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        enable_attribute(delta_location + k, !deltas.empty());
    }
}

void Part::draw(const Program& program, bool skinned, std::size_t instances) const {
    glBindVertexArray(vertices_);
    for (const GLuint location : skin_locations_) enable_attribute(location, skinned);
    // What an absent attribute reads as. A rigid vertex has all its weight on the first matrix.
    for (GLuint location = normal_location; location < location_count; ++location)
        glVertexAttrib4f(location, 0, 0, 0, 0);
    glVertexAttribI4ui(code_location, 0, 0, 0, 0);
    glVertexAttrib4f(colour_location, 1, 1, 1, 1);
    glVertexAttrib4f(skin_location + 1, 1, 0, 0, 0);
    program.set("coded", grid_ ? 1 : 0);
    if (grid_) set_grid(program, *grid_);

    const auto count = static_cast<GLsizei>(count_);
    if (index_type_ == GL_NONE) {
        glDrawArraysInstanced(mode_, 0, count, static_cast<GLsizei>(instances));
    } else {
        glDrawElementsInstanced(mode_, count, index_type_, nullptr, static_cast<GLsizei>(instances));
    }
}

}  // namespace cubewarp::viewer
