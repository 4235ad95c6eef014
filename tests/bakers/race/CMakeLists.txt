ovenbird_test(race-line SOURCES input_test.cpp line_test.cpp PRIVATE ovenbird_race ovenbird_test_lap_judge TBB::tbb)
