# Through the C API alone, on the stored assets.
ovenbird_test(c-api SOURCES behaviour_test.cpp conventions_test.cpp crowd_test.cpp kinds_test.cpp nav_world_test.cpp race_test.cpp shots_test.cpp PRIVATE ovenbird::c)
