find_package(nlohmann_json REQUIRED)

# The tests build their models with the same code as the samples.
cubewarp_library(sample_models
  generator/builder.cpp
  generator/shapes.cpp
  generator/walker.cpp)
target_link_libraries(cubewarp_sample_models PUBLIC cubewarp::encoder nlohmann_json::nlohmann_json)
cubewarp_compile_by_folder(cubewarp_sample_models)

cubewarp_program(cubewarp-samples generator/main.cpp)
target_link_libraries(cubewarp-samples PRIVATE cubewarp::sample_models)
cubewarp_compile_by_folder(cubewarp-samples)
