# Sets CUBEWARP_PARTS to the libraries that this build makes.
#
# By itself the project makes them all, and a missing package is an error. Inside another project it leaves out what
# it cannot make, so that a user of the codec needs nothing else.
set(CUBEWARP_PARTS codec)

# cubewarp_offer(part package::target...)
function(cubewarp_offer part)
  set(missing "")
  if(NOT PROJECT_IS_TOP_LEVEL)
    foreach(target IN LISTS ARGN)
      string(REGEX REPLACE "::.*" "" package ${target})
      find_package(${package} QUIET GLOBAL)
      if(NOT ${package}_FOUND)
        message(STATUS "cubewarp::${part} is unavailable, because the package ${package} was not found")
        list(APPEND missing ${target})
      endif()
    endforeach()
  endif()
  if(missing)
    # A project that links it all the same gets an error that names the package.
    add_library(cubewarp::${part} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(cubewarp::${part} INTERFACE ${missing})
  else()
    set(CUBEWARP_PARTS ${CUBEWARP_PARTS} ${part} PARENT_SCOPE)
  endif()
endfunction()

if(NOT CUBEWARP_CODEC_ONLY)
  set(decoder_needs meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
  cubewarp_offer(decoder ${decoder_needs})
  cubewarp_offer(tinygltf ${decoder_needs} TinyGLTF::TinyGLTF)
  cubewarp_offer(encoder ${decoder_needs} CLI11::CLI11)
endif()
