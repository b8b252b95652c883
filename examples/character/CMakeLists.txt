cmake_minimum_required(VERSION 3.22)
project(play_character CXX)

find_package(cubewarp REQUIRED)

add_executable(play-character play_character.cpp)
target_link_libraries(play-character PRIVATE cubewarp::decoder)
