# The tests build their models with the same code as the samples.
cubewarp_library(sample_models
  generator/builder.cpp
  generator/cloth.cpp
  generator/shapes.cpp
  generator/walker.cpp)
target_link_libraries(cubewarp_sample_models PUBLIC cubewarp::encoder nlohmann_json::nlohmann_json)
cubewarp_compile_quickly(cubewarp_sample_models)

if(NOT CUBEWARP_BUILD_FUZZERS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
  cubewarp_program(cubewarp-samples
    generator/catalogue.cpp
    generator/main.cpp
    generator/motions.cpp
    generator/surfaces.cpp)
  target_link_libraries(cubewarp-samples PRIVATE cubewarp::sample_models PkgConfig::stb)
  cubewarp_compile_quickly(cubewarp-samples)
endif()
