cmake_minimum_required(VERSION 3.25)
project(cubewarp VERSION 0.1.0 DESCRIPTION "Cube-warp quaternion codes for glTF" LANGUAGES CXX)

option(CUBEWARP_CODEC_ONLY "Build only cubewarp::codec, which needs nothing but Highway" OFF)
option(CUBEWARP_BUILD_TESTS "Build the tests, the benchmark and the sample generator" ${PROJECT_IS_TOP_LEVEL})
option(CUBEWARP_BUILD_FUZZERS "Build the libFuzzer targets (needs clang)" OFF)
option(CUBEWARP_WHOLE_TARGETS "Compile each target as one file: faster from clean, slower after an edit" OFF)
option(CUBEWARP_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Targets.cmake)

add_subdirectory(decoder)
if(CUBEWARP_CODEC_ONLY)
  return()
endif()
add_subdirectory(encoder)

if(CUBEWARP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()
