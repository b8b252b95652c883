find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(viewer_needs REQUIRED IMPORTED_TARGET epoxy imgui stb)

foreach(shader IN ITEMS ../decoder/glsl/cubewarp.glsl shaders/model.vert shaders/model.frag)
  cmake_path(GET shader EXTENSION kind)
  file(READ ${shader} text${kind})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
endforeach()
configure_file(shaders/text.cpp.in viewer/shader_text.cpp)

cubewarp_library(viewer
  comparison.cpp
  gl.cpp
  materials.cpp
  model.cpp
  offscreen.cpp
  omissions.cpp
  overlay.cpp
  part.cpp
  pose.cpp
  renderer.cpp
  viewer.cpp
  visibility.cpp
  window.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/viewer/shader_text.cpp)
target_link_libraries(cubewarp_viewer PUBLIC cubewarp::draco cubewarp::tinygltf glfw glm::glm nlohmann_json::nlohmann_json PkgConfig::viewer_needs)
if(CUBEWARP_BUILD_BROADCAST)
  target_sources(cubewarp_viewer PRIVATE live.cpp)
  target_link_libraries(cubewarp_viewer PUBLIC cubewarp::broadcast_client)
  target_compile_definitions(cubewarp_viewer PUBLIC CUBEWARP_HAS_BROADCAST)
endif()
cubewarp_compile_by_folder(cubewarp_viewer)

cubewarp_program(cubewarp-view main.cpp)
target_compile_definitions(cubewarp-view PRIVATE CUBEWARP_VERSION="${PROJECT_VERSION}")
target_link_libraries(cubewarp-view PRIVATE cubewarp::viewer CLI11::CLI11)
cubewarp_compile_by_folder(cubewarp-view)
