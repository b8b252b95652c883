# Only the encoder and the viewer link this. -DCMAKE_DISABLE_FIND_PACKAGE_draco=ON leaves libdraco out.
if(NOT encoder IN_LIST CUBEWARP_PARTS AND NOT CUBEWARP_BUILD_VIEWER)
  return()
endif()

find_package(draco 1.5 QUIET CONFIG GLOBAL)
if(draco_FOUND AND TARGET draco::draco_static)
  add_library(cubewarp_draco_geometry OBJECT geometry.cpp)
  cubewarp_configure(cubewarp_draco_geometry)
  set_target_properties(cubewarp_draco_geometry PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_link_libraries(cubewarp_draco_geometry PRIVATE cubewarp::decoder draco::draco_static nlohmann_json::nlohmann_json)

  # Debian's libdraco holds a tinygltf of another version. On a link line it can stand in for the real one, and the
  # program then crashes. So the parts that decode are taken out here, and no program links libdraco itself.
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/geometry_with_draco.o)
  add_custom_command(OUTPUT ${joined}
    COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:cubewarp_draco_geometry> $<TARGET_FILE:draco::draco_static> -o ${joined}
    DEPENDS cubewarp_draco_geometry $<TARGET_OBJECTS:cubewarp_draco_geometry> $<TARGET_FILE:draco::draco_static>
    VERBATIM)
  cubewarp_library(draco expand_draco.cpp header.cpp ${joined})
else()
  message(STATUS "Draco meshes will not be read, because no package draco with a static library was found")
  cubewarp_library(draco absent.cpp)
endif()
target_link_libraries(cubewarp_draco PUBLIC cubewarp::decoder PRIVATE nlohmann_json::nlohmann_json)
