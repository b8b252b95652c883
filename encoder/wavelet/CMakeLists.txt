set(sources code_flipbooks.cpp compare_flipbooks.cpp limits.cpp write_vertices.cpp)
set(kernels basis.cpp fit_tile.cpp trajectories.cpp)
target_sources(cubewarp_encoder PRIVATE ${sources} ${kernels})
set_source_files_properties(${sources} TARGET_DIRECTORY cubewarp_encoder PROPERTIES UNITY_GROUP wavelet)

# These rely on the compiler to turn their loops into SIMD.
set_source_files_properties(${kernels} TARGET_DIRECTORY cubewarp_encoder PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "$<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O3;-fno-trapping-math>")
