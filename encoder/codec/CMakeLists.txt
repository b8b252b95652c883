cubewarp_library(encoder_codec
  coded_track.cpp
  fit_frames.cpp
  fit_packed.cpp
  half_turns.cpp
  search.cpp
  search_scalar.cpp
  write_packed.cpp
  write_payload.cpp)
target_link_libraries(cubewarp_encoder_codec PUBLIC cubewarp::codec PRIVATE hwy::hwy)
