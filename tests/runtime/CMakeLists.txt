add_subdirectory(nav)
add_subdirectory(quest)
add_subdirectory(sound)
add_subdirectory(rules)
