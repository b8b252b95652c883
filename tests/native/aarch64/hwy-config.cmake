# Highway as the build machine's headers, which are the same for every architecture, and without libhwy. That library
# only chooses among instruction sets. With NEON alone there is no choice, and a kernel that made one would not link.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/highway)
file(CREATE_LINK /usr/include/hwy ${CMAKE_BINARY_DIR}/highway/hwy SYMBOLIC)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
  target_include_directories(hwy::hwy INTERFACE ${CMAKE_BINARY_DIR}/highway)
endif()
