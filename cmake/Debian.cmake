# `cpack --config build/CPackConfig.cmake` makes one .deb of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Cubewarp authors")
set(CPACK_PACKAGE_DESCRIPTION "\
Makes the meshes and animations of a glTF file small, and proves how little
they moved. This package has the programs, and the headers and libraries that
read and write CUBEWARP_rotation_compression.
Where it was built with Draco, it contains that library's decoder, which is
copyright The Draco Authors: see /usr/share/common-licenses/Apache-2.0.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# Only those who link the static libraries need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhwy-dev, libmeshoptimizer-dev, libtinygltf-dev")
if(TARGET cubewarp-view)
  # libepoxy opens these at run time, where dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libgl1, libopengl0, libgl1-mesa-dri")
endif()

include(CPack)
