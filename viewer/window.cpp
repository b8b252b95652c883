#include "viewer/window.hpp"

#include <iostream>
#include <stdexcept>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

#include "decoder/gltf/printable.hpp"

namespace cubewarp::viewer {
namespace {

constexpr float zoom_per_notch = 1.15F;
constexpr float orbit_degrees_per_point = 0.4F;

// How long to wait for input. While the picture moves, the swap sets the pace. A still one is redrawn only now and
// then, which is enough for the controls to settle.
constexpr double moving_wait_seconds = 0.001;
constexpr double still_wait_seconds = 0.1;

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
    if (!viewer.subject || viewer.feed) return;
    const std::size_t clips = viewer.subject->model.clip_count();
    if (clips == 0) return;
    const bool at_rest = viewer.clip == none;
    if (key == GLFW_KEY_RIGHT) viewer.fade_to_clip(at_rest ? 0 : (viewer.clip + 1) % clips);
    if (key == GLFW_KEY_LEFT) viewer.fade_to_clip(at_rest || viewer.clip == 0 ? clips - 1 : viewer.clip - 1);
}

void on_scroll(GLFWwindow* window, double /*across*/, double notches) {
    if (ImGui::GetIO().WantCaptureMouse) return;
    viewer_of(window).camera.zoom_by(std::pow(zoom_per_notch, static_cast<float>(notches)));
}

void on_drop(GLFWwindow* window, int /*count*/, const char** paths) {
    drop_file(viewer_of(window), *paths);
}

// Uses the mouse as the overlay saw it in the frame just drawn.
void orbit_with_mouse(Camera& camera) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool dragging = ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (dragging && !io.WantCaptureMouse)
        camera.orbit(orbit_degrees_per_point * glm::vec2(io.MouseDelta.x, io.MouseDelta.y));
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
    glfwWindowHint(GLFW_SAMPLES, samples_per_pixel);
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
    glfwSetDropCallback(window_, on_drop);
    // It puts its own callbacks in front of those above, and passes every event on.
    ImGui_ImplGlfw_InitForOpenGL(window_, true);

    double before = glfwGetTime();
    while (glfwWindowShouldClose(window_) == GLFW_FALSE) {
        const bool moving = viewer.feed || (viewer.playing && viewer.duration() > 0);
        glfwWaitEventsTimeout(moving ? moving_wait_seconds : still_wait_seconds);
        const double now = glfwGetTime();
        viewer.advance(now - before);
        before = now;

        glm::ivec2 pixels;
        glfwGetFramebufferSize(window_, &pixels.x, &pixels.y);
        if (pixels.x == 0 || pixels.y == 0) continue;  // Minimised.
        ImGui_ImplGlfw_NewFrame();
        viewer.draw(pixels);
        glfwSwapBuffers(window_);
        orbit_with_mouse(viewer.camera);
    }
    ImGui_ImplGlfw_Shutdown();
}

}  // namespace cubewarp::viewer
