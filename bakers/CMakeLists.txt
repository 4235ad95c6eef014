add_subdirectory(common)
add_subdirectory(nav)
add_subdirectory(pipeline)
add_subdirectory(cli)
