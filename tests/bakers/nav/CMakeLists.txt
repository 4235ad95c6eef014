add_subdirectory(import)
add_subdirectory(level)
add_subdirectory(surface)
add_subdirectory(asset)
