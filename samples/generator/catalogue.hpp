// The sample models. Each shows one thing, so that a wrong decoder looks plainly wrong.
#pragma once

#include <string_view>
#include <vector>

#include <cubewarp/encoder.hpp>

#include "samples/generator/builder.hpp"

namespace cubewarp::samples {

struct Sample {
    std::string_view name, summary;
    std::string_view right, wrong;  // How it looks.
    Builder (*build)();
    std::string_view flags = {};  // Of `cubewarp encode`, for its README. `options` says the same.
    EncodeOptions options = {};
    std::vector<unsigned> frame_bits = {};  // For each mesh, if they differ.
    std::string_view skin_tolerance = {};   // For a flipbook: the --vertex-error of a third variant, from fit-skin.
    bool has_packed_variant = false;
};

std::vector<Sample> catalogue();

// In surfaces.cpp.
Builder mirrored_normal_map();
Builder axis_aligned_frames();
Builder frame_widths();
Builder spinning_ring();

// In motions.cpp.
Builder interpolation_modes();
Builder half_turns();
Builder instancing();

}  // namespace cubewarp::samples
