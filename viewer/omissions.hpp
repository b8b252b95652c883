// What a file has that would change its picture, but that the viewer leaves out.
#pragma once

#include <string>
#include <vector>

#include "decoder/scene/scene.hpp"

namespace cubewarp::viewer {

// As warnings.
std::vector<std::string> find_omissions(const Json& root, const Scene& scene);

}  // namespace cubewarp::viewer
