# Makes cubewarp_blender.zip in `folder`, from the add-on, its `library`, and what that needs beyond the C++ runtime.
set(staging ${folder}/blender)
set(add_on ${staging}/cubewarp_blender)
file(REMOVE_RECURSE ${staging})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/cubewarp_blender DESTINATION ${staging} FILES_MATCHING PATTERN *.py)
file(COPY ${CMAKE_CURRENT_LIST_DIR}/../../LICENSE DESTINATION ${add_on})

file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${library} RESOLVED_DEPENDENCIES_VAR needed
  PRE_INCLUDE_REGEXES "^lib(hwy|meshoptimizer)" PRE_EXCLUDE_REGEXES ".")
foreach(path IN LISTS needed)
  cmake_path(GET path FILENAME name)
  file(COPY_FILE ${path} ${add_on}/${name})
endforeach()
file(COPY_FILE ${library} ${add_on}/libcubewarp_encoder_c.so)
file(RPATH_SET FILE ${add_on}/libcubewarp_encoder_c.so NEW_RPATH $ORIGIN)

# The zip holds these libraries' code, so it carries their terms.
foreach(package IN ITEMS libdraco-dev libhwy-dev libmeshoptimizer-dev nlohmann-json3-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(COPY_FILE /usr/share/doc/${package}/copyright ${add_on}/LICENSE.${package})
  endif()
endforeach()

execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${folder}/cubewarp_blender.zip --format=zip cubewarp_blender
  WORKING_DIRECTORY ${staging} COMMAND_ERROR_IS_FATAL ANY)
