// Draws with no display, through EGL.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "viewer/viewer.hpp"

namespace cubewarp::viewer {

// An OpenGL 3.3 core context, current while this lives. Throws if the machine cannot make one.
class HeadlessContext {
  public:
    HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

  private:
    void* display_ = nullptr;
};

// RGB, from the top row down.
struct Picture {
    glm::ivec2 size;
    std::vector<std::uint8_t> pixels;
};

Picture take_picture(Viewer& viewer, glm::ivec2 size);
void write_png(const Picture& picture, const std::filesystem::path& path);

}  // namespace cubewarp::viewer
