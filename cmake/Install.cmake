# Installs whatever this build makes, with a CMake package and pkg-config files that still work if the prefix is moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/package)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cubewarp)

# A meshoptimizer from outside the system's folders has to be found there again by whatever is installed.
if(decoder IN_LIST CUBEWARP_PARTS)
  get_target_property(meshoptimizer_library meshoptimizer::meshoptimizer LOCATION)
  cmake_path(GET meshoptimizer_library PARENT_PATH meshoptimizer_folder)
  if(NOT meshoptimizer_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    set(meshoptimizer_hint "HINTS \"${meshoptimizer_DIR}\"")
    set(meshoptimizer_flags " -L${meshoptimizer_folder} -Wl,-rpath,${meshoptimizer_folder}")
    foreach(program IN ITEMS cubewarp cubewarp-view cubewarp_decoder_c cubewarp_encoder_c)
      if(TARGET ${program})
        set_property(TARGET ${program} APPEND PROPERTY INSTALL_RPATH ${meshoptimizer_folder})
      endif()
    endforeach()
  endif()
endif()

foreach(target IN ITEMS cubewarp_c cubewarp_codec cubewarp_decoder cubewarp_decoder_c cubewarp_tinygltf
    cubewarp_draco cubewarp_encoder_codec cubewarp_encoder cubewarp_encoder_c)
  if(TARGET ${target})
    # A static library passes on even its private dependencies. One that is only headers has nothing to link.
    get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX nlohmann_json)
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
    install(TARGETS ${target} EXPORT cubewarp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endforeach()
if(encoder IN_LIST CUBEWARP_PARTS)
  install(TARGETS cubewarp EXPORT cubewarp)
  install(DIRECTORY encoder/include/ TYPE INCLUDE)
endif()
if(TARGET cubewarp-view)
  install(TARGETS cubewarp-view)
endif()
if(decoder IN_LIST CUBEWARP_PARTS)
  install(DIRECTORY decoder/include/ TYPE INCLUDE)
else()
  install(DIRECTORY decoder/include/ TYPE INCLUDE FILES_MATCHING PATTERN codec.*)
endif()
install(FILES decoder/glsl/cubewarp.glsl DESTINATION ${CMAKE_INSTALL_DATADIR}/cubewarp)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/cubewarp)

# The static libraries were compiled against these packages' headers, so the package asks for the same versions.
foreach(package IN ITEMS hwy meshoptimizer TinyGLTF)
  if(TARGET ${package}::${package})
    find_package(${package} QUIET)
  endif()
endforeach()
configure_package_config_file(cmake/cubewarp-config.cmake.in ${generated}/cubewarp-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_DATADIR NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(${generated}/cubewarp-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT cubewarp NAMESPACE cubewarp:: FILE cubewarp-targets.cmake DESTINATION ${package_folder})
install(FILES
  ${generated}/cubewarp-config.cmake
  ${generated}/cubewarp-config-version.cmake
  cmake/Encode.cmake
  cmake/WriteDepfile.cmake
  DESTINATION ${package_folder})

# The libraries are static, so everything that they need is in Requires and Libs, and nothing is private.
function(cubewarp_install_pkg_config name description requires libs)
  file(RELATIVE_PATH prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  string(REGEX REPLACE "/$" "" prefix ${prefix})
  list(TRANSFORM libs PREPEND -l)
  list(JOIN libs " " libs)
  if(libs MATCHES meshoptimizer)
    string(APPEND libs "${meshoptimizer_flags}")
  endif()
  configure_file(cmake/cubewarp.pc.in ${generated}/${name}.pc @ONLY)
  install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

cubewarp_install_pkg_config(cubewarp "Decodes one payload" libhwy "cubewarp_codec;${CUBEWARP_CXX_RUNTIME}")
if(decoder IN_LIST CUBEWARP_PARTS)
  cubewarp_install_pkg_config(cubewarp-decoder "Decodes a glTF file" cubewarp "cubewarp_decoder;meshoptimizer")
endif()
if(tinygltf IN_LIST CUBEWARP_PARTS)
  cubewarp_install_pkg_config(cubewarp-tinygltf "Loads a tinygltf model" "cubewarp-decoder, tinygltf" cubewarp_tinygltf)
endif()
if(encoder IN_LIST CUBEWARP_PARTS)
  cubewarp_install_pkg_config(cubewarp-encoder "Encodes a glTF file" cubewarp-decoder
    "cubewarp_encoder;cubewarp_encoder_codec;cubewarp_draco;pthread")
endif()
