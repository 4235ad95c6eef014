ovenbird_test(race-driver SOURCES command_test.cpp tuning_test.cpp PRIVATE ovenbird_test_tracks TBB::tbb)
add_dependencies(test-race-driver ovenbird sample-van)
set_source_files_properties(tuning_test.cpp PROPERTIES COMPILE_DEFINITIONS
    "OVENBIRD_VAN=\"$<TARGET_FILE:sample-van>\"")
