// The text and controls over the picture.
#pragma once

#include "viewer/viewer.hpp"

namespace cubewarp::viewer {

// Sizes, errors and warnings at the top, and the controls at the bottom.
void draw_overlay(Viewer& viewer);

// The titles of a comparison's three panels, and the heat map's scale.
void draw_legend(const Viewer& viewer);

}  // namespace cubewarp::viewer
