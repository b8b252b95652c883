find_package(meshoptimizer REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

cubewarp_library(decoder
  accessor.cpp
  assemble.cpp
  check.cpp
  container.cpp
  decoder.cpp
  document.cpp
  error.cpp
  json.cpp
  meshopt.cpp
  read.cpp
  references.cpp
  resources.cpp
  unknown.cpp
  uri.cpp
  views.cpp)
target_link_libraries(cubewarp_decoder
  PUBLIC cubewarp::codec
  PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
cubewarp_compile_by_folder(cubewarp_decoder)

# Parsing and printing take a third of the time for a many-clip file, and twice as long with GCC's usual inlining.
set_source_files_properties(json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-O3>;--param=max-inline-insns-single=600;--param=max-inline-insns-auto=200;--param=inline-unit-growth=200;--param=large-function-growth=400")
endif()
