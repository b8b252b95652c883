add_subdirectory(codec)
target_sources(cubewarp_codec PRIVATE codec/forms.cpp)

find_package(meshoptimizer REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

cubewarp_sources_in(sources gltf math mirror pairing runtime scene)
cubewarp_library(decoder ${sources})
target_link_libraries(cubewarp_decoder
  PUBLIC cubewarp::codec
  PRIVATE hwy::hwy nlohmann_json::nlohmann_json)
cubewarp_compile_by_folder(cubewarp_decoder)
cubewarp_use_meshoptimizer(cubewarp_decoder gltf/meshopt_decoder.cpp)

# Highway includes a kernel's file again for each instruction set.
set_source_files_properties(math/affine_product.cpp runtime/blend.cpp runtime/model_space.cpp runtime/sampler.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

# Parsing and printing take a third of the time for a many-clip file, and twice as long with GCC's usual inlining.
set_source_files_properties(gltf/json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(gltf/json.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;--param=max-inline-insns-single=600;--param=max-inline-insns-auto=200;--param=inline-unit-growth=200;--param=large-function-growth=400")
endif()

# The shared library has its own copy of this file, and so must be able to link the rest of the folder without it.
set_source_files_properties(gltf/c_api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A library apart from cubewarp::c, which promises to hold the codec alone, to need only Highway, and never to allocate.
if(CUBEWARP_BUILD_SHARED_C)
  cubewarp_shared_c_library(decoder_c gltf/c_api.cpp cubewarp::decoder)
endif()

add_subdirectory(draco)
add_subdirectory(loader)
