add_subdirectory(codec)
