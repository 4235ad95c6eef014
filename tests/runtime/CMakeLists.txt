add_subdirectory(nav)
add_subdirectory(quest)
