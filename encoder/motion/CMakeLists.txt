set(sources export_clip.cpp import_clip.cpp mirror_clip.cpp new_clip.cpp npy.cpp)
target_sources(cubewarp_encoder PRIVATE ${sources})
set_source_files_properties(${sources} TARGET_DIRECTORY cubewarp_encoder PROPERTIES UNITY_GROUP motion)
