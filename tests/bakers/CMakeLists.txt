add_subdirectory(common)
add_subdirectory(nav)
add_subdirectory(quest)
add_subdirectory(cli)
