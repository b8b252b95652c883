add_subdirectory(codec)
target_sources(cubewarp_codec PRIVATE codec/forms.cpp codec/mirror.cpp)
if(CUBEWARP_CODEC_ONLY)
  return()
endif()

find_package(meshoptimizer REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

cubewarp_library(decoder
  gltf/accessor.cpp
  gltf/assemble.cpp
  gltf/check.cpp
  gltf/container.cpp
  gltf/decoder.cpp
  gltf/document.cpp
  gltf/error.cpp
  gltf/json.cpp
  gltf/meshopt.cpp
  gltf/printable.cpp
  gltf/read.cpp
  gltf/references.cpp
  gltf/resources.cpp
  gltf/unknown.cpp
  gltf/uri.cpp
  gltf/views.cpp
  runtime/animation.cpp
  runtime/digit_run.cpp
  runtime/library.cpp
  runtime/mirror.cpp
  runtime/pack_clip.cpp
  runtime/pairing.cpp
  runtime/rig.cpp
  runtime/sampler.cpp
  runtime/stance.cpp
  scene/curve.cpp
  scene/frame.cpp
  scene/instances.cpp
  scene/poser.cpp
  scene/scene.cpp
  validate/decoded.cpp
  validate/payload.cpp
  validate/schema.cpp
  validate/validate.cpp)
target_link_libraries(cubewarp_decoder
  PUBLIC cubewarp::codec
  PRIVATE hwy::hwy meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
cubewarp_compile_by_folder(cubewarp_decoder)

# Highway includes a kernel's file again for each instruction set.
set_source_files_properties(runtime/sampler.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Parsing and printing take a third of the time for a many-clip file, and twice as long with GCC's usual inlining.
set_source_files_properties(gltf/json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(gltf/json.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;--param=max-inline-insns-single=600;--param=max-inline-insns-auto=200;--param=inline-unit-growth=200;--param=large-function-growth=400")
endif()

add_subdirectory(loader)
