find_package(doctest REQUIRED)

add_library(cubewarp_test_main OBJECT support/main.cpp)
target_link_libraries(cubewarp_test_main PUBLIC doctest::doctest)
target_compile_definitions(cubewarp_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# Each suite takes every test file in the folders that it names.
function(cubewarp_suite name)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  cubewarp_program(test-${name} ${sources})
  set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(test-${name} PRIVATE cubewarp_test_main)
  target_compile_definitions(test-${name} PRIVATE CUBEWARP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    CUBEWARP_PROGRAM="$<TARGET_FILE:cubewarp>")
  add_test(NAME ${name} COMMAND test-${name} --test-suite-exclude=long)
endfunction()

cubewarp_suite(codec decoder/codec encoder/codec)
target_link_libraries(test-codec PRIVATE cubewarp::encoder_codec hwy::hwy)

cubewarp_suite(files decoder/gltf decoder/runtime encoder/files encoder/kinds encoder/motion encoder/pack encoder/pipeline
  encoder/rewrite encoder/skin encoder/validate)
target_link_libraries(test-files PRIVATE cubewarp::sample_models cubewarp::tinygltf hwy::hwy meshoptimizer::meshoptimizer)
target_sources(test-files PRIVATE support/allocations.cpp)
add_dependencies(test-files cubewarp)
cubewarp_compile_quickly(test-files)

add_test(NAME files-long COMMAND test-files --test-suite=long)

add_test(NAME pinned COMMAND bash -c "'${CMAKE_CURRENT_SOURCE_DIR}/pinned/outputs.sh' '$<TARGET_FILE:cubewarp>' | diff SHA256SUMS -"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/pinned)

# They take seconds, but several minutes under the sanitizers.
set_tests_properties(files-long pinned PROPERTIES LABELS long)

# Debian's NumPy belongs to Debian's Python, which need not be the first on the PATH.
find_program(CUBEWARP_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME numpy COMMAND ${CUBEWARP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/encoder/motion/numpy_test.py
  $<TARGET_FILE:cubewarp> ${PROJECT_SOURCE_DIR}/samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb)

if(CUBEWARP_BUILD_BROADCAST)
  cubewarp_suite(broadcast broadcast)
  target_link_libraries(test-broadcast PRIVATE cubewarp::broadcast_server cubewarp::sample_models)
  add_dependencies(test-broadcast cubewarp)
  cubewarp_compile_quickly(test-broadcast)
  add_test(NAME multicast COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/broadcast/multicast.sh $<TARGET_FILE:test-broadcast>
    --no-skip --test-suite=multicast)
  set_tests_properties(multicast PROPERTIES SKIP_RETURN_CODE 77)
  if(CUBEWARP_BUILD_FUZZERS)
    cubewarp_program(fuzz-broadcast fuzz/broadcast.cpp)
    target_link_libraries(fuzz-broadcast PRIVATE cubewarp::broadcast_server cubewarp::sample_models)
    target_compile_options(fuzz-broadcast PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz-broadcast PRIVATE -fsanitize=fuzzer)
  endif()
endif()

if(CUBEWARP_BUILD_VIEWER)
  cubewarp_suite(viewer viewer)
  target_link_libraries(test-viewer PRIVATE cubewarp::sample_models cubewarp::viewer)
  if(CUBEWARP_BUILD_BROADCAST)
    target_link_libraries(test-viewer PRIVATE cubewarp::broadcast_server)
  endif()
  add_dependencies(test-viewer cubewarp-view)
  cubewarp_compile_quickly(test-viewer)
  add_test(NAME window COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/viewer/window.sh $<TARGET_FILE:cubewarp-view>
    ${PROJECT_SOURCE_DIR}/samples/Models/SkinnedWalk/glTF-Cubewarp/SkinnedWalk.gltf)
endif()

# These make their Draco files with libdraco's encoder.
foreach(suite IN ITEMS test-files test-viewer)
  if(TARGET ${suite} AND TARGET cubewarp_draco_geometry)
    target_link_libraries(${suite} PRIVATE draco::draco)
    # libdraco holds a tinygltf of another version, so the real one must be loaded first. CMake would put it last.
    target_link_options(${suite} PRIVATE LINKER:--push-state,--no-as-needed,$<TARGET_FILE:TinyGLTF::TinyGLTF>,--pop-state)
    target_compile_definitions(${suite} PRIVATE CUBEWARP_HAS_DRACO)
  endif()
endforeach()

if(CUBEWARP_BUILD_FUZZERS)
  add_subdirectory(fuzz)
else()
  add_subdirectory(bench)
endif()
