add_subdirectory(common)
add_subdirectory(source)
add_subdirectory(exchange)
