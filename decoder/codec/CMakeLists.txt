find_package(hwy 1.0 REQUIRED GLOBAL)

cubewarp_library(codec
  expand.cpp
  grid.cpp
  packed.cpp
  payload.cpp
  scalar.cpp
  stream/curve.cpp
  stream/residual_code.cpp
  stream/residual_tables.cpp
  stream/residuals.cpp
  stream/scatter.cpp
  stream/span.cpp
  stream/stencil.cpp
  stream/stream.cpp
  tangents.cpp
  unpack.cpp)
target_include_directories(cubewarp_codec PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/decoder/include>)
target_link_libraries(cubewarp_codec PRIVATE hwy::hwy)
if(NOT MSVC)
  target_compile_options(cubewarp_codec PRIVATE -fno-exceptions -fno-rtti)
endif()
