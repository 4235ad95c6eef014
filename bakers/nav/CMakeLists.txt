add_subdirectory(surface)
