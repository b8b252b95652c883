find_package(hwy 1.0 REQUIRED GLOBAL)

cubewarp_library(codec
  c_api.cpp
  clips/bundle.cpp
  clips/clip.cpp
  clips/finish.cpp
  clips/timeline.cpp
  expand.cpp
  grid.cpp
  meshes/build_frames.cpp
  meshes/face_sums.cpp
  meshes/format.cpp
  meshes/frames.cpp
  meshes/front.cpp
  meshes/mesh.cpp
  meshes/numbers.cpp
  meshes/positions.cpp
  meshes/read.cpp
  meshes/skin.cpp
  meshes/store.cpp
  meshes/surface.cpp
  meshes/symbols.cpp
  meshes/uvs.cpp
  meshes/workspace.cpp
  modes.cpp
  packed.cpp
  payload.cpp
  scalar.cpp
  simple/tracks.cpp
  stream/curve.cpp
  stream/residual_code.cpp
  stream/residual_tables.cpp
  stream/residuals.cpp
  stream/scatter.cpp
  stream/span.cpp
  stream/stencil.cpp
  stream/stream.cpp
  tangents.cpp
  unpack.cpp
  vectors/vectors.cpp
  vertices/tile.cpp
  vertices/vertices.cpp)
# meshes/read.cpp inlines the rest of its folder. Highway needs each file of kernels apart.
cubewarp_sources_in(mesh_sources meshes)
list(FILTER mesh_sources EXCLUDE REGEX "build_frames|face_sums")
set_source_files_properties(${mesh_sources} PROPERTIES UNITY_GROUP meshes)
set_target_properties(cubewarp_codec PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(cubewarp_codec PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/decoder/include>)
target_link_libraries(cubewarp_codec PRIVATE hwy::hwy)
if(NOT MSVC)
  target_compile_options(cubewarp_codec PRIVATE -fno-exceptions -fno-rtti)
endif()

# Only a C++ compiler's driver links the C++ runtime by itself.
list(TRANSFORM CUBEWARP_CXX_RUNTIME REPLACE ".+" "$<$<NOT:$<LINK_LANGUAGE:CXX>>:\\0>" OUTPUT_VARIABLE runtime)
target_link_libraries(cubewarp_codec INTERFACE ${runtime})

if(CUBEWARP_BUILD_SHARED_C)
  cubewarp_shared_c_library(c c_api.cpp cubewarp::codec)
endif()
