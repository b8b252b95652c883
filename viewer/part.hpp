// One primitive's vertices on the GPU. Coded frames stay codes, which the vertex shader decodes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "viewer/gl.hpp"
#include "viewer/model.hpp"

namespace cubewarp::viewer {

// Sets the uniform `grid` for cubewarp.glsl.
void set_grid(const Program& program, const Grid& grid);

// Binds the current array buffer's codes, of 2, 3 or 4 bytes, as cubewarp.glsl asks.
void bind_codes(GLuint location, std::size_t code_size);

class Part {
  public:
    Part(const Model& model, const Item& item);

    // Flat triangles, and nothing else.
    explicit Part(std::span<const glm::vec3> corners);

    // What its normals and tangents take on the GPU.
    std::size_t frame_bytes() const { return frame_bytes_; }

    void morph(const Model& model, const Item& item, std::span<const float> weights);
    void draw(const Program& program, bool skinned, std::size_t instances) const;

  private:
    // Returns the bytes that it uploaded, which are none for a null accessor.
    std::size_t add_floats(GLuint location, const Accessor* accessor);
    // Returns false unless the normals and tangents are the frames of one payload, which the shader can decode.
    bool add_codes(const Model& model, const Item& item);
    void add_indices(const Accessor& indices, std::size_t index);

    VertexArray vertices_;
    std::vector<Buffer> buffers_;
    std::array<Buffer, 3> deltas_;
    std::vector<float> weights_;  // That the deltas are for.
    std::vector<GLuint> skin_locations_;
    std::optional<Grid> grid_;
    GLenum mode_ = GL_TRIANGLES, index_type_ = GL_NONE;
    std::size_t count_ = 0, frame_bytes_ = 0;  // The count is of vertices, or of indices if there are any.
};

}  // namespace cubewarp::viewer
