find_package(doctest REQUIRED)

add_library(cubewarp_test_main OBJECT support/main.cpp)
target_link_libraries(cubewarp_test_main PUBLIC doctest::doctest)

# Each suite takes every test file in the folders that it names.
function(cubewarp_suite name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  cubewarp_program(test-${name} ${sources})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test-${name} PRIVATE cubewarp_test_main)
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

cubewarp_suite(codec decoder/codec encoder/codec)
target_link_libraries(test-codec PRIVATE cubewarp::encoder_codec hwy::hwy)

add_subdirectory(bench)
