cmake_minimum_required(VERSION 3.22)
project(last_pose CXX)

find_package(cubewarp REQUIRED)

add_executable(last-pose last_pose.cpp)
target_link_libraries(last-pose PRIVATE cubewarp::tinygltf)
