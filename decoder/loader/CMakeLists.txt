if(NOT tinygltf IN_LIST CUBEWARP_PARTS)
  return()
endif()

find_package(TinyGLTF REQUIRED GLOBAL)

cubewarp_library(tinygltf tinygltf.cpp)
target_link_libraries(cubewarp_tinygltf PUBLIC cubewarp::decoder TinyGLTF::TinyGLTF PRIVATE nlohmann_json::nlohmann_json)
