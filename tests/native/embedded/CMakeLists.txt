# Has Cubewarp inside it: from the git repository REPOSITORY, or else from this checkout.
cmake_minimum_required(VERSION 3.25)
project(embedded C CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(cubewarp GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(cubewarp)
else()
  add_subdirectory(${root} cubewarp)
endif()

add_executable(vectors ../vectors.c)
target_link_libraries(vectors PRIVATE cubewarp::codec)

if(WITH_TINYGLTF)
  add_executable(last-pose ${root}/examples/tinygltf/last_pose.cpp)
  target_link_libraries(last-pose PRIVATE cubewarp::tinygltf)
endif()
if(WITH_ENCODE)
  cubewarp_encode(INPUT ${root}/samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb OUTPUT walk.glb TARGET vectors)
endif()
