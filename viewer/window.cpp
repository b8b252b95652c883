#include "viewer/window.hpp"

#include <iostream>
#include <stdexcept>

#include <GLFW/glfw3.h>

#include "decoder/gltf/printable.hpp"

namespace cubewarp::viewer {
namespace {

std::runtime_error window_failure(const std::string& what) {
    const char* reason = nullptr;
    glfwGetError(&reason);
    return std::runtime_error(what + " (" + (reason != nullptr ? reason : "no reason given") +
                              "); --screenshot OUT.png needs no display");
}

Viewer& viewer_of(GLFWwindow* window) {
    return *static_cast<Viewer*>(glfwGetWindowUserPointer(window));
}

void on_key(GLFWwindow* window, int key, int /*code*/, int action, int /*modifiers*/) {
    if (action == GLFW_RELEASE) return;
    Viewer& viewer = viewer_of(window);
    if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(window, GLFW_TRUE);
    if (key == GLFW_KEY_SPACE) viewer.playing = !viewer.playing;
    if (key == GLFW_KEY_M) viewer.mirrored = !viewer.mirrored;
    if (key == GLFW_KEY_TAB) viewer.has_overlay = !viewer.has_overlay;
    if (key >= GLFW_KEY_1 && key <= GLFW_KEY_4) viewer.look = static_cast<Look>(key - GLFW_KEY_1);
    const std::size_t clips = viewer.subject && !viewer.feed ? viewer.subject->model.scene.clips.size() : 0;
    if (clips > 0 && key == GLFW_KEY_RIGHT) viewer.choose_clip((viewer.clip + 1) % clips);
    if (clips > 0 && key == GLFW_KEY_LEFT) viewer.choose_clip(viewer.clip - 1 < clips ? viewer.clip - 1 : clips - 1);
}

void on_scroll(GLFWwindow* window, double /*across*/, double down) {
    float& zoom = viewer_of(window).camera.zoom;
    ImGui::GetIO().MouseWheel += static_cast<float>(down);
    if (!ImGui::GetIO().WantCaptureMouse)
        zoom = std::clamp(zoom * std::pow(1.15F, static_cast<float>(down)), 0.1F, 100.0F);
}

void follow_mouse(GLFWwindow* window, float pixels_per_point, Viewer& viewer) {
    ImGuiIO& io = ImGui::GetIO();
    glm::dvec2 cursor;
    glfwGetCursorPos(window, &cursor.x, &cursor.y);
    const glm::vec2 now = pixels_per_point * glm::vec2(cursor);
    const bool down = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS;
    if (down && io.MouseDown[0] && !io.WantCaptureMouse)
        viewer.camera.orbit(0.4F * (now - glm::vec2(io.MousePos.x, io.MousePos.y)));
    io.MousePos = {now.x, now.y};
    io.MouseDown[0] = down;
}

}  // namespace

void drop_file(Viewer& viewer, const std::filesystem::path& path) {
    try {
        viewer.open(path);
    } catch (const std::exception& error) {
        viewer.failure = error.what();
        std::cerr << printable(viewer.failure) << "\n";
    }
}

Window::Window(glm::ivec2 size) {
    if (glfwInit() == GLFW_FALSE) throw window_failure("no display could be opened");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SAMPLES, 4);
    window_ = glfwCreateWindow(size.x, size.y, "Cubewarp", nullptr, nullptr);
    if (window_ == nullptr) throw window_failure("the display has no OpenGL 3.3 core context");
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
}

Window::~Window() {
    glfwTerminate();
}

void Window::run(Viewer& viewer) {
    glfwSetWindowUserPointer(window_, &viewer);
    glfwSetKeyCallback(window_, on_key);
    glfwSetScrollCallback(window_, on_scroll);
    glfwSetDropCallback(
        window_, [](GLFWwindow* window, int /*count*/, const char** paths) { drop_file(viewer_of(window), *paths); });
    // A click can be shorter than a frame.
    glfwSetInputMode(window_, GLFW_STICKY_MOUSE_BUTTONS, GLFW_TRUE);

    for (double before = glfwGetTime(); glfwWindowShouldClose(window_) == GLFW_FALSE;) {
        // A still picture is redrawn only now and then, which is enough for the controls to settle.
        glfwWaitEventsTimeout(viewer.feed || (viewer.playing && viewer.duration() > 0) ? 0.001 : 0.1);
        glm::ivec2 pixels;
        glm::ivec2 points;
        glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
        glfwGetWindowSize(window_, &points.x, &points.y);
        const double now = glfwGetTime();
        viewer.advance(now - std::exchange(before, now));
        if (pixels.x == 0 || pixels.y == 0 || points.x == 0) continue;

        follow_mouse(window_, static_cast<float>(pixels.x) / static_cast<float>(points.x), viewer);
        viewer.draw(pixels);
        glfwSwapBuffers(window_);
    }
}

}  // namespace cubewarp::viewer
