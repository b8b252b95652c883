// Owners for OpenGL's objects. A context must be current while any lives.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <utility>

#include <epoxy/gl.h>
#include <glm/glm.hpp>

namespace cubewarp::viewer {

// The arguments point at libepoxy's own function pointers.
template <auto* generate, auto* destroy>
class GlObject {
  public:
    GlObject() { (*generate)(1, &name_); }
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlObject() { (*destroy)(1, &name_); }

    operator GLuint() const { return name_; }

  private:
    GLuint name_ = 0;
};

using Buffer = GlObject<&glGenBuffers, &glDeleteBuffers>;
using Texture = GlObject<&glGenTextures, &glDeleteTextures>;
using VertexArray = GlObject<&glGenVertexArrays, &glDeleteVertexArrays>;
using Framebuffer = GlObject<&glGenFramebuffers, &glDeleteFramebuffers>;
using Renderbuffer = GlObject<&glGenRenderbuffers, &glDeleteRenderbuffers>;

// Binds the buffer, and replaces its contents.
template <class Values>
void upload(GLenum target, const Buffer& buffer, const Values& values, GLenum usage = GL_STATIC_DRAW) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(values.size() * sizeof(*values.data())), values.data(), usage);
}

// Of a window and of a screenshot alike. Four is what desktop drivers all offer.
constexpr int samples_per_pixel = 4;

constexpr const char* glsl_version = "#version 330 core\n";

class Program {
  public:
    using Sources = std::initializer_list<const char*>;

    // Throws with the driver's log. `captured` names outputs for transform feedback.
    Program(Sources vertex, Sources fragment, Sources captured = {});
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { glDeleteProgram(name_); }

    void use() const { glUseProgram(name_); }
    GLint location(const char* uniform) const { return glGetUniformLocation(name_, uniform); }

    void set(const char* uniform, int value) const { glUniform1i(location(uniform), value); }
    void set(const char* uniform, float value) const { glUniform1f(location(uniform), value); }
    void set(const char* uniform, const glm::vec3& value) const { glUniform3fv(location(uniform), 1, &value.x); }
    void set(const char* uniform, const glm::vec4& value) const { glUniform4fv(location(uniform), 1, &value.x); }
    void set(const char* uniform, const glm::uvec3& value) const { glUniform3uiv(location(uniform), 1, &value.x); }
    void set(const char* uniform, const glm::mat4& value) const {
        glUniformMatrix4fv(location(uniform), 1, GL_FALSE, &value[0].x);
    }

  private:
    GLuint name_;
};

}  // namespace cubewarp::viewer
