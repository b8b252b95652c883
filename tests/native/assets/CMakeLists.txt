# A project that only encodes, so it needs no compiler. check.sh copies it, and puts a model beside it.
cmake_minimum_required(VERSION 3.10) # The package must not rely on its user's policies.
project(assets NONE)

find_package(cubewarp REQUIRED)

cubewarp_encode(INPUT "my walk.gltf" OUTPUT encoded/walk.glb OPTIONS --rotation-error ${DEGREES})
cubewarp_encode(INPUT ${CMAKE_CURRENT_BINARY_DIR}/encoded/walk.glb OUTPUT encoded/packed.glb TARGET packed
  OPTIONS --layout packed)
