# Depfiles work only under recent policies, which the including project may not have.
cmake_policy(VERSION 3.22)

# Each output has a target of its own, because a command cannot belong to a target from another folder.
function(_cubewarp_step_name output result)
  string(SHA1 hash "${output}")
  string(SUBSTRING ${hash} 0 12 hash)
  set(${result} cubewarp_encode_${hash} PARENT_SCOPE)
endfunction()

# cubewarp_encode(INPUT model OUTPUT model [TARGET name] [OPTIONS option...] [BYPRODUCTS file...])
#
# Runs `cubewarp encode` in the build, and again whenever the input, a file that it names, the options or the program
# change. The step belongs to TARGET, which is created if need be, or else to the default build.
function(cubewarp_encode)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "INPUT;OUTPUT;TARGET" "OPTIONS;BYPRODUCTS")
  if(NOT arg_INPUT OR NOT arg_OUTPUT OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "usage: cubewarp_encode(INPUT model OUTPUT model [TARGET name] [OPTIONS option...] [BYPRODUCTS file...])")
  endif()
  cmake_path(ABSOLUTE_PATH arg_INPUT BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE OUTPUT_VARIABLE input)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE output)
  if(input STREQUAL output)
    message(FATAL_ERROR "cubewarp_encode: the OUTPUT would replace the INPUT, ${input}")
  endif()

  if(CUBEWARP_EXECUTABLE)
    set(program "${CUBEWARP_EXECUTABLE}")
  elseif(TARGET cubewarp::cubewarp AND NOT CMAKE_CROSSCOMPILING)
    set(program $<TARGET_FILE:cubewarp::cubewarp>)
  else()
    # Only PATH is searched, because CMake's prefixes may hold a program for the other machine.
    find_program(CUBEWARP_EXECUTABLE cubewarp PATHS ENV PATH NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
      DOC "The cubewarp program that cubewarp_encode() runs")
    if(NOT CUBEWARP_EXECUTABLE)
      message(FATAL_ERROR "cubewarp_encode needs a cubewarp program that runs on this machine: "
        "put one on the PATH, or set CUBEWARP_EXECUTABLE")
    endif()
    set(program "${CUBEWARP_EXECUTABLE}")
  endif()

  _cubewarp_step_name("${output}" step)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${step}.d")
  add_custom_command(
    OUTPUT "${output}"
    BYPRODUCTS ${arg_BYPRODUCTS}
    COMMAND "${program}" encode "${input}" "${output}" ${arg_OPTIONS}
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${output}" "-DDEPFILE=${depfile}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteDepfile.cmake"
    DEPENDS "${input}" "${program}"
    DEPFILE "${depfile}"
    COMMENT "Encoding ${arg_OUTPUT}"
    VERBATIM)

  if(arg_TARGET)
    add_custom_target(${step} DEPENDS "${output}")
    if(NOT TARGET ${arg_TARGET})
      add_custom_target(${arg_TARGET} ALL)
    endif()
    add_dependencies(${arg_TARGET} ${step})
  else()
    add_custom_target(${step} ALL DEPENDS "${output}")
  endif()

  # A parallel make would otherwise run the step that makes the input twice at once.
  _cubewarp_step_name("${input}" earlier)
  if(TARGET ${earlier})
    add_dependencies(${step} ${earlier})
  endif()
endfunction()
