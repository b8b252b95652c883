find_package(Eigen3 3.4 REQUIRED NO_MODULE GLOBAL)

set(numeric code.cpp fit.cpp grow.cpp rig.cpp survey.cpp transforms.cpp weights.cpp)
set(gltf fit_skin.cpp gather.cpp report.cpp write.cpp)
target_sources(cubewarp_encoder PRIVATE ${numeric} ${gltf} solve.cpp)
set_source_files_properties(${numeric} TARGET_DIRECTORY cubewarp_encoder PROPERTIES UNITY_GROUP skin_numeric)
set_source_files_properties(${gltf} TARGET_DIRECTORY cubewarp_encoder PROPERTIES UNITY_GROUP skin)

# Eigen is only headers, so the installed package does not need it.
target_link_libraries(cubewarp_encoder PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
