find_package(CLI11 REQUIRED GLOBAL)
find_package(Threads REQUIRED GLOBAL)

add_subdirectory(codec)

cubewarp_library(encoder
  measure/body.cpp
  measure/errors.cpp
  measure/extent.cpp
  measure/match.cpp
  measure/pose_error.cpp
  measure/sample_times.cpp
  measure/track_error.cpp
  output/comparison.cpp
  output/inventory.cpp
  output/report.cpp
  output/report_text.cpp
  output/save.cpp
  output/side_names.cpp
  output/table.cpp
  quantise/clip_search.cpp
  quantise/coding.cpp
  quantise/find.cpp
  quantise/fit_target.cpp
  quantise/frames.cpp
  quantise/keys.cpp
  quantise/playback.cpp
  quantise/pose_budget.cpp
  quantise/pose_model.cpp
  quantise/probes.cpp
  quantise/rotations.cpp
  quantise/tracks.cpp
  rewrite/batch.cpp
  rewrite/encode.cpp
  rewrite/install.cpp
  rewrite/meshopt_view.cpp
  rewrite/pack_meshopt.cpp
  rewrite/shrink.cpp
  rewrite/storage.cpp)
target_include_directories(cubewarp_encoder PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(cubewarp_encoder
  PUBLIC cubewarp::decoder
  PRIVATE cubewarp::encoder_codec hwy::hwy meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json Threads::Threads)

# Highway includes a kernel's file again for each instruction set.
set_source_files_properties(quantise/probes.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Each folder that the rotation path does not need adds its own sources.
file(GLOB additions CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER additions EXCLUDE REGEX /codec/CMakeLists)
foreach(addition IN LISTS additions)
  cmake_path(GET addition PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

cubewarp_compile_by_folder(cubewarp_encoder)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
cubewarp_program(cubewarp ${commands})
target_compile_definitions(cubewarp PRIVATE CUBEWARP_VERSION="${PROJECT_VERSION}")
target_link_libraries(cubewarp PRIVATE cubewarp::encoder CLI11::CLI11 nlohmann_json::nlohmann_json)
cubewarp_compile_by_folder(cubewarp)
