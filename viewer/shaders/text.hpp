// The shaders, which the build copies into the program.
#pragma once

namespace cubewarp::viewer {

extern const char* const frame_decoder_glsl;
extern const char* const model_vertex_glsl;
extern const char* const model_fragment_glsl;

}  // namespace cubewarp::viewer
