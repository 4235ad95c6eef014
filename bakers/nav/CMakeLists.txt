add_subdirectory(surface)
add_subdirectory(import)
add_subdirectory(asset)
add_subdirectory(level)
