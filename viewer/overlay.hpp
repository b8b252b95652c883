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

// What the overlay of a comparison takes from its panes, as shares of the display's height.
struct Margins {
    float top = 0, bottom = 0;
};

// A comparison's legend, and if the viewer shows its overlay, the facts at the top and the controls at the bottom,
// which may change the viewer. It needs an Overlay, whose display size has been set by the window's back end or by
// hand.
Margins lay_out_overlay(Viewer& viewer);

// Once after each lay-out, over the picture.
void draw_overlay();

}  // namespace cubewarp::viewer
