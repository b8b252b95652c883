# Uses the parts of the installed package that the examples do not.
cmake_minimum_required(VERSION 3.22)
project(installed C CXX)

find_package(cubewarp 0.1 REQUIRED COMPONENTS c decoder_c encoder)
if(NOT EXISTS "${cubewarp_GLSL_FILE}")
  message(FATAL_ERROR "cubewarp_GLSL_FILE is ${cubewarp_GLSL_FILE}")
endif()

add_executable(encode-file encode_file.cpp)
target_link_libraries(encode-file PRIVATE cubewarp::encoder)

add_executable(decode-file decode_file.c)
target_link_libraries(decode-file PRIVATE cubewarp::decoder_c)

add_executable(contract ../contract.c)
target_link_libraries(contract PRIVATE cubewarp::c)
