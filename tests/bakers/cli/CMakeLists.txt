ovenbird_test(command-line SOURCES command_line_test.cpp PRIVATE ovenbird_source)
add_dependencies(test-command-line ovenbird)
