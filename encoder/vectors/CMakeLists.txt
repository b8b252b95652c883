set(sources code_vectors.cpp fit_vectors.cpp reach.cpp resettle.cpp translations.cpp write_vectors.cpp)
target_sources(cubewarp_encoder PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY cubewarp_encoder PROPERTIES UNITY_GROUP vectors)
