cubewarp_sources_in(sources .)
cubewarp_library(encoder_codec ${sources})
target_link_libraries(cubewarp_encoder_codec PUBLIC cubewarp::codec PRIVATE hwy::hwy Threads::Threads)

# These rely on the compiler to turn their loops into SIMD.
set_source_files_properties(vertices/basis.cpp vertices/fit_tile.cpp vertices/trajectories.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-fno-trapping-math>")
