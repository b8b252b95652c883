target_sources(cubewarp_encoder PRIVATE owners.cpp separate_clips.cpp)
