add_subdirectory(common)
add_subdirectory(petri)
add_subdirectory(source)
add_subdirectory(exchange)
