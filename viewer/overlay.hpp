// The text and controls over the picture.
#pragma once

namespace cubewarp::viewer {

class Viewer;

// Dear ImGui's context, with its OpenGL back end. There can be one at a time, and an OpenGL context must be current.
class Overlay {
  public:
    Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;
    ~Overlay();
};

// Draws a comparison's legend, and if the viewer shows its overlay, the facts at the top and the controls at the
// bottom. It needs an Overlay, whose display size has been set by the window's back end or by hand.
void draw_overlay(Viewer& viewer);

}  // namespace cubewarp::viewer
