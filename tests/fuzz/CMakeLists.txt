# They link only with CUBEWARP_BUILD_FUZZERS, but are always declared so that lint sees them.
foreach(name IN ITEMS container payload round_trip seeds)
  cubewarp_program(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE cubewarp::encoder cubewarp::encoder_codec nlohmann_json::nlohmann_json)
  if(NOT name STREQUAL seeds)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
