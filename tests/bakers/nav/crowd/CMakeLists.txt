ovenbird_test(crowd-command SOURCES crowd_command_test.cpp)
add_dependencies(test-crowd-command ovenbird)
