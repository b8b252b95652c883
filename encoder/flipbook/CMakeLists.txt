set(sources flipbook.cpp frames.cpp measure.cpp tolerance.cpp)
target_sources(cubewarp_encoder PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY cubewarp_encoder PROPERTIES UNITY_GROUP flipbook)
