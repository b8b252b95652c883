// Turns a flipbook into the paths of its distinct points.
#pragma once

#include <optional>

#include "encoder/measure/flipbook/flipbook.hpp"
#include "encoder/skin/motion.hpp"
#include "encoder/support/workers.hpp"

namespace cubewarp::skin {

struct Gathered {
    Motion motion;

    // Vertices that always coincide are one point, so they get the same weights and their seam cannot open.
    std::vector<std::uint32_t> point_of_vertex;

    // Playbacks with the same keys share a take, and so do nodes with the same default weights.
    std::vector<std::size_t> take_of_playback, take_of_node;

    // How much further than its point a vertex may stray, from merging and from a player's rounding.
    double slack = 0;
};

// `normal_degrees` is the bound on the normals, in world space, if they have one.
Gathered gather(const Document& document, const Scene& scene, const flipbook::Flipbook& book,
                std::optional<double> normal_degrees, const Workers& workers);

}  // namespace cubewarp::skin
