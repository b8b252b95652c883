cmake_minimum_required(VERSION 3.22)
project(decode_view C)

find_package(cubewarp REQUIRED)

add_executable(decode-view decode_view.c)
target_link_libraries(decode-view PRIVATE cubewarp::codec)
