#include "viewer/offscreen.hpp"

#include <cerrno>
#include <stdexcept>
#include <system_error>

#include <epoxy/egl.h>
#include <imgui.h>
#include <stb_image_write.h>

namespace cubewarp::viewer {
namespace {

constexpr const char* egl_advice =
    "; on Debian, the packages libegl1, libopengl0, libgl1 and libgl1-mesa-dri give one without a GPU";

// Making one binds it.
struct RenderTarget {
    Framebuffer framebuffer;
    Renderbuffer colour, depth;

    RenderTarget(glm::ivec2 size, int samples) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        const auto attach = [&](const Renderbuffer& storage, GLenum format, GLenum attachment) {
            glBindRenderbuffer(GL_RENDERBUFFER, storage);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.x, size.y);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
        };
        attach(colour, GL_RGBA8, GL_COLOR_ATTACHMENT0);
        attach(depth, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
        throw std::runtime_error("the OpenGL driver cannot draw a picture of this size");
    }
};

}  // namespace

HeadlessContext::HeadlessContext() {
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        display_ = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    } else if (epoxy_has_egl()) {
        display_ = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    }
    if (display_ == nullptr || eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) {
        throw std::runtime_error(std::string("no EGL driver was found") + egl_advice);
    }
    constexpr std::array<EGLint, 7> wanted{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(display_, nullptr, EGL_NO_CONTEXT, wanted.data());
    if (context != EGL_NO_CONTEXT && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE)
        return;
    eglTerminate(display_);
    throw std::runtime_error(std::string("EGL has no OpenGL 3.3 core context") + egl_advice);
}

HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
}

Picture take_picture(Viewer& viewer, glm::ivec2 size) {
    const RenderTarget resolved(size, 0);
    const RenderTarget sampled(size, samples_per_pixel);
    ImGui::GetIO().DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
    // A panel finds its size in its first frame, and shows in its second.
    for (int frame = 0; frame < (viewer.has_overlay ? 2 : 1); ++frame) viewer.draw(size);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved.framebuffer);
    glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);

    const std::size_t row_size = 3 * static_cast<std::size_t>(size.x);
    Picture picture{size, std::vector<std::uint8_t>(row_size * size.y)};
    // OpenGL counts rows from the bottom.
    glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved.framebuffer);
    for (int row = 0; row < size.y; ++row) {
        glReadPixels(0, size.y - 1 - row, size.x, 1, GL_RGB, GL_UNSIGNED_BYTE, &picture.pixels[row * row_size]);
    }
    return picture;
}

void write_png(const Picture& picture, const std::filesystem::path& path) {
    if (stbi_write_png(path.c_str(), picture.size.x, picture.size.y, 3, picture.pixels.data(), 0) != 0) return;
    throw Error("", "cannot be written: " + std::generic_category().message(errno), path.string());
}

}  // namespace cubewarp::viewer
