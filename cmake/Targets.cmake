# What a C program must link beside a C++ library, such as "stdc++;m".
set(CUBEWARP_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER CUBEWARP_CXX_RUNTIME INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES CUBEWARP_CXX_RUNTIME)

# The settings that every target of the project shares.
function(cubewarp_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
    COMPILE_WARNING_AS_ERROR ${CUBEWARP_WARNINGS_AS_ERRORS})
  # Internal headers are named from the root, so an include shows which layer it reaches into.
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  if(NOT MSVC)
    # Without fused multiply-adds every processor computes the same floats, and so writes the same file.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow)
    # Position-independent code would otherwise stop a function being inlined into its neighbours.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    # GCC 12 sees overlapping copies in std::string that are not there.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  endif()
  # The kernels hold vectors in structs, which SVE's vectors of unknown size cannot be in. That leaves NEON.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)")
    target_compile_definitions(${target} PRIVATE "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
  endif()
endfunction()

# cubewarp_library(name sources...) makes cubewarp_<name>, which users link as cubewarp::<name>.
function(cubewarp_library name)
  add_library(cubewarp_${name} STATIC ${ARGN})
  add_library(cubewarp::${name} ALIAS cubewarp_${name})
  set_target_properties(cubewarp_${name} PROPERTIES EXPORT_NAME ${name})
  cubewarp_configure(cubewarp_${name})
  if(CUBEWARP_BUILD_FUZZERS)
    target_compile_options(cubewarp_${name} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# cubewarp_shared_c_library(name source library) makes cubewarp::<name>, for languages that load a library at run time.
# It exports the C functions of that one source and nothing else, so its ABI never changes.
function(cubewarp_shared_c_library name source library)
  add_library(cubewarp_${name} SHARED ${source})
  add_library(cubewarp::${name} ALIAS cubewarp_${name})
  cubewarp_configure(cubewarp_${name})
  set_target_properties(cubewarp_${name} PROPERTIES EXPORT_NAME ${name} SOVERSION 1 WINDOWS_EXPORT_ALL_SYMBOLS ON)
  target_include_directories(cubewarp_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/decoder/include>)
  target_link_libraries(cubewarp_${name} PRIVATE ${library})
  if(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Android|FreeBSD)$")
    target_link_options(cubewarp_${name} PRIVATE
      LINKER:--exclude-libs=ALL "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/c_exports.map")
  endif()
endfunction()

# Sets `variable` to the sources in these folders, so that a new file needs no line in a list.
function(cubewarp_sources_in variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

function(cubewarp_program name)
  add_executable(${name} ${ARGN})
  cubewarp_configure(${name})
endfunction()

# Compiles each folder of a target as one file. The JSON and command-line headers take longer than the code that uses
# them, so this builds and lints several times faster. Such code gains nothing from -O3 but compile time either.
function(cubewarp_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    if(CUBEWARP_WHOLE_TARGETS)
      set(group all)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2> $<$<CONFIG:Sanitize>:-O0>)
  endif()
endfunction()

# cubewarp_use_meshoptimizer(target source) shows the library's header to that source alone. So a build that changes
# between meshoptimizer's versions compiles nothing else again.
function(cubewarp_use_meshoptimizer target source)
  target_link_libraries(${target} PRIVATE $<LINK_ONLY:meshoptimizer::meshoptimizer>)
  get_property(folders TARGET meshoptimizer::meshoptimizer PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  # Naming one of the compiler's own folders again would break #include_next in the standard headers.
  list(REMOVE_ITEM folders ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES "${folders}"
    COMPILE_DEFINITIONS $<TARGET_PROPERTY:meshoptimizer::meshoptimizer,INTERFACE_COMPILE_DEFINITIONS>)
endfunction()

# For tests and generators. Never for a program whose speed matters: the linker keeps the first copy of each template,
# so these unoptimised ones would replace those in the libraries.
function(cubewarp_compile_quickly target)
  cubewarp_compile_by_folder(${target})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endfunction()
