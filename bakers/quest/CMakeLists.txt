add_subdirectory(verify)
