add_subdirectory(surface)
add_subdirectory(import)
