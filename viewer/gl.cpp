#include "viewer/gl.hpp"

#include <array>
#include <stdexcept>
#include <string>

namespace cubewarp::viewer {

Program::Program(Sources vertex, Sources fragment, Sources captured) : name_(glCreateProgram()) {
    std::string log;
    std::array<char, 4096> text{};
    for (const auto& [stage, sources] :
         {std::pair(GL_VERTEX_SHADER, vertex), std::pair(GL_FRAGMENT_SHADER, fragment)}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, static_cast<GLsizei>(sources.size()), sources.begin(), nullptr);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, text.size(), nullptr, text.data());
        log += text.data();
        glAttachShader(name_, shader);
        glDeleteShader(shader);
    }
    glTransformFeedbackVaryings(name_, static_cast<GLsizei>(captured.size()), captured.begin(), GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(name_);
    GLint linked = 0;
    glGetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked != 0) return;
    glGetProgramInfoLog(name_, text.size(), nullptr, text.data());
    glDeleteProgram(name_);
    throw std::runtime_error("the OpenGL driver refused a shader: " + log + text.data());
}

}  // namespace cubewarp::viewer
