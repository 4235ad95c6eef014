ovenbird_test(shots SOURCES baker_test.cpp training_test.cpp PRIVATE ovenbird_shots pugixml::pugixml TBB::tbb)
ovenbird_test(shots-commands SOURCES command_test.cpp)
add_dependencies(test-shots-commands ovenbird)
