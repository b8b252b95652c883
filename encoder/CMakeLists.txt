find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)
find_package(Threads REQUIRED GLOBAL)

add_subdirectory(codec)

cubewarp_sources_in(sources budget files kinds measure motion pipeline report rewrite skin support validate)
cubewarp_library(encoder ${sources})
target_include_directories(cubewarp_encoder PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(cubewarp_encoder
  PUBLIC cubewarp::decoder
  PRIVATE cubewarp::draco cubewarp::encoder_codec hwy::hwy nlohmann_json::nlohmann_json Threads::Threads)
# Eigen is only headers, so the installed package does not need it.
target_link_libraries(cubewarp_encoder PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
cubewarp_compile_by_folder(cubewarp_encoder)
cubewarp_use_meshoptimizer(cubewarp_encoder rewrite/meshopt_encoder.cpp)

# Highway includes a kernel's file again for each instruction set, and solve.cpp turns Eigen's SIMD off.
set_source_files_properties(budget/probes.cpp skin/solve.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# Unoptimised SIMD is a hundred times slower, which the sanitized tests cannot afford.
set_source_files_properties(budget/probes.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-O1>)

# The shared library has its own copy of this file, and so must be able to link the rest of the folder without it.
set_source_files_properties(pipeline/c_api.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CUBEWARP_BUILD_SHARED_C)
  cubewarp_shared_c_library(encoder_c pipeline/c_api.cpp cubewarp::encoder)
  target_include_directories(cubewarp_encoder_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(cubewarp_encoder_c PRIVATE nlohmann_json::nlohmann_json)

  # Zip.cmake can only change a search path that is there.
  set_property(TARGET cubewarp_encoder_c APPEND PROPERTY BUILD_RPATH $ORIGIN)
  add_custom_target(cubewarp_blender VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dlibrary=$<TARGET_FILE:cubewarp_encoder_c> -Dfolder=${PROJECT_BINARY_DIR}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/blender/Zip.cmake)
  add_dependencies(cubewarp_blender cubewarp_encoder_c)
endif()

# The fuzzers need these to guess a format's numbers, which the decoder reads. Here they only slow the sanitized tests.
if(CUBEWARP_BUILD_FUZZERS)
  target_compile_options(cubewarp_encoder PRIVATE -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
endif()
