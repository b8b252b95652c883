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
