// Dear ImGui's context, and the OpenGL that draws its lists. Debian's library comes without backends.
#pragma once

#include <imgui.h>

#include "viewer/gl.hpp"

namespace cubewarp::viewer {

class UiBackend {
  public:
    UiBackend();
    UiBackend(const UiBackend&) = delete;
    UiBackend& operator=(const UiBackend&) = delete;
    ~UiBackend() { ImGui::DestroyContext(context_); }

    // Widgets go between these two. The size is in pixels.
    static void begin(glm::ivec2 size);
    void end() const;

  private:
    Program program_;
    ImGuiContext* context_;
    Texture font_;
    VertexArray layout_;
    Buffer vertices_, indices_;
};

}  // namespace cubewarp::viewer
