find_package(hwy 1.0 REQUIRED GLOBAL)

cubewarp_library(codec
  c_api.cpp
  clips/bundle.cpp
  clips/clip.cpp
  clips/finish.cpp
  clips/timeline.cpp
  expand.cpp
  grid.cpp
  modes.cpp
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
  unpack.cpp
  vectors/vectors.cpp
  vertices/tile.cpp
  vertices/vertices.cpp)
target_include_directories(cubewarp_codec PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/decoder/include>)
target_link_libraries(cubewarp_codec PRIVATE hwy::hwy)
if(NOT MSVC)
  target_compile_options(cubewarp_codec PRIVATE -fno-exceptions -fno-rtti)
endif()

# Only a C++ compiler's driver links the C++ runtime by itself.
list(TRANSFORM CUBEWARP_CXX_RUNTIME REPLACE ".+" "$<$<NOT:$<LINK_LANGUAGE:CXX>>:\\0>" OUTPUT_VARIABLE runtime)
target_link_libraries(cubewarp_codec INTERFACE ${runtime})

# For languages that load a library at run time. It exports the C functions alone, so its ABI never changes.
if(CUBEWARP_BUILD_SHARED_C)
  add_library(cubewarp_c SHARED c_api.cpp)
  add_library(cubewarp::c ALIAS cubewarp_c)
  cubewarp_configure(cubewarp_c)
  set_target_properties(cubewarp_c PROPERTIES
    EXPORT_NAME c
    SOVERSION 1
    VISIBILITY_INLINES_HIDDEN ON
    WINDOWS_EXPORT_ALL_SYMBOLS ON)
  target_include_directories(cubewarp_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/decoder/include>)
  target_link_libraries(cubewarp_c PRIVATE cubewarp::codec)
  target_link_options(cubewarp_c PRIVATE "$<$<PLATFORM_ID:Linux,Android,FreeBSD>:LINKER:--exclude-libs=ALL>")
endif()
