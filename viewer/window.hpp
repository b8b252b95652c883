// The window, and what its mouse, keys and dropped files do.
#pragma once

#include "viewer/viewer.hpp"

struct GLFWwindow;

namespace cubewarp::viewer {

// Its OpenGL context is current while it lives. Throws if there is no display, or no such context.
class Window {
  public:
    explicit Window(glm::ivec2 size);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    // Until it is closed.
    void run(Viewer& viewer);

  private:
    GLFWwindow* window_ = nullptr;
};

// A file that cannot be opened leaves the last one on show, with a message.
void drop_file(Viewer& viewer, const std::filesystem::path& path);

}  // namespace cubewarp::viewer
