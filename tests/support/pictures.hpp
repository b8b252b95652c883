// Takes pictures with the viewer, and measures them.
#pragma once

#include "tests/support/program.hpp"
#include "viewer/offscreen.hpp"

namespace cubewarp::test {

using namespace viewer;

inline fs::path sample(const std::string& name, bool coded = false) {
    return fs::path(CUBEWARP_SOURCE_DIR) / "samples/Models" / name /
           (coded ? "glTF-Cubewarp/" + name + ".gltf" : "glTF-Binary/" + name + ".glb");
}

inline Picture picture_of(const Document& document, double seconds = 0.3, Look look = Look::shaded) {
    Viewer viewer;
    viewer.show(std::make_unique<Subject>("", document));
    viewer.has_overlay = false;
    viewer.seconds = seconds;
    viewer.look = look;
    return take_picture(viewer, {400, 300});
}

inline double psnr(const Picture& a, const Picture& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) sum += std::pow(a.pixels[i] - b.pixels[i], 2);
    return 10 * std::log10(255.0 * 255 * static_cast<double>(a.pixels.size()) / sum);
}

// The share of the picture that is not background.
inline double coverage(const Picture& picture) {
    double drawn = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); i += 3) drawn += picture.pixels[i] != picture.pixels[0] ? 3 : 0;
    return drawn / static_cast<double>(picture.pixels.size());
}

}  // namespace cubewarp::test
